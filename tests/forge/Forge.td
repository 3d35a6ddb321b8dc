// A dialect whose syntax is mostly C++, which mlirls has to guess.
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def Forge : Dialect {
  let name = "forge";
  let cppNamespace = "::forge";
  let useDefaultAttributePrinterParser = 1;
  let hasOperationAttrVerify = 1;
}

def Token : DialectType<Forge, CPred<"isa<TokenType>($_self)">, "token", "::forge::EventType">,
            BuildableType<"::forge::EventType::get($_builder.getContext())">;
def Wrapped : DialectType<Forge, CPred<"isWrapped($_self)">, "a wrapper">;
def Bits : TypeDef<Forge, "Bits"> { let typeName = "forge.bits"; }
def Buffer : TypeDef<Forge, "Buffer"> { let mnemonic = "buffer"; }
def Future : TypeDef<Forge, "Future"> {
  let mnemonic = "future";
  let parameters = (ins "Type":$type);
  let assemblyFormat = "`<` $type `>`";
}
def Tile : TypeDef<Forge, "Tile"> {
  let mnemonic = "tile";
  let summary = "A tile of the array";
  let parameters = (ins "int64_t":$rows, "int64_t":$columns);
  let hasCustomAssemblyFormat = 1;
}
def Grid : AttrDef<Forge, "Grid"> {
  let mnemonic = "grid";
  let summary = "The grid of cores";
  let parameters = (ins "int64_t":$cores);
  let hasCustomAssemblyFormat = 1;
}
def Positive : AttrDef<Forge, "Positive"> {
  let mnemonic = "positive";
  let parameters = (ins "int64_t":$n);
  let assemblyFormat = "`<` $n `>`";
  let genVerifyDecl = 1;
}
def Scaled : AttrDef<Forge, "Scaled"> {
  let mnemonic = "scaled";
  let parameters = (ins "int64_t":$factor, "Type":$type);
  let assemblyFormat = "`<` $factor `>` `:` $type";
}

class InCpp<string name, dag parts, dag values = (outs), list<Trait> traits = []> : Op<Forge, name, traits> {
  let arguments = parts;
  let results = values;
  let hasCustomAssemblyFormat = 1;
}
class Declared<string name, dag parts, dag values, string format, list<Trait> traits = []> : Op<Forge, name, traits> {
  let arguments = parts;
  let results = values;
  let assemblyFormat = format;
}

let regions = (region AnyRegion:$body) in {
  def FuncOp : InCpp<"func", (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type),
                     (outs), [FunctionOpInterface, IsolatedFromAbove]>;
  def UnitOp : InCpp<"unit", (ins SymbolNameAttr:$sym_name, ArrayAttr:$ports), (outs), [Symbol, IsolatedFromAbove]>;
  def LoopOp : InCpp<"loop", (ins Index:$count)>;
  def LibraryOp : Declared<"library", (ins OptionalAttr<StrAttr>:$sym_visibility, SymbolNameAttr:$sym_name), (outs),
                           "custom<SymbolVisibility>($sym_visibility) $sym_name attr-dict-with-keyword $body",
                           [Symbol, SymbolTable, NoTerminator]>;
  def ExportOp : Declared<"export", (ins), (outs), "custom<Count>($body) attr-dict-with-keyword">;
  def CheckedOp : Declared<"checked", (ins), (outs), "$body attr-dict"> { let hasVerifier = 1; }
}
def ReturnOp : Declared<"return", (ins Variadic<AnyType>:$values), (outs),
                        "attr-dict ($values^ `:` type($values))?", [Terminator, ReturnLike]> {
  let hasVerifier = 1;
}
def LeaveOp : Declared<"leave", (ins Variadic<AnyType>:$values), (outs),
                       "attr-dict ($values^ `:` type($values))?", [Terminator, ReturnLike]>;
def InnerOp : Declared<"inner", (ins), (outs), "attr-dict", [HasParent<"CheckedOp">]>;
def CallOp : Declared<"call", (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$inputs), (outs Variadic<AnyType>:$outputs),
                      "$callee `(` $inputs `)` attr-dict `:` custom<Signature>(type($inputs), type($outputs))",
                      [CallOpInterface, DeclareOpInterfaceMethods<SymbolUserOpInterface>]>;

def ConstantOp : InCpp<"constant", (ins APIntAttr:$value), (outs AnyInteger:$result), [ConstantLike]>;
def MixOp : InCpp<"mix", (ins AnyType:$lhs, AnyInteger:$rhs), (outs AnyType:$result)>;
def AddOp : InCpp<"add", (ins AnyType:$lhs, AnyType:$rhs), (outs AnyType:$result), [SameOperandsAndResultType]>;
def InstanceOp : InCpp<"instance", (ins FlatSymbolRefAttr:$unit, Variadic<AnyType>:$inputs), (outs Variadic<AnyType>:$outputs)>;
def FieldOp : InCpp<"field", (ins AnyType:$input, StrAttr:$name), (outs AnyType:$result)>;
def AllocaOp : InCpp<"alloca", (ins), (outs Wrapped:$result)>;
def FreeOp : InCpp<"free", (ins Wrapped:$pointer)>;

def GlobalOp : Declared<"global", (ins SymbolNameAttr:$sym_name, TypeAttr:$type, OptionalAttr<AnyAttr>:$value), (outs),
                        "$sym_name attr-dict custom<TypeOrAttr>($type, $value)", [Symbol]>;
def WireOp : Declared<"wire", (ins AnyType:$input, StrAttr:$name), (outs AnyType:$result),
                      "$input custom<Name>($name) attr-dict `:` type($input)", [SameOperandsAndResultType]>;
def WaitOp : Declared<"wait", (ins Variadic<Token>:$after), (outs Optional<Token>:$done),
                      "custom<AsyncDependencies>(type($done), $after) attr-dict">;
def GrowOp : Declared<"grow", (ins AnyType:$input, Index:$size), (outs AnyType:$result),
                      "$input attr-dict `:` type($input) `->` custom<Sized>(type($result), $size)">;
def PackOp : Declared<"pack", (ins Variadic<AnyType>:$parts), (outs AnyType:$result),
                      "$parts attr-dict `:` custom<PackTypes>(type($parts), type($result))">;
def BindOp : Declared<"bind", (ins Variadic<AnyType>:$values, Variadic<AnyFloat>:$weights), (outs),
                      "`{` custom<Bindings>($values, type($values), $weights) `}` attr-dict", [AttrSizedOperandSegments]>;
def PlaceOp : Declared<"place", (ins AnyType:$input, Grid:$grid), (outs), "$input `on` $grid attr-dict `:` type($input)">;
def NotOp : Declared<"not", (ins Bits:$input), (outs Bits:$result), "$input attr-dict `:` type($input)",
                     [SameOperandsAndResultType]>;
def InferOp : Declared<"infer", (ins AnyType:$input), (outs AnyType:$result), "$input attr-dict `:` type($input)",
                       [DeclareOpInterfaceMethods<InferTypeOpInterface>]>;
def KeepOp : Declared<"keep", (ins Future:$future, AnyType:$value), (outs), "$future `=` $value attr-dict `:` type($future)",
                      [TypesMatchWith<"it holds the value", "future", "value", "cast<FutureType>($_self).getType()">]>;
def NopOp : Declared<"nop", (ins), (outs), "attr-dict">;
