"""What fuzzing found, made small."""

import pytest

from marks import ENGINE, analysed

FINDINGS = {
    "a short type with no text": (
        "llvm.func @f(%p: !llvm.ptr, %s: !llvm.ptr, %n: i32) {\n"
        "  nvvm.cp.async.bulk.tensor.global.shared.cta %p, %s, box[%n] : !llvm.ptr, x\n"
        "  llvm.return\n}"
    ),
    "a loop of one unreadable block": 'spirv.func @f() "None" {\n spirv.mlir.loop {\n x(\n }\n spirv.Return\n}',
}


@pytest.mark.parametrize("text", FINDINGS.values(), ids=FINDINGS)
def test_it_gets_errors_within_the_text_and_no_hook_fails(text):
    ENGINE.registry.failures.clear()
    found = analysed(text).diagnostics()
    assert found
    assert all(0 <= each.span.start < each.span.end <= len(text) for each in found)
    assert not ENGINE.registry.failures
