" Vim syntax file for MLIR. Of two matches that start together, the later one here wins.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,.,$
syntax sync minlines=1 maxlines=1

" A word that means nothing special is still matched whole, so that no number or type is found inside it.
syntax match mlirWord /\h\k*/
syntax match mlirOperation /\h\w*\.\k\+/
syntax match mlirOperation /\%(^\s*\)\@80<=\%(module\|return\|call\|call_indirect\|unrealized_conversion_cast\)\>/
syntax match mlirKeyword /\%(affine_map\|affine_set\|array\|dense\|dense_resource\|sparse\|strided\|distinct\)\ze\s*[<[]/
syntax match mlirKeyword /\%(loc\|callsite\|fused\|attributes\|private\|public\|nested\|to\|step\|else\|iter_args\|ins\|outs\|floordiv\|ceildiv\|mod\)\>/
syntax match mlirBoolean /\%(true\|false\|unit\)\>/
syntax match mlirType /\%([su]\=i\d\+\|[bt]\=f\d\+\%(E\d\w*\)\=\|index\|none\)\>/
syntax match mlirType /\%(tensor\|memref\|vector\|complex\|tuple\)\ze\s*</
syntax match mlirProperty /\h\k*\ze\s*==\@!/

syntax match mlirNumber /\d\+\%(\.\d*\%([eE][-+]\=\d\+\)\=\)\=/
syntax match mlirDimension /\%(\d\+\|[?*]\|\[\d\+\]\)x/he=e-1
syntax match mlirNumber /0x\x\+\>/

syntax match mlirValue /%[[:alnum:]_$.-]\+\%(#\d\+\)\=/
syntax match mlirBlock /\^[[:alnum:]_$.-]\+/
syntax match mlirSymbol /@\%(\h\k*\|"\%([^"\\]\|\\.\)*"\)/
syntax match mlirType /![[:alnum:]_$.-]\+/
syntax match mlirAttribute /#[[:alnum:]_$.-]\+/
syntax match mlirMetadata /{-#\|#-}/

syntax region mlirString start=/"/ skip=/\\./ end=/"\|$/ contains=mlirEscape
syntax match mlirEscape /\\\%(\x\x\|[nt"\\]\)/ contained
syntax match mlirOperation /"\h\w*\.\k\+"\ze\s*(/

syntax match mlirComment +//.*+ contains=mlirTodo,mlirDirective,mlirExpectation,mlirPattern,@Spell
syntax keyword mlirTodo TODO FIXME XXX contained
syntax match mlirDirective +\%(//\s*\)\@20<=\%(TODO\|FIXME\|XXX\|NOTE\)\@!\u[A-Z0-9_-]*\%({LITERAL}\)\=:+ contained
syntax match mlirExpectation /\<expected-\%(error\|warning\|note\|remark\)\%(-re\)\=\%(\s*@\%([-+]\d\+\|above\|below\|unknown\)\)\=/ contained
syntax match mlirPattern /{{.\{-}}}\+\|\[\[.\{-}\]\]\+/ contained
syntax match mlirSplit +^\s*// -----.*+

highlight default link mlirOperation Statement
highlight default link mlirKeyword Keyword
highlight default link mlirBoolean Boolean
highlight default link mlirType Type
highlight default link mlirProperty Identifier
highlight default link mlirNumber Number
highlight default link mlirDimension Number
highlight default link mlirValue Identifier
highlight default link mlirBlock Label
highlight default link mlirSymbol Function
highlight default link mlirAttribute PreProc
highlight default link mlirMetadata PreProc
highlight default link mlirString String
highlight default link mlirEscape SpecialChar
highlight default link mlirComment Comment
highlight default link mlirTodo Todo
highlight default link mlirDirective SpecialComment
highlight default link mlirExpectation SpecialComment
highlight default link mlirPattern String
highlight default link mlirSplit Title

" The server's semantic tokens. `label` is not among the types that Neovim knows.
highlight default link @lsp.type.label.mlir mlirBlock
highlight default link @lsp.type.method.mlir mlirOperation
highlight default link @lsp.type.variable.mlir mlirValue

let b:current_syntax = 'mlir'
