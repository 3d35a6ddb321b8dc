"""The quick fixes of `llvm.mlir.constant`, and its example."""

from pathlib import Path

import pytest

from marks import analysed, messages_by_line
from mlirls.ir.problems import Code
from test_mission_fixes import FUNCTION, mended_lines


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
    assert [diagnostic.code for diagnostic in document.diagnostics()] == [Code.LLVM_CONSTANT]
    (line,) = messages_by_line(document)
    assert "%weights =" in text.split("\n")[line]
