"""Rewriting an op for the version of MLIR in use."""

import pytest

from marks import analysed, engine_for
from mlirls.ide.fixes import with_fixes
from mlirls.ir.versions import TRUNK

ARGUMENTS = "%f: f32, %i: index, %k: i32, %m: memref<4xf32>, %v: vector<4xf32>, %t: tensor<4xf32>, %p: tensor<2x2xf32>"
PACK = "%r = DIALECT.pack %t inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4xf32> -> tensor<2x2xf32>"


def in_function(line):
    return f"// 😀\n// -----\nfunc.func @f({ARGUMENTS}) {{\n  {line}\n  return\n}}\n"


def fixes_of(line, version):
    document = analysed(in_function(line), engine_for(version))
    [diagnostic] = document.diagnostics()
    return [fix for fix in with_fixes(document, diagnostic).fixes if " for MLIR " in fix.title or "#" in fix.title]


@pytest.mark.parametrize(
    ("versions", "old", "new"),
    [
        ((None, 22, TRUNK), PACK.replace("DIALECT", "tensor"), PACK.replace("DIALECT", "linalg")),
        ((19,), PACK.replace("DIALECT", "linalg"), PACK.replace("DIALECT", "tensor")),
        (
            (None, 22, TRUNK),
            '%r = vector.insertelement %f, %v[%i : index] {note} : vector<4xf32> loc("a")',
            '%r = vector.insert %f, %v[%i] {note} : f32 into vector<4xf32> loc("a")',
        ),
        ((None,), "%r = vector.splat %f : vector<4xf32>", "%r = vector.broadcast %f : f32 to vector<4xf32>"),
        (
            (None, 22),
            "%r = bufferization.to_tensor %m restrict : memref<4xf32>",
            "%r = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>",
        ),
        (
            (None, 22),
            "%r = bufferization.to_memref %t : memref<4xf32>",
            "%r = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>",
        ),
        (
            (TRUNK,),
            "%r = memref.alloc() {alignment = 8 : i64} : memref<4xf32>",
            "%r = memref.alloc() alignment = 8 : memref<4xf32>",
        ),
        (
            (TRUNK,),
            "%r = memref.load %m[%i] {nontemporal = true, mine = [1], alignment = 8, yours} : memref<4xf32>",
            "%r = memref.load %m[%i] alignment(8) nontemporal(true) {mine = [1], yours} : memref<4xf32>",
        ),
        (
            (TRUNK,),
            "%r = arith.addf %f, %f {fastmath = #arith.fastmath<nnan,ninf>} : f32",
            "%r = arith.addf %f, %f fastmath<nnan,ninf> : f32",
        ),
        ((TRUNK,), '"a.b"() {d = #gpu<dim x>} : () -> ()', '"a.b"() {d = #gpu.dim<x>} : () -> ()'),
    ],
)
def test_the_rewrite_is_clean_in_the_version_in_use(versions, old, new):
    for version in versions:
        text, [fix] = in_function(old), fixes_of(old, version)
        for (start, end), written in sorted(fix.edits, reverse=True):
            text = text[:start] + written + text[end:]
        assert text == in_function(new)
        assert analysed(text, engine_for(version)).diagnostics() == []


@pytest.mark.parametrize(
    ("version", "old"),
    [
        (None, "%r = vector.extractelement %v[%k : i32] : vector<4xf32>"),
        (None, "%r = vector.splat %f // why\n : vector<4xf32>"),
        (TRUNK, "%r = memref.alloc() {alignment = 8 // why\n} : memref<4xf32>"),
    ],
    ids=["no index", "a comment in the op", "a comment in the braces"],
)
def test_no_rewrite_changes_the_meaning_or_loses_a_comment(version, old):
    assert fixes_of(old, version) == []
