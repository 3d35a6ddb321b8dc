"""What every structured op is: a nest of loops, and a map from them to each operand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeGuard

from mlirls.dialects.linalg import dialect
from mlirls.dialects.linalg.layouts import ELEMENTWISE_INPUTS, implied_maps, layout_of, sliding_dims
from mlirls.dialects.shared.destinations import init_positions
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.iterators import stated_maps
from mlirls.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim
from mlirls.ir.problems import Part, Problem, Undecided
from mlirls.ir.types import MemRefType, Shape, ShapedType, TensorType, Type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

MAPS = "indexing_maps"
MEMOISED_MAPS = "linalg.memoized_indexing_maps"


class Nest(NamedTuple):
    loops: int
    maps: Sequence[AffineMap]


def short_name(op: Op) -> str:
    return op.name.removeprefix("linalg.")


def _is_indexed(type: Type) -> TypeGuard[TensorType | MemRefType]:
    """Anything but a tensor or a memref counts as a scalar, a vector too. A foreign type may be either."""
    if type.is_foreign and not isinstance(type, ShapedType):
        raise Undecided
    return isinstance(type, TensorType | MemRefType)


def indexed_shape(type: Type) -> Shape:
    return type.shape or () if _is_indexed(type) else ()


def scalar_of(type: Type) -> Type:
    return type.element if _is_indexed(type) and type.shape is not None else type


def body_operands(op: Op) -> Sequence[Type]:
    """Those of which the body takes an element. Before MLIR 22, a mapper gets none of the output."""
    return op.types("inputs") if op.name == "linalg.map" and op.versions.until < 22 else op.operand_types


def _without(rank: int, dims: Sequence[int]) -> AffineMap:
    return AffineMap(rank, 0, tuple(Dim(dim) for dim in range(rank) if dim not in dims))


def nest_of(op: Op) -> Nest:
    name, ranks, inits = short_name(op), [len(indexed_shape(type)) for type in op.operand_types], init_positions(op)
    if name == "generic":
        return Nest(len(op.array("iterator_types")), stated_maps(op))
    if name in ("contract", "scaled_contract"):
        maps = stated_maps(op)
        return Nest(maps[-1].dims if maps else 0, maps)
    if layout := layout_of(name):
        factors = [op.integers(each) if each in op.definition.attributes else () for each in ("strides", "dilations")]
        if any(len(each) not in (0, len(sliding_dims(layout))) for each in factors):
            raise Undecided
        implied = implied_maps(name, *factors)
        # MLIR trusts the maps that it has memoised in the op, even if the strides have changed since.
        stated = MAPS if MAPS in op.definition.attributes else MEMOISED_MAPS
        return Nest(implied[0].dims, stated_maps(op, stated) if op.has(stated) else implied)
    if not inits:
        raise Undecided
    rank = ranks[0 if name == "reduce" else inits[0]]
    identity = AffineMap.identity(rank)
    match name:
        case "elementwise":
            return Nest(rank, stated_maps(op))
        case "reduce":
            return Nest(rank, [identity] * inits.start + [_without(rank, op.integers("dimensions"))] * len(inits))
        case "broadcast":
            return Nest(rank, [_without(rank, op.integers("dimensions")), identity])
        case "transpose":
            order = op.integers("permutation")
            return Nest(
                rank, [AffineMap(rank, 0, tuple(map(Dim, sorted(range(len(order)), key=order.__getitem__)))), identity]
            )
        case _ if name == "map" or name in ELEMENTWISE_INPUTS:
            return Nest(rank, [identity if each else AffineMap(rank, 0, ()) for each in ranks])
    raise Undecided


def _evaluate(expr: AffineExpr, point: Sequence[int]) -> int:
    match expr:
        case Constant(value):
            return value
        case Dim(position) if position < len(point):
            return point[position]
        case Binary(operator, left, right):
            a, b = _evaluate(left, point), _evaluate(right, point)
            if operator in ("+", "*"):
                return a + b if operator == "+" else a * b
            if b:
                return a % b if operator == "mod" else a // b if operator == "floordiv" else -(-a // b)
    raise Undecided


@dialect.trait_rule("LinalgOp", late=True)
def operands_are_of_one_kind(op: Op) -> Iterator[Problem]:
    """A structured op works on tensors or on memrefs, never on both, and a named one has an output."""
    kinds = {kind for kind in (TensorType, MemRefType) for type in op.operand_types if isinstance(type, kind)}
    if op.operand_types and len(kinds) != 1:
        yield op.error("expected to have pure tensor or buffer semantics")
    if not init_positions(op) and op.name != "linalg.generic":
        yield op.error("expected at least one output operand")


def _check_extents(op: Op, maps: Sequence[AffineMap], ranges: Sequence[int]) -> Iterator[Problem]:
    """The first and the last iteration stay within each operand, and a loop that is used plainly covers it."""
    first, last = [0] * len(ranges), [size - 1 for size in ranges]
    for at, (indexing, type) in enumerate(zip(maps, op.operand_types, strict=True)):
        for dim, (expr, size) in enumerate(zip(indexing.results, indexed_shape(type), strict=True)):
            if not size:
                continue
            low, high = sorted(_evaluate(expr, point) for point in (first, last))
            if low < 0:
                yield op.error(f"unexpected result less than 0 at expression #{dim} in {indexing.body}", MAPS)
            if high >= size or (isinstance(expr, Dim) and high + 1 != size):
                needed = f"{'' if isinstance(expr, Dim) else 'greater than or equal to '}{high + 1}"
                message = f"inferred input/output operand #{at} has shape's dimension #{dim} to be {needed}"
                yield op.error(f"{message}, but found {size}", Part("operand", at))


@dialect.trait_rule("LinalgOp", late=True, foreign=True)
def maps_fit_the_operands(op: Op) -> Iterator[Problem]:
    """Each operand has a map from all the loops to its dimensions. Every loop indexes some dimension directly, and the
    operands' sizes agree with the loops' ranges.
    """
    (loops, maps), types = nest_of(op), op.operand_types
    if len(maps) != len(types):
        message = f"expected the number of indexing_map ({len(maps)}) to be equal to the number of input/output"
        yield op.error(f"{message} operands ({len(types)})", MAPS)
    sizes: dict[AffineExpr, int | None] = {}
    for at, (indexing, shape) in enumerate(zip(maps, map(indexed_shape, types), strict=True)):
        if indexing.symbols:
            yield op.error(f"unexpected symbols in indexing_map #{at}", MAPS)
        if isinstance(type := types[at], ShapedType) and type.shape is None and op.since(TRUNK):
            kind = "tensor" if isinstance(type, TensorType) else "memref"
            yield op.error(f"operand #{at} must be a ranked {kind}, but got '{type}'", Part("operand", at))
        if len(indexing.results) != len(shape):
            message = f"expected operand #{at} rank ({len(shape)}) to match the result rank of indexing_map"
            yield op.error(f"{message} ({len(indexing.results)})", Part("operand", at))
        sizes = dict(zip(reversed(indexing.results), reversed(shape), strict=True)) | sizes
    dims = [Dim(at) for at in range(max((indexing.dims for indexing in maps), default=0))]
    if not all(dim in sizes for dim in dims):
        joined = AffineMap(len(dims), 0, tuple(result for indexing in maps for result in indexing.results))
        yield op.error(f"invalid indexing maps are non-invertible: ({joined.body})", MAPS)
    if len(ranges := [size for dim in dims if (size := sizes[dim]) is not None]) == len(dims):
        yield from _check_extents(op, maps, ranges)
    for at, indexing in enumerate(maps):
        if indexing.dims != loops:
            yield op.error(f"expected indexing_map #{at} to have {loops} dim(s) to match the number of loops", MAPS)


@dialect.trait_rule("LinalgOp", late=True, foreign=True)
def body_takes_an_element_of_each_operand(op: Op) -> Iterator[Problem]:
    """The body is one block, which takes an element of each input and then of each output."""
    region = op.regions[0]
    if region.is_implied:
        return
    if len(region.blocks) != 1:
        yield op.error("expects to have 1 region with 1 block")
    arguments, operands = region.blocks[0].argument_types, body_operands(op)
    if len(arguments) != len(operands):
        yield op.error(
            "expected as many non-induction variable region arguments as the number of input/output operands"
        )
    for at, (argument, scalar) in enumerate(zip(arguments, map(scalar_of, operands), strict=True)):
        if differ(argument, scalar):
            message = f"expected type of bb argument #{at} ('{argument}') to match element or self type of the"
            yield op.error(f"{message} corresponding operand ('{scalar}')", Part("operand", at))


def wrong_yield_type(number: int, found: Type, expected: Type) -> str:
    return (
        f"type of yield operand {number} ('{found}') doesn't match the element type of the enclosing "
        f"linalg.generic op ('{expected}')"
    )


@dialect.rule("linalg.yield", "linalg.index", foreign=True)
def stands_in_a_structured_op(op: Op) -> Iterator[Problem]:
    """`linalg.yield` and `linalg.index` stand directly in the body of a structured op, such as `linalg.generic`."""
    if not op.parent.has_trait("LinalgOp"):
        yield op.error("expected parent op with LinalgOp interface")


@dialect.rule("linalg.yield", foreign=True)
def yields_an_element_for_each_output(op: Op) -> Iterator[Problem]:
    """The body yields one value for each output, of that output's element type."""
    parent = op.parent
    outputs = [scalar_of(parent.operand_types[at]) for at in init_positions(parent)]
    if len(outputs) != len(op.operand_types):
        message = f"expected number of yield values ({len(op.operand_types)}) to match the number of inits / outs"
        yield op.error(f"{message} operands of the enclosing LinalgOp ({len(outputs)})")
    for at, (found, expected) in enumerate(zip(op.operand_types, outputs, strict=True)):
        if differ(found, expected):
            yield op.error(wrong_yield_type(at + 1, found, expected), Part("operand", at))


@dialect.rule("linalg.index", foreign=True)
def index_names_a_loop(op: Op) -> Iterator[Problem]:
    """The dimension of a `linalg.index` is one of the enclosing op's loops, counted from 0."""
    dim, loops = op.integer("dim"), nest_of(op.parent).loops
    if dim >= loops:
        message = f"expected dim ({dim}) to be lower than the number of loops ({loops}) of the enclosing LinalgOp"
        yield op.error(message, "dim")


dialect.covered_by_ods("linalg.generic", "linalg.elementwise", until=21)
