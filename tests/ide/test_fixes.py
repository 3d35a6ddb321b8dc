"""Every quick fix that any fixture offers takes its diagnostic away, and brings no syntax error."""

from collections import Counter

import pytest

from cursors import applied, in_function
from marks import FIXTURES, analysed, chunks_of, unmarked
from mlirls.ide.fixes import with_fixes
from mlirls.ir.problems import Code, Severity

SYNTAX = (Code.SYNTAX, Code.UNBALANCED_BRACE, Code.INVALID_TYPE, Code.INVALID_ATTRIBUTE, Code.UNKNOWN_OP)


def faults_of(document):
    before = document.diagnostics()
    messages = Counter(each.message for each in before)
    for diagnostic in before:
        for fix in with_fixes(document, diagnostic).fixes:
            text = applied(document.text, fix.edits)
            after = analysed(text, document.engine).diagnostics()
            line = text[: fix.edits[0].span.start].rpartition("\n")[2] + text[fix.edits[0].span.start :].split("\n")[0]
            if sum(each.message == diagnostic.message for each in after) >= messages[diagnostic.message]:
                yield f"{fix.title} leaves {diagnostic.message!r}: {line}"
            broken = Counter(each.message for each in after if each.code in SYNTAX and each.severity is Severity.ERROR)
            for message in broken - messages:
                yield f"{fix.title} brings {message!r}: {line}"


@pytest.mark.parametrize("folder", sorted(FIXTURES.iterdir()), ids=lambda folder: folder.name)
def test_a_fix_loses_its_diagnostic_and_brings_no_syntax_error(folder):
    faults = [
        f"{path.name}:{line}: {fault}"
        for path in sorted(folder.rglob("*.mlir"))
        for line, chunk in chunks_of(path)
        for fault in faults_of(analysed(unmarked(chunk)))
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("%a = arith.adid %x, %x : i32", "arith.addi %x"),
        ("%sum = arith.addi %x, %x : i32\n%b = arith.addi %smu, %x : i32", "arith.addi %sum, %x"),
        ("%sum = arith.addi %x, %x : i32\n%b = arith.addi %smu, %smu : i32", "arith.addi %sum, %sum"),
        ("%a = arith.negf %y : f64", "%y : f32"),
        ('"a.b"(%x, %y) : (i32, i32) -> ()', "(i32, f32) -> ()"),
        ('"a.b"(%y, %y) : (i32, i32) -> ()', "(f32, f32) -> ()"),
        ("%a = arith.addf %y, %y : f64", "%y : f32\n"),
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
