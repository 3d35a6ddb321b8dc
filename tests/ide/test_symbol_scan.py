from mlirls.ide.navigation.symbol_scan import symbols_in

TEXT = """\
// func.func @commented()
module @outer {
  func.func private @declared()
  llvm.mlir.global internal constant @table(1 : i32) : i32
  memref.global "private" @"two words" : memref<i1>
  my.thing @unknown(%a: i1) {
    func.call @declared() : () -> ()
    gpu.launch_func @outer::@kernel blocks in (%a, %a, %a)
    my.use @table
  }
  "func.func"() <{function_type = () -> (), sym_name = "generic"}> ({
  }) : () -> ()
}
"""


def test_definitions_are_found_and_uses_are_not():
    text = TEXT.replace("\n", "\r\n")
    assert [(text[slice(*each.span)], each.name, each.kind) for each in symbols_in(text)] == [
        ("@outer", "@outer", "module"),
        ("@declared", "@declared", "function"),
        ("@table", "@table", "variable"),
        ('@"two words"', '@"two words"', "variable"),
        ("@unknown", "@unknown", "variable"),
        ('"generic"', "@generic", "function"),
    ]
