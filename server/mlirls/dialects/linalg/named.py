"""The rules of contractions, convolutions and fills."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from mlirls.dialects.linalg import dialect
from mlirls.dialects.linalg.layouts import implied_maps
from mlirls.dialects.linalg.loops import MAPS, MEMOISED_MAPS, nest_of, scalar_of, short_name
from mlirls.dialects.shared.iterators import stated_maps
from mlirls.ir.affine import AffineExpr, AffineMap, Binary, Dim
from mlirls.ir.attributes import Attribute, quoted
from mlirls.ir.base import comma
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import MemRefType, ShapedType, TensorType, Type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Block, Op, Value

_BATCH, _M, _N, _K = map(Dim, range(4))
_BROADCASTS = (((_K,), (_BATCH, _K), (_M, _K)), ((_K,), (_BATCH, _K), (_K, _N)))
"""What is left of the left and of the right operand of a batched product, if it is broadcast."""
_ADDITION_OF = {
    "arith.mulf": "arith.addf",
    "arith.muli": "arith.addi",
    "arith.andi": "arith.ori",
    "complex.mul": "complex.add",
}


def _counts(op: Op) -> tuple[int, int]:
    return len(op.positions("inputs")), len(op.positions("outputs"))


@dialect.rule("linalg.matmul", "linalg.batch_matmul", "linalg.batch_reduce_matmul")
def matmul_has_three_maps(op: Op) -> Iterator[Problem]:
    """The `indexing_maps` of a matrix product are three: one for each factor and one for the output."""
    if op.has(MAPS) and len(op.array(MAPS)) != 3:
        stated = op.array(MAPS)[:3]
        maps = [*stated, *implied_maps(short_name(op))[len(stated) :]]
        fix = Fix.replace(Part("attribute", MAPS), f"[{comma(map(str, maps))}]", "Write one map for each operand")
        yield op.error("Indexing_map attribute must have 3 affine maps.", MAPS, fix=fix)


@dialect.rule("linalg.matmul")
def maps_only_transpose_or_broadcast(op: Op) -> Iterator[Problem]:
    """A factor's map has its usual two loops in either order, or the reduced loop alone."""
    for stated, usual in zip(nest_of(op).maps[:2], implied_maps("matmul"), strict=False):
        if not set(stated.results) <= set(usual.results):
            yield op.error("Unexpected dim expression in map result.", MAPS)
        if len(stated.results) < len(usual.results) and stated.results != (Dim(stated.dims - 1),):
            yield op.error("Invalid broadcast requested, should be (d2).", MAPS)


@dialect.rule("linalg.batch_matmul", "linalg.batch_reduce_matmul")
def batched_maps_only_transpose_or_broadcast(op: Op) -> Iterator[Problem]:
    """A factor's map has the batch first and then its usual two loops in either order, or broadcasts while keeping the
    reduced loop. The output's map is the usual one.
    """
    maps, implied = nest_of(op).maps, implied_maps(short_name(op))
    for stated, usual, broadcasts in zip(maps, implied, _BROADCASTS, strict=False):
        if not set(stated.results) <= set(usual.results):
            yield op.error("Unexpected result dim expression (outside the set of default result dims).", MAPS)
        if len(stated.results) > 3:
            yield op.error("no. of result dim expressions exceeds 3.", MAPS)
        if len(stated.results) < 3 and stated.results not in broadcasts:
            yield op.error("Invalid broadcast requested.", MAPS)
        if len(stated.results) == 3 and stated.results[0] is not _BATCH:
            yield op.error("Invalid batch dimension expression.", MAPS)
    found, expected = maps[2].results, implied[2].results
    if len(found) != len(expected):
        yield op.error(f"expects {len(expected)} dims, but got ({len(found)}).", MAPS)
    if not all(dim in result.walk() for dim, result in zip(expected, found, strict=True)):
        yield op.error("Invalid output map result dimension.", MAPS)


def _contract_map_fault(indexing: AffineMap, type: Type, loops: int) -> str | None:
    if not indexing.is_projected_permutation():
        return "provided affine_map is not a projected permutation"
    if not isinstance(type, ShapedType) and indexing.results:
        return "affine_map specifies shaped access while operand has non-shaped type"
    if isinstance(type, ShapedType) and len(indexing.results) != (type.rank or 0):
        return "ranks of shaped operand and results of corresponding affine_map differ"
    return None if indexing.dims == loops else "iteration spaces of provided affine_maps differ"


@dialect.rule("linalg.contract")
def each_loop_is_contracted_or_parallel(op: Op) -> Iterator[Problem]:
    """Each map picks a distinct loop for every dimension of its operand. Each loop is in the output or in both factors,
    and at least one is in the factors alone.
    """
    return check_contraction(op, stated_maps(op)[:3], op.operand_types)


def check_contraction(op: Op, maps: Sequence[AffineMap], types: Sequence[Type]) -> Iterator[Problem]:
    """Given the two factors and the output."""
    loops = maps[0].dims if maps else 0
    for indexing, type in zip(maps, types, strict=False):
        if fault := _contract_map_fault(indexing, type, loops):
            yield op.error(fault, MAPS, plain=True)
    read, written = (Counter(dim for indexing in part for dim in indexing.results) for part in (maps[:2], maps[2:3]))
    uses = [(read[Dim(at)], written[Dim(at)]) for at in range(loops)]
    for at, use in enumerate(uses):
        if use == (1, 0) and op.since(TRUNK):
            yield op.error(f"reduction dim at index {at} must appear in both LHS and RHS", MAPS, plain=True)
        if use in ((0, 0), (1, 0)):
            fault = (
                "is neither a contracting dim nor of parallel iteration type"
                if use[0]
                else "not used to access any operand"
            )
            yield op.error(f"iteration space dim at index {at} {fault}", MAPS, plain=True)
    if (2, 0) not in uses:
        yield op.error("'indexing_maps' do not specify a contracting dimension", MAPS, plain=True)


def _behind_casts(value: Value) -> Value:
    seen = {value}
    while (owner := value.owner) and len(owner.operand_types) == 1 and owner.operands[0] not in seen:
        value = owner.operands[0]
        seen.add(value)
    return value


def _multiplies_and_adds(body: Block) -> bool:
    last, arguments = body.last, body.arguments
    if last is None or len(last.operand_types) != 1 or len(arguments) != 3:
        return False
    addition = _behind_casts(last.operands[0]).owner
    terms = [_behind_casts(operand) for operand in addition.operands] if addition else []
    if addition is None or len(terms) != 2 or arguments[2] not in terms:
        return False
    product = terms[terms[0] == arguments[2]].owner
    if product is None or _ADDITION_OF.get(product.name) != addition.name:
        return False
    return set(map(_behind_casts, product.operands)) == set(arguments[:2])


@dialect.trait_rule("ContractionOpInterface", late=True)
def contraction_multiplies_and_adds(op: Op) -> Iterator[Problem]:
    """A contraction has two inputs and one output, whose maps only pick loops, and its body adds the inputs' product to
    the output.
    """
    if _counts(op) != (2, 1):
        yield op.error("expected op with 2 inputs and 1 output", plain=True)
    if not all(indexing.is_projected_permutation() for indexing in nest_of(op).maps):
        yield op.error("expected indexing maps to be projected permutations", MAPS, plain=True)
    if not op.regions[0].is_implied and not _multiplies_and_adds(op.regions[0].blocks[0]):
        yield op.error("expected add/mul op in the body", plain=True)


@dialect.trait_rule("ConvolutionOpInterface")
def convolution_slides_a_filter(op: Op) -> Iterator[Problem]:
    """A convolution or a pooling has an image, a filter and one output, and no stride or dilation of 0."""
    inputs, outputs = _counts(op)
    if inputs < 2 or outputs != 1:
        yield op.error("expected op with 2 inputs and 1 output", plain=True)
    for name in ("strides", "dilations"):
        if name in op.definition.attributes and 0 in op.integers(name) and not op.has(MEMOISED_MAPS):
            is_unit = set(op.integers("strides") + op.integers("dilations")) <= {0, 1}
            fault = "loop dimension for convolution op" if is_unit else "input index map for convolutions"
            yield op.error(f"unexpected {fault}: '{name}' has a zero", name, plain=True)


def _is_plain_or_sliding(expr: AffineExpr) -> bool:
    """`d0`, or the sum of two dimensions, each with an optional factor."""
    if not isinstance(expr, Binary) or expr.operator != "+":
        return isinstance(expr, Dim)
    return all(
        isinstance(term.left if isinstance(term, Binary) and term.operator == "*" else term, Dim)
        for term in (expr.left, expr.right)
    )


@dialect.trait_rule("ConvolutionOpInterface")
def memoised_maps_convolve(op: Op) -> Iterator[Problem]:
    """A convolution's memoised maps index the image by loops or sums of two scaled loops, and the filter and the output
    by loops alone.
    """
    if len(maps := stated_maps(op, MEMOISED_MAPS)) < 3:
        return
    if not all(map(_is_plain_or_sliding, maps[0].results)):
        yield op.error("unexpected input index map for convolutions", MEMOISED_MAPS, plain=True)
    if not (maps[1].is_projected_permutation() and maps[-1].is_projected_permutation()):
        yield op.error("expected output/filter indexing maps to be projected permutations", MEMOISED_MAPS, plain=True)


@dialect.trait_rule("FillOpInterface")
def fills_with_an_element(op: Op) -> Iterator[Problem]:
    """A fill has one output, and one input that is a scalar of the output's element type."""
    if _counts(op) != (1, 1):
        yield op.error("expected op with 1 input and 1 output", plain=True)
    value, output = op.operand_types
    if isinstance(value, TensorType | MemRefType):
        yield op.error("expected op with scalar input", "inputs", plain=True)
    if value is not scalar_of(output) and op.since(22):
        message = f"expected fill value type ('{value}') to match output element type ('{scalar_of(output)}')"
        yield op.error(message, "inputs")


@dialect.discardable_rule("linalg.*")
def only_memoised_maps_are_discardable(op: Op, _: Attribute) -> Iterator[Problem]:
    """The only attribute whose name starts with `linalg.` is `linalg.memoized_indexing_maps`."""
    for name in op.attributes:
        if name.startswith("linalg.") and name != MEMOISED_MAPS:
            message = f"attribute '{quoted(name)}' not supported by the linalg dialect"
            yield op.error(message, Part("attribute_name", name), plain=True)
