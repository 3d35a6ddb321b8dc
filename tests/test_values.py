"""What the fixtures cannot show of types and attributes: their values, the memo, and the limits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marks import ENGINE
from mlirls.analysis.engine import Engine
from mlirls.dialects.dialect import Dialect
from mlirls.ir.problems import Code, Severity
from mlirls.ir.types import F32, I32, ForeignType, TensorType
from mlirls.ir.versions import BASE, Choice
from mlirls.syntax.errors import ParseError
from mlirls.syntax.reader import Reader
from mlirls.syntax.values import Values
from mlirls.syntax.values.elements import SMALLEST_BLOCK

VALUES = ENGINE.language.values
LONG = SMALLEST_BLOCK


def reader(text, values=VALUES, aliases=None):
    return Reader(text + " }", 0, values, aliases or {})


def read(text):
    return reader(text).attribute()


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("255 : i8", "-1 : i8"),
        ("0x3F80 : bf16", "1.000000e+00 : bf16"),
        ("dense<[3, 3]> : tensor<2xi8>", "dense<3> : tensor<2xi8>"),
        ('dense<"0x0100FFFF"> : tensor<2xi16>', "dense<[1, -1]> : tensor<2xi16>"),
        ('dense<"0x05"> : tensor<3xi1>', "dense<[true, false, true]> : tensor<3xi1>"),
        ("memref<4xf32, affine_map<(i) -> (i)>, 0>", "memref<4xf32>"),
        ("!llvm<ptr<0>>", "!llvm.ptr"),
        ("#irdl<variadicity   single>", "#irdl<variadicity single>"),
        ("#arith.fastmath<ninf, nnan>", "#arith.fastmath<nnan,ninf>"),
        ('#nvvm.target<O = 2, chip="sm_80">', '#nvvm.target<chip = "sm_80">'),
        ("#other<thing<1>>", "#other.thing<1>"),
        ("affine_set<(i)[n] : (i <= n)>", "affine_set<(d0)[s0] : (-d0 + s0 >= 0)>"),
    ],
)
def test_a_value_prints_as_in_mlir(text, printed):
    assert str(read(text)) == printed


@pytest.mark.parametrize(
    ("written", "simplified"),
    [
        ("j + 1 + i", "d0 + d1 + 1"),
        ("2 * i * n", "(d0 * s0) * 2"),
        ("i * 3 - i", "d0 * 2"),
        ("i - i", "0"),
        ("(i * 4 + j) floordiv 4", "d0 + d1 floordiv 4"),
        ("(i * 4 + j) mod 2", "d1 mod 2"),
        ("(i * 4 + j) ceildiv 4", "(d0 * 4 + d1) ceildiv 4"),
        ("i mod 8 mod 4", "d0 mod 4"),
        ("i - (i floordiv 4) * 4", "d0 mod 4"),
        ("i - (i floordiv n) * n", "d0 mod s0"),
        ("-7 floordiv 2", "-4"),
        ("i floordiv 0", "d0 floordiv 0"),
    ],
)
def test_affine_expressions_simplify_as_in_mlir(written, simplified):
    assert str(read(f"affine_map<(i, j)[n] -> ({written})>").results[0]) == simplified


def test_subscripts_list_each_value_once():
    found = reader("[%i + symbol(%n) * 2, %i]").affine_map_of_values()
    assert found.map.body == "(d0)[s0] -> (d0 + s0 * 2, d0)"
    assert (found.dims, found.symbols) == ([("%i", 1, 3)], [("%n", 13, 15)])


def test_the_memo_follows_aliases():
    for element in (F32, I32, I32):
        source = reader("tensor<4x!e>", aliases={"!e": element})
        assert source.read_type() is TensorType((4,), element)
        assert source.used_aliases == ["!e"]
    with pytest.raises(ParseError, match="undefined symbol alias"):
        reader("tensor<4x!e>").read_type()


def test_the_memo_repeats_warnings_where_they_are():
    for indent in (0, 3):
        source = reader(" " * indent + "tuple<!lvm.ptr>")
        source.read_type()
        assert [(warning.code, warning.start) for warning in source.warnings] == [(Code.UNKNOWN_DIALECT, indent + 7)]


PIECES = [
    *("i32", "f32", "index", "tensor<", "vector<", "memref<", "tuple<", "4x", "?x", "dense<", "array<", "loc(", "unit"),
    *("1", "1.5", "0x1F", "-", '"s"', "@f", "::", "#a", "!t", "#x.y", "!x.y", "!llvm.ptr", "#gpu<dim x>", "unknown"),
    *("<", ">", "(", ")", "[", "]", "{", "}", ",", ":", " : ", "->", " -> ", " ", "\n", "//", "=", "a", "."),
    *("affine_map<(a) -> (", "(i32) -> i32", "tensor<2xi32>", "[1, 2]", "distinct[0]"),
]


def outcome(text, values, type):
    source = reader(text, values, {"#a": read("1"), "!t": F32})
    try:
        return source.attribute(type), source.end, set(source.used_aliases)
    except ParseError as error:
        return error.message, error.start, error.end


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7), st.sampled_from([None, I32]))
def test_no_result_depends_on_the_memo(pieces, type):
    warm = Values(ENGINE.target)
    for count in range(1, len(pieces) + 1):
        text = "".join(pieces[:count])
        assert outcome(text, warm, type) == outcome(text, Values(ENGINE.target), type)


@pytest.mark.parametrize(
    "text",
    [
        "tuple<" * LONG,
        "[" * LONG,
        "{a = " * LONG,
        "!async.value<" * LONG + ">" * LONG,
        "loc(" + '"a"(' * LONG,
        "dense<" + "[" * LONG + "1" + "]" * LONG + "> : tensor<i1>",
        "tensor<" + "9x" * LONG + "i1>",
        "affine_map<(i) -> (" + "(" * LONG,
        "affine_map<(i, j) -> (i" + " + j floordiv 2 + i" * LONG + ")>",
    ],
    ids=lambda text: text[:24],
)
def test_absurd_nesting_is_one_warning(text):
    with pytest.raises(ParseError) as caught:
        read(text)
    assert (caught.value.code, caught.value.severity) == (Code.LIMIT, Severity.WARNING)


def test_a_long_chain_of_aliases_can_be_printed():
    type = I32
    for _ in range(5000):
        type = reader("tuple<!t, !t>", aliases={"!t": type}).read_type()
    assert str(type).endswith("...") and not type.is_foreign


def test_a_huge_literal_is_out_of_range():
    with pytest.raises(ParseError, match="out of range"):
        read("9" * 100_000 + " : i32")


def rows(item, last=None, count=LONG):
    return "[" + f"[{item}, {item}], " * (count - 1) + f"[{item}, {last or item}]]"


@pytest.mark.parametrize(
    ("item", "element"), [("-7", "i8"), ("1.5e+00", "f32"), ("true", "i1"), ("(1, 2)", "complex<i8>")]
)
def test_a_large_constant_keeps_no_values(item, element):
    assert read(f"dense<{rows(item)}> : tensor<{LONG}x2x{element}>").values is None


@pytest.mark.parametrize(
    ("item", "last", "element", "words"),
    [("1", "256", "i8", "out of range"), ("1", "2.5", "i8", "floating-point"), ("1.0", "22", "f32", "decimal integer")],
)
def test_the_bad_element_of_a_large_constant_is_found(item, last, element, words):
    text = f"dense<{rows(item, last)}> : tensor<{LONG}x2x{element}>"
    with pytest.raises(ParseError, match=words) as caught:
        read(text)
    assert text[caught.value.start : caught.value.end] == last


def test_a_large_constant_must_have_its_shape():
    with pytest.raises(ParseError, match=rf"\(\[{LONG}, 2\]\) does not match"):
        read(f"dense<{rows('1')}> : tensor<2x{LONG}xi8>")
    with pytest.raises(ParseError, match="ranks are not consistent"):
        read(f"dense<{rows('1', '1, 1')}> : tensor<{LONG}x2xi8>")


def test_a_search_for_a_closer_stops_at_the_next_op():
    source = reader("!other.type<a\n  %0 = a.b\n" + "c.d\n" * 100)
    with pytest.raises(ParseError, match="unbalanced '<'") as caught:
        source.read_type()
    assert caught.value.start == 11 and source.reach < 30


def test_a_hook_that_raises_makes_its_type_foreign():
    broken = Dialect()
    broken.type_syntax("async.token")(lambda _: 1 // 0)
    engine = Engine(Choice.of(BASE))
    engine.registry.hooks = lambda _: broken
    assert reader("!async.token", engine.language.values).read_type() is ForeignType("async.token")
    assert engine.registry.failures == {"!async.token: ZeroDivisionError": 1}
