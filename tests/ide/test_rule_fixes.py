"""The fix that a rule offers for its example is the right one."""

import pytest

from cursors import applied
from marks import analysed, engine_for
from mlirls import reference
from mlirls.ir.versions import BASE, stated


def fixed(rule):
    example = reference.example_of(rule)
    engine = engine_for(stated(example.version or BASE))
    (diagnostic,) = analysed(example.failing, engine).diagnostics()
    text = applied(example.failing, diagnostic.fixes[0].edits)
    assert not analysed(text, engine).diagnostics()
    return text


@pytest.mark.parametrize(
    "rule",
    [
        "affine-indices-are-of-one-type",
        "affine-load-gives-an-element",
        "affine-vector-has-the-memrefs-elements",
        "arith-bitcast-keeps-the-width",
        "arith-cast-keeps-the-encoding",
        "arith-constant-is-a-number-or-elements",
        "bufferization-destination-fits-the-source",
        "bufferization-tensor-and-buffer-have-one-shape",
        "complex-bitcast-keeps-the-width",
        "func-call-fits-the-callee",
        "func-constant-names-a-function-of-its-type",
        "linalg-init-is-the-input-with-added-dimensions",
        "linalg-init-is-the-permuted-input",
        "linalg-inits-lack-the-reduced-dimensions",
        "memref-atomic-kind-fits-the-value",
        "memref-metadata-describes-the-source",
        "memref-names-a-global-of-its-type",
        "memref-realloc-changes-only-the-size",
        "memref-result-has-the-stated-layout",
        "memref-result-is-the-permuted-source",
        "memref-result-is-the-slice",
        "memref-result-merges-the-source",
        "memref-results-mirror-the-operands",
        "memref-space-cast-changes-only-the-space",
        "scf-region-runs-once-and-yields-the-results",
        "shared-declaration-is-not-public",
        "shared-packed-type-has-the-tiles",
        "shared-regions-yield-the-results",
        "shared-results-are-tied-to-inits",
        "tensor-bitcast-keeps-the-width",
        "tensor-gathers-whole-slices",
        "tensor-groups-multiply-to-the-collapsed-sizes",
        "tensor-inputs-add-up-to-the-result",
        "tensor-output-shape-is-complete",
        "tensor-output-shape-is-that-of-the-result",
        "tensor-result-is-the-padded-source",
        "tensor-slice-has-the-stated-sizes",
        "vector-bitcast-keeps-the-minor-width",
        "vector-extracts-what-the-position-leaves",
        "vector-initial-value-lacks-the-scanned-dimension",
        "vector-reduces-distinct-dimensions",
        "vector-reduces-one-dimension",
        "vector-result-has-a-dimension-of-each-factor",
        "vector-result-has-the-other-dimensions",
        "vector-result-is-the-permuted-source",
        "vector-sizes-fit-the-mask",
        "vector-type-cast-regroups-the-same-scalars",
        "vector-vector-fits-the-memref",
    ],
)
def test_it_is_the_example_s_mend(rule):
    assert fixed(rule) == reference.example_of(rule).mended


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("arith-extension-widens", "arith.trunci %x : i32 to i16"),
        ("arith-index-cast-has-one-index-side", "arith.extsi %x : i32 to i64"),
        ("arith-truncation-narrows", "arith.extf %x : f32 to f64"),
        ("complex-constant-has-two-parts-of-its-type", "[0.000000e+00 : f32, 1.000000e+00 : f32]"),
        ("linalg-matmul-has-three-maps", "(d0, d1, d2) -> (d0, d1)>] ins"),
        ("memref-alignment-is-a-power-of-two", "%m, 16 :"),
        ("shared-entry-block-fits-the-signature", "function_type = (i64) -> ()"),
        ("vector-map-relates-base-and-vector", "in_bounds = [false]"),
    ],
)
def test_it_is_another_mend(rule, text):
    assert text in fixed(rule)
