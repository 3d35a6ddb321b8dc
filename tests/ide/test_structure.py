"""The outline, and pass dumps."""

from marks import analysed
from mlirls.facade.dumps import PassLog
from mlirls.ide.navigation.outline import outline


def test_an_unknown_op_that_uses_a_symbol_is_not_in_the_outline():
    items = outline(analysed("my.unit @leaf {\n}\nmy.unit @top {\n  my.place @leaf\n  my.port @own\n}"))
    assert [item.name for top in items for item, _ in top.flattened()] == ["@leaf", "@top", "@own"]


def test_a_modules_first_dump_is_compared_with_its_functions():
    document = analysed("""\
// -----// IR Dump After CSE (cse) //----- //
func.func @f() {
  %true = arith.constant true
  return
}

// -----// IR Dump After Inliner (inline) //----- //
module {
  func.func @f() {
    return
  }
}
""")
    lines = PassLog({"": document.text}).changes("", document.chunks[-1].start).splitlines()[2:]
    assert [line for line in lines if line[:1] in ("+", "-")] == ["-    %true = arith.constant true"]
