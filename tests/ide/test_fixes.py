"""Every quick fix that any fixture offers takes its diagnostic away."""

import pytest

from cursors import applied, in_function
from marks import FIXTURES, analysed, chunks_of, unmarked


def count(document, diagnostic):
    line = document.text.count("\n", 0, diagnostic.span.start)
    return sum(
        other.message == diagnostic.message and document.text.count("\n", 0, other.span.start) == line
        for other in document.diagnostics()
    )


@pytest.mark.parametrize("folder", sorted(FIXTURES.iterdir()), ids=lambda folder: folder.name)
def test_a_fix_loses_its_diagnostic(folder):
    for path in sorted(folder.rglob("*.mlir")):
        for line, chunk in chunks_of(path):
            document = analysed(unmarked(chunk))
            for diagnostic in document.diagnostics():
                for fix in diagnostic.fixes:
                    mended = analysed(applied(document.text, fix.edits))
                    assert count(mended, diagnostic) < count(document, diagnostic), (path.name, line, fix)


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("%a = arith.adid %x, %x : i32", "arith.addi %x"),
        ("%sum = arith.addi %x, %x : i32\n%b = arith.addi %smu, %x : i32", "arith.addi %sum, %x"),
        ("%a = arith.negf %y : f64", "%y : f32"),
        ('"a.b"(%x, %y) : (i32, i32) -> ()', "(i32, f32) -> ()"),
        ("%a = arith.cmpi stl, %x, %x : i32", "cmpi slt,"),
        ('%a = "memref.alloc"(%i) : (index) -> memref<?xf32>', None),
        (
            '"acc.serial"(%x) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0>}> ({acc.yield}) : (i32) -> ()',
            "<{asyncOperandsDeviceType = [#acc.device_type<none>], operandSegmentSizes",
        ),
        (
            '%a = "memref.alloc"(%i) <{operandSegmentSizes = array<i32: 2, 0>}> : (index) -> memref<?xf32>',
            "array<i32: 1, 0>",
        ),
    ],
)
def test_the_evident_fix_makes_the_file_valid(line, mended):
    text = in_function(line)
    (diagnostic,) = analysed(text).diagnostics()
    if mended is None:
        assert not diagnostic.fixes
    else:
        result = applied(text, diagnostic.fixes[0].edits)
        assert mended in result
        assert not analysed(result).diagnostics()
