"""The hand-written syntax of the affine dialect."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mlirls.dialects.affine import dialect
from mlirls.dialects.shared.buffers import read_prefetch_hints, read_ranked_memref, read_transfer_types
from mlirls.dialects.shared.control import read_branches, read_carried_values, read_counter, read_loop_body
from mlirls.dialects.shared.index_lists import read_index_list
from mlirls.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim, IntegerSet, Symbol, combine
from mlirls.ir.attributes import (
    UNIT,
    ArrayAttr,
    DenseArrayAttr,
    DenseElementsAttr,
    IntegerAttr,
    StringAttr,
    quoted,
)
from mlirls.ir.types import I32, INDEX, NONE, ForeignType, MemRefType, TensorType, Type, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.support.spelling import nearest
from mlirls.syntax import tokens
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.syntax.reader import MapOfValues

_uses_and_comments = re.compile(rf"//[^\n]*|{tokens.USE}").finditer


def _read_map(p: OpParser, opener: str | None) -> MapOfValues:
    """Expressions over values. A value that is written twice is one operand, but both places are marked."""
    start = p.position
    found = p.affine_map_of_values(opener)
    p.compares_names = True
    written = _uses_and_comments(p.text, start, p.end)
    p.marks += [("use", use.start(), use.end(), use[0]) for use in written if use[0].startswith("%")]
    return found


def _uses(names: Sequence[tuple[str, int, int]]) -> list[Use]:
    return [Use(name, start) for name, start, _ in names]


def _read_subscripts(p: OpParser, attribute: str = "map") -> list[Use]:
    """`[%i + symbol(%n), 0]`: the map goes into the op, and its operands are returned."""
    start = p.position
    found = _read_map(p, "[")
    p.set(attribute, found.map, start)
    return _uses([*found.dims, *found.symbols])


def _read_inputs(p: OpParser, mismatch: str, of: AffineMap | IntegerSet) -> int:
    """Adds the operands in `(dims)[symbols]`, and counts them."""
    start = p.position
    dims = p.operands("(")
    symbols = p.optional_enclosed("[", p.operand)
    for kind, uses, count in (("dim", dims, of.dims), ("symbol", symbols, of.symbols)):
        if len(uses) != count:
            p.fail(mismatch.format(kind=kind) + f": expected {count} {kind} operand(s), got {len(uses)}", start)
    p.add_operands([*dims, *symbols], INDEX)
    return of.inputs


@dialect.directive("DynamicIndexList")
def read_basis(p: OpParser, *_: str) -> tuple[list[Use], DenseArrayAttr]:
    basis = read_index_list(p, "(")
    return basis.values, basis.static


def _read_basis(p: OpParser) -> list[Use]:
    start = p.position
    basis = read_index_list(p, "(")
    p.set("static_basis", basis.static, start)
    p.attr_dict()
    return basis.values


@dialect.syntax("affine.delinearize_index", since=TRUNK)
def read_delinearize(p: OpParser) -> None:
    """The index has the type of the results."""
    linear = p.operand()
    p.expect("into")
    basis, types = _read_basis(p), p.colon_types()
    p.add_operand(linear, types[0])
    p.add_operands(basis, INDEX)
    p.add_results(*types)


@dialect.syntax("affine.linearize_index", since=TRUNK)
def read_linearize(p: OpParser) -> None:
    """The indices have the type of the result."""
    start = p.position
    if p.accept("disjoint"):
        p.set("disjoint", UNIT, start)
    indices = p.operands("[")
    p.expect("by")
    basis, type = _read_basis(p), p.colon_type()
    p.add_operands(indices, type)
    p.add_operands(basis, INDEX)
    p.set_segments((len(indices), len(basis)))
    p.add_results(type)


@dialect.syntax("affine.apply")
def read_apply(p: OpParser) -> None:
    map = p.attribute_of_kind(AffineMap)
    p.set("map", map)
    _read_inputs(p, "dimension or symbol index mismatch", map)
    p.attr_dict()
    p.add_results(*[INDEX] * len(map.results))


@dialect.syntax("affine.min", "affine.max")
def read_extreme(p: OpParser) -> None:
    p.set("map", p.attribute_of_kind(AffineMap))
    p.add_operands([*p.operands("("), *p.optional_enclosed("[", p.operand)], INDEX)
    p.attr_dict()
    p.add_results(INDEX)


def _read_bound(p: OpParser, side: str, keyword: str) -> int:
    """Adds a bound of `affine.for`, and counts its operands."""
    has_keyword, start, name = p.accept(keyword), p.position, f"{side}BoundMap"
    if uses := p.operands():
        if len(uses) > 1:
            p.fail("expected only one loop bound operand", start)
        p.add_operands(uses, INDEX)
        p.set(name, AffineMap(0, 1, (Symbol(0),)), start)
        return 1
    bound = p.attribute(INDEX)
    if isinstance(bound, IntegerAttr):
        p.set(name, AffineMap(0, 0, (Constant(bound.value),)), start)
        return 0
    if not isinstance(bound, AffineMap):
        p.fail("expected valid affine map representation for loop bounds", start)
    if len(bound.results) > 1 and not has_keyword:
        p.fail(f"{side} loop bound affine map with multiple results requires '{keyword}' prefix", start)
    p.set(name, bound)
    return _read_inputs(p, "{kind} operand count and affine map {kind} count must match", bound)


@dialect.syntax("affine.for")
def read_for(p: OpParser) -> None:
    counter = read_counter(p)
    p.expect("=")
    lower = _read_bound(p, "lower", "max")
    p.expect("to")
    upper = _read_bound(p, "upper", "min")
    step = IntegerAttr(1, INDEX)
    if p.accept("step"):
        start = p.position
        step = p.attribute_of_kind(IntegerAttr, INDEX)
        if step.value < 0 or (not step.value and p.since(TRUNK)):
            message = "expected step to be representable as a positive signed integer"
            raise ParseError(message, start, p.end).final()
    p.set("step", step)
    mismatch = "mismatch between the number of loop-carried values and results"
    carried, inits, types = read_carried_values(p, "iter_args", mismatch)
    p.add_operands(inits, types)
    p.add_results(*types)
    p.set_segments((lower, upper, len(inits)))
    read_loop_body(p, [counter, *carried])


@dialect.syntax("affine.if")
def read_if(p: OpParser) -> None:
    condition = p.attribute_of_kind(IntegerSet)
    p.set("condition", condition)
    _read_inputs(p, "{kind} operand count and integer set {kind} count must match", condition)
    read_branches(p)


def _substitute(expr: AffineExpr, inputs: dict[AffineExpr, AffineExpr]) -> AffineExpr:
    if isinstance(expr, Binary):
        return combine(expr.operator, _substitute(expr.left, inputs), _substitute(expr.right, inputs))
    return inputs.get(expr, expr)


def _read_parallel_bounds(p: OpParser, side: str, keyword: str) -> None:
    """`(keyword(expression, ...), expression, ...)`, as one map with the sizes of its groups of results."""
    start = p.position

    def group() -> MapOfValues:
        return _read_map(p, "(" if p.accept(keyword) else None)

    groups = p.enclosed("(", group)
    dims: dict[str, tuple[AffineExpr, Use]] = {}
    symbols: dict[str, tuple[AffineExpr, Use]] = {}
    results: list[AffineExpr] = []
    for found in groups:
        inputs: dict[AffineExpr, AffineExpr] = {}
        for kind, names, merged in ((Dim, found.dims, dims), (Symbol, found.symbols, symbols)):
            for position, use in enumerate(_uses(names)):
                inputs[kind(position)] = merged.setdefault(use.name, (kind(len(merged)), use))[0]
        results += [_substitute(result, inputs) for result in found.map.results]
    p.add_operands([use for _, use in (*dims.values(), *symbols.values())], INDEX)
    p.set(f"{side}BoundsMap", AffineMap(len(dims), len(symbols), tuple(results)), start)
    sizes = tuple(len(found.map.results) for found in groups)
    kept = sizes[:1] if len(set(sizes)) == 1 else sizes
    p.set(f"{side}BoundsGroups", DenseElementsAttr(TensorType((len(sizes),), I32), kept), start)


def _read_steps(p: OpParser) -> list[int]:
    start = p.position
    results = _read_map(p, "(").map.results
    steps = [result.value for result in results if isinstance(result, Constant)]
    if len(steps) != len(results):
        p.fail("steps must be constant integers", start)
    return steps


def _read_reduction(p: OpParser) -> IntegerAttr:
    kinds, start = p.catalog.enum("arith", "AtomicRMWKind"), p.position
    if kinds is None:
        raise Unreadable
    name = p.attribute_of_kind(StringAttr, NONE).value
    if name not in kinds.cases:
        p.fail(f"invalid reduction value: {quoted(name)}", start, meant=nearest(name, kinds.cases))
    return IntegerAttr(kinds.cases[name])


@dialect.syntax("affine.parallel")
def read_parallel(p: OpParser) -> None:
    counters = p.enclosed("(", lambda: read_counter(p))
    p.expect("=")
    _read_parallel_bounds(p, "lower", "max")
    p.expect("to")
    _read_parallel_bounds(p, "upper", "min")
    start = p.position
    steps = _read_steps(p) if p.accept("step") else [1] * len(counters)
    p.set("steps", ArrayAttr(tuple(map(IntegerAttr, steps))), start)
    start, reductions = p.position, []
    if p.accept("reduce"):
        p.expect("(")
        reductions = p.separated(lambda: _read_reduction(p))
        p.expect(")")
    p.set("reductions", ArrayAttr(tuple(reductions)), start)
    p.add_results(*p.optional_arrow_types())
    read_loop_body(p, counters)


def _read_access(p: OpParser, is_vector: bool) -> tuple[list[Use], list[Type], Type]:
    """`%memref[subscripts] : type`: the operands, their types, and the type of what is loaded or stored."""
    uses = [p.operand(), *_read_subscripts(p)]
    p.attr_dict()
    p.expect(":")
    memref = read_ranked_memref(p)
    value = memref.element
    if is_vector:
        p.expect(",")
        value = p.type_of_kind(VectorType)
    return uses, [memref, *[INDEX] * (len(uses) - 1)], value


@dialect.syntax("affine.load", "affine.vector_load")
def read_load(p: OpParser) -> None:
    uses, types, value = _read_access(p, p.name == "affine.vector_load")
    p.add_operands(uses, types)
    p.add_results(value)


@dialect.syntax("affine.store", "affine.vector_store")
def read_store(p: OpParser) -> None:
    stored = p.operand()
    p.expect(",")
    uses, types, value = _read_access(p, p.name == "affine.vector_store")
    p.add_operands([stored, *uses], [value, *types])


@dialect.syntax("affine.prefetch")
def read_prefetch(p: OpParser) -> None:
    memref, subscripts = p.operand(), _read_subscripts(p)
    read_prefetch_hints(p)
    p.attr_dict()
    p.expect(":")
    p.add_operand(memref, read_ranked_memref(p))
    p.add_operands(subscripts, INDEX)


def _read_buffer(p: OpParser, attribute: str) -> tuple[Use, list[Use]]:
    found = p.operand(), _read_subscripts(p, attribute)
    p.expect(",")
    return found


@dialect.syntax("affine.dma_start")
def read_dma_start(p: OpParser) -> None:
    buffers = [_read_buffer(p, name) for name in ("src_map", "dst_map", "tag_map")]
    start = p.position
    sizes = [p.operand(), *(p.operands() if p.accept(",") else ())]
    if len(sizes) not in (1, 3):
        p.fail("expected two stride related operands", start)
    types = read_transfer_types(p, "expected three types")
    for (memref, subscripts), type in zip(buffers, types, strict=True):
        p.add_operand(memref, type)
        p.add_operands(subscripts, INDEX)
    p.add_operands(sizes, INDEX)


@dialect.syntax("affine.dma_wait")
def read_dma_wait(p: OpParser) -> None:
    tag, subscripts = _read_buffer(p, "tag_map")
    size = p.operand()
    p.expect(":")
    start = p.position
    type = p.read_type()
    if not isinstance(type, MemRefType | ForeignType):
        p.fail("expected tag to be of memref type", start)
    p.add_operand(tag, type)
    p.add_operands([*subscripts, size], INDEX)


dialect.carries_over("affine.dma_start", "affine.dma_wait", since=TRUNK)
