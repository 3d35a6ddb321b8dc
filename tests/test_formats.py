"""The format language, on definitions that upstream lacks."""

import pytest

from marks import ENGINE, analysed
from mlirls.analysis.engine import Engine
from mlirls.ir.definitions import AttrConstraint, AttributeDef, OpDef, TypeConstraint, ValueDef
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats import op_syntax, parse_format
from mlirls.syntax.formats.elements import Custom, Directive, Group, Oilist, Token, Variable

ANY = TypeConstraint("any type", True)
INDEX = TypeConstraint("index", True, buildable="index")
FLAG = AttributeDef("flag", AttrConstraint("unit attribute", True, "UnitAttr"), optional=True)


def read(text, monkeypatch, **parts):
    definition = OpDef("demo.op", **parts)
    engine = Engine()
    for catalog in (engine.catalog, engine.target.first.catalog):
        monkeypatch.setitem(catalog._ops, definition.name, definition)
    [node] = analysed(text, engine).chunks[0].root.nodes()
    signature = node.signature
    attributes = {name: str(value) for name, value in signature.attributes.items()}
    return node.operands, [*map(str, signature.operand_types)], [*map(str, signature.result_types)], attributes


def test_a_format_is_a_tree():
    group, custom, oilist = parse_format("(`a` $x^):(`b`)? custom<Y>(ref(type($x))) oilist(`c` | `d` $z)")
    assert group == Group((Token("a"), Variable("x")), (Token("b"),), Variable("x"))
    assert custom == Custom("Y", (Directive("ref", (Directive("type", (Variable("x"),)),)),))
    assert oilist == Oilist(((Token("c"),), (Token("d"), Variable("z"))))
    with pytest.raises(ParseError):
        parse_format("(`a` $x^")


@pytest.mark.parametrize("format", ["custom<Nowhere>()", "$missing", "(`a`", "novelty"])
def test_a_format_that_we_cannot_run_has_no_syntax(format):
    definition = OpDef("demo.op", format=format)
    assert op_syntax(definition, ENGINE.target.first) is None


def test_nested_and_absent_groups_get_their_sizes(monkeypatch):
    found = read(
        "demo.op (%a, %b), (), (%c) : (i1, i2), (), (i3) at %i",
        monkeypatch,
        operands=(ValueDef("at", INDEX), ValueDef("maybe", INDEX, "optional"), ValueDef("all", ANY, "nested", "sizes")),
        traits={"AttrSizedOperandSegments": ()},
        format="$all `:` type($all) (`or` $maybe^)? `at` $at attr-dict",
    )
    sizes = {"sizes": "array<i32: 2, 0, 1>", "operandSegmentSizes": "array<i32: 1, 0, 3>"}
    assert found == (("%i", "%a", "%b", "%c"), ["index", "i1", "i2", "i3"], [], sizes)


@pytest.mark.parametrize(("word", "attributes"), [("off", {}), ("on", {"flag": "unit"})])
def test_an_anchor_in_the_else_branch_is_set_there(word, attributes, monkeypatch):
    format = "(`off`) : (`on` $flag^)? attr-dict"
    assert read(f"demo.op {word}", monkeypatch, attributes={"flag": FLAG}, format=format)[3] == attributes


def test_groups_without_names_keep_their_own_types(monkeypatch):
    parts = {"operands": (ValueDef("", ANY),), "results": (ValueDef("", INDEX),)}
    found = read("%0 = demo.op %a : f32", monkeypatch, format="operands attr-dict `:` type(operands)", **parts)
    assert found[1:3] == (["f32"], ["index"])


def test_a_result_that_only_cpp_infers_is_unknown(monkeypatch):
    found = read("%0:2 = demo.op", monkeypatch, results=(ValueDef("all", ANY, "variadic"),), format="attr-dict")
    assert found[2] == ["!<<unknown>>"] * 2
