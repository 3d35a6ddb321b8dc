"""The quick fixes and the hover of `llvm.mlir.constant`, and its example."""

from pathlib import Path

import pytest

from marks import analysed, engine_for, messages_by_line
from mlirls.ide import markup
from mlirls.ide.hover import hover
from mlirls.ide.site import Site
from mlirls.ir.versions import TRUNK
from test_family_fixes import FUNCTION, mended_lines


def constant(value, type):
    return f"%c = llvm.mlir.constant({value}) : {type}"


@pytest.mark.parametrize(
    ("value", "type", "retyped"),
    [
        ("90 : i16", "f16", "90.0 : f16"),
        ("0.123456789012 : f64", "f32", "0.123456789012 : f32"),
        ("1.0e-7 : f64", "f32", "1.0e-07 : f32"),
        ("-3.0 : f32", "i8", "-3 : i8"),
        ("7 : i32", "vector<4xi32>", "dense<7> : vector<4xi32>"),
        ("dense<2> : vector<1xi32>", "i32", "2 : i32"),
        ("dense<0.5> : vector<3xf32>", "vector<4xf32>", "dense<0.5> : vector<4xf32>"),
        ("dense<[1, 2]> : vector<2xi8>", "vector<2xf64>", "dense<[1.0, 2.0]> : vector<2xf64>"),
        (
            "dense<[1, 2, 3, 4]> : tensor<4xi8>",
            "!llvm.array<2 x vector<2xf16>>",
            "dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf16>",
        ),
        ("[1, 2]", "!llvm.struct<(i8, f32)>", "[1 : i8, 2.0 : f32]"),
    ],
)
def test_the_attribute_is_retyped(value, type, retyped):
    assert mended_lines(FUNCTION, constant(value, type)) == [constant(retyped, type)]


@pytest.mark.parametrize(
    ("value", "type", "retyped"),
    [
        ("1 : index", "i64", ["1 : i64"]),
        ("-1 : i8", "i32", ["-1 : i32"]),
        ("true", "i8", ["1 : i8"]),
        ("300 : i32", "i8", []),
        ("dense<[1, 2]> : vector<2xindex>", "vector<2xi64>", ["dense<[1, 2]> : vector<2xi64>"]),
        ("dense<1> : vector<[4]xi32>", "vector<[4]xf32>", ["dense<1.0> : vector<[4]xf32>"]),
        ("dense<[1, 2]> : vector<2xi8>", "vector<[2]xi8>", []),
    ],
)
def test_trunk_retypes_integers(value, type, retyped):
    mended = mended_lines(FUNCTION, constant(value, type), engine_for(TRUNK))
    assert mended == [constant(each, type) for each in retyped]


@pytest.mark.parametrize(
    ("version", "words"),
    [
        (TRUNK, ["rules for MLIR trunk", "exactly the attribute's integer type", "It does not hold", "of pointers"]),
        (22, ["rules for MLIR 22", "the widths may differ", "It holds"]),
        (20, ["rules for MLIR 20", "follow MLIR 22's", "It holds"]),
        (None, ["rules for MLIR 22", "It holds", "In MLIR trunk, where the type is exactly", "Set mlirVersion"]),
    ],
)
def test_the_hover_shows_the_table_of_the_version_in_use(version, words):
    document = analysed(constant("1 : index", "i64"), engine_for(version))
    shown = markup.render(hover(Site.at(document, len("%c = llvm")), lambda _: "").pieces, False)
    assert [each for each in words if each not in " ".join(shown.split())] == []
    assert ("trunk" in shown) == (version in (TRUNK, None))
    assert bool(document.diagnostics()) == (version == TRUNK)


def test_a_string_resizes_its_array():
    line = constant('"né"', "!llvm.array<2 x i8>")
    assert mended_lines(FUNCTION, line) == [line.replace("2 x", "3 x")]


@pytest.mark.parametrize(
    ("value", "type"),
    [
        ("0.5 : f32", "i8"),
        ("300.0 : f32", "i8"),
        ("70000 : i32", "f16"),
        ("1.0e-30 : f64", "f16"),
        ("0x7FC00000 : f32", "f64"),
        ("dense<[1, 2, 3]> : vector<3xi8>", "vector<4xi8>"),
        ("1 : i8", "!llvm.ptr"),
    ],
)
def test_no_fix_loses_the_value(value, type):
    assert mended_lines(FUNCTION, constant(value, type)) == []


def test_the_example_has_one_mistake():
    text = (Path(__file__).parents[1] / "examples" / "llvm-constant.mlir").read_text(encoding="utf-8")
    document = analysed(text)
    assert [diagnostic.code for diagnostic in document.diagnostics()] == ["llvm-constant"]
    (line,) = messages_by_line(document)
    assert "%weights =" in text.split("\n")[line]
