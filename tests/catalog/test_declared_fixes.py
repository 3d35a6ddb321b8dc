"""The places and fixes of the declared checks."""

import pytest

from marks import analysed
from mlirls.ir.problems import Severity


def in_function(op):
    return f"func.func @f(%n: index, %m: memref<f32>, %c: i1) {{\n  {op}\n  return\n}}\n"


def fixed(text, fix):
    for span, new in sorted(fix.edits, reverse=True):
        text = text[: span.start] + new + text[span.end :]
    return text


@pytest.mark.parametrize(
    ("op", "at_fault"),
    [
        ('%0 = "memref.rank"(%m) : (memref<f32>) -> i32', "i32"),
        ('%0 = "memref.load"(%m) : (memref<f32>) -> f16', "f16"),
        ('%0 = "arith.cmpi"(%n, %n) <{predicat = 0}> : (index, index) -> i1', "predicat"),
        ('%0 = "arith.cmpi"(%n, %n) <{predicate = 1 : i32}> : (index, index) -> i1', "1 : i32"),
        ('%0 = "memref.alloca"() <{alignment = 8 : i32}> : () -> memref<f32>', "8 : i32"),
        ('%0 = "memref.alloc"(%n) <{operandSegmentSizes = array<i32: 1>}> : (index) -> memref<?xf32>', "array<i32: 1>"),
        (
            '%0 = "memref.alloc"(%n) <{operandSegmentSize = array<i32: 1, 0>}> : (index) -> memref<?xf32>',
            "operandSegmentSize",
        ),
        (
            '%0 = "memref.alloc"(%n) <{operandSegmentSizes = array<i32: 2, 0>}> : (index) -> memref<?xf32>',
            "array<i32: 2, 0>",
        ),
    ],
)
def test_the_one_diagnostic_is_narrow_and_its_fix_removes_it(op, at_fault):
    text = in_function(op)
    [found] = analysed(text).diagnostics()
    assert (found.severity, text[found.span.start : found.span.end]) == (Severity.ERROR, at_fault)
    assert list(analysed(fixed(text, found.fixes[0])).diagnostics()) == []


def test_sizes_that_could_be_split_in_several_ways_have_no_fix():
    [found] = analysed(in_function('%0 = "memref.alloc"(%n) : (index) -> memref<?xf32>')).diagnostics()
    assert not found.fixes


def test_foreign_types_and_attributes_fail_no_constraint():
    text = '%0 = "a.b"() : () -> !a.t\n%1 = "arith.cmpi"(%0, %0) <{predicate = #a.p}> : (!a.t, !a.t) -> !a.u\n'
    assert list(analysed(text).diagnostics()) == []
