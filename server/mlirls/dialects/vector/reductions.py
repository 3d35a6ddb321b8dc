"""Contractions, outer products, reductions and scans."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.fixes import (
    dimensions_between,
    integers_as,
    keyword_as,
    results_as,
)
from mlirls.dialects.shared.iterators import iterator_types, stated_maps
from mlirls.dialects.shared.shapes import as_kind
from mlirls.dialects.vector import dialect
from mlirls.dialects.vector.dims import Extent, extents, source_and_result, vector_or_scalar
from mlirls.ir.affine import AffineExpr, AffineMap, Dim
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import INDEX, FloatType, IntegerType, Type, VectorType, element_or_self
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_RESULT = Part("result_type", 0)
_MAPS = "indexing_maps"
_FOR_FLOATS = {"minsi": "minimumf", "minui": "minimumf", "maxsi": "maximumf", "maxui": "maximumf"}


def _can_combine(op: Op, type: Type) -> bool:
    kind = op.enum("kind") or "add"
    is_float, is_integer = isinstance(type, FloatType), isinstance(type, IntegerType) or type is INDEX
    return is_float or is_integer if kind in ("add", "mul") else is_float if kind.endswith("f") else is_integer


def _suiting_kind(op: Op) -> Fix | None:
    """For an op that writes `<kind>` first. From floats to integers, the sign would be a guess."""
    kind = _FOR_FLOATS.get(op.enum("kind") or "")
    return (
        keyword_as(op, "kind", f"<{kind}>") if kind and isinstance(element_or_self(op.result_type), FloatType) else None
    )


def loop_extents(op: Op) -> dict[AffineExpr, Extent]:
    """Of a contraction, by dimension. The right operand has the last word."""
    lhs, rhs = (
        dict(zip(indexing.results, extents(type), strict=False))
        for indexing, type in zip(stated_maps(op)[:2], op.operand_types, strict=False)
    )
    return lhs | rhs


@dialect.rule("vector.contract")
def a_map_for_each_operand(op: Op) -> Iterator[Problem]:
    """A contraction has three maps, each of which picks a distinct loop for every dimension of its operand. Its
    integers are signless.
    """
    element, maps, loops = element_or_self(op.type("lhs")), op.array(_MAPS), len(op.array("iterator_types"))
    if isinstance(element, IntegerType) and element.sign:
        yield op.error("only supports signless integer types", "lhs")
    if len(maps) != 3:
        yield op.error("expected an indexing map for each vector operand", _MAPS)
    for at, (indexing, type) in enumerate(zip(maps, op.operand_types, strict=True)):
        if not isinstance(indexing, AffineMap):
            yield op.error(f"expected indexing map {at} to be an affine map", _MAPS)
        elif indexing.symbols:
            yield op.error(f"expected indexing map {at} to have no symbols", _MAPS)
        elif indexing.dims != loops:
            yield op.error(f"expected indexing map {at} to have {loops} number of inputs", _MAPS)
        elif len(indexing.results) != (rank := len(extents(type))):
            yield op.error(f"expected indexing map {at} to have {rank} number of outputs", _MAPS)
        elif not indexing.is_projected_permutation():
            yield op.error(f"expected indexing map {at} to be a projected permutation of its inputs", _MAPS)


@dialect.rule("vector.contract")
def operands_agree_on_each_loop(op: Op) -> Iterator[Problem]:
    """A contraction reduces at least one loop that both factors share, and each loop has one size in all operands. The
    accumulator and the result have the remaining loops, and elements that `kind` can combine.
    """
    maps, kinds, result = stated_maps(op), iterator_types(op), op.result_type
    lhs, rhs = (
        dict(zip(maps[at].results, as_kind(op.operand_types[at], VectorType).shape, strict=True)) for at in (0, 1)
    )
    shared: dict[AffineExpr, str] = {
        Dim(at): kind for at, kind in enumerate(kinds) if Dim(at) in lhs and Dim(at) in rhs
    }
    for at, kind in enumerate(kinds):
        if kind == "reduction" and Dim(at) not in shared and op.since(TRUNK):
            yield op.error(f"reduction dim at index {at} must appear in both LHS and RHS", _MAPS)
    if "reduction" not in shared.values():
        yield op.error("expected at least one contracting dimension pair", "iterator_types")
    for wanted, role in (("reduction", "contracting"), ("parallel", "batch")):
        if any(kind == wanted and lhs[dim] != rhs[dim] for dim, kind in shared.items()):
            yield op.error(f"invalid {role} dimension map", "rhs")
    loops = rhs | lhs
    leaves_dims = any(shared.get(dim) != "reduction" for dim in loops)
    if op.type("acc") is not result and op.since(TRUNK):
        yield op.error("expected same accumulator and result type", _RESULT)
    if not leaves_dims and extents(result) and op.since(TRUNK):
        yield op.error("expected scalar or 0-D vector result when there are no batch or free dimensions", _RESULT)
    if any(isinstance(type, VectorType) != leaves_dims for type in (op.type("acc"), result)):
        is_rank_zero = not leaves_dims and not extents(result) and op.type("acc") is result
        if not is_rank_zero or op.until(BASE):
            yield op.error("invalid accumulator/result vector shape", _RESULT)
    if isinstance(result, VectorType) and leaves_dims:
        if len(loops) != len(kinds):
            yield op.error("expected all dimensions to be either a LHS or a RHS dimension", _MAPS)
        shape = tuple(loops[dim] for dim in maps[2].results)
        expected = VectorType(shape, result.element, result.scalable if len(shape) == result.rank else ())
        if expected is not result or expected is not op.type("acc"):
            yield op.error(
                f"invalid accumulator/result vector shape, expected: '{expected}'",
                _RESULT,
                fix=results_as(op, expected) if expected is op.type("acc") else None,
            )
    if not _can_combine(op, result.element if isinstance(result, VectorType) else result):
        yield op.error("unsupported contraction type", "kind")
    if len(loops) != len(kinds):
        joined = AffineMap(len(kinds), 0, tuple(dim for indexing in maps for dim in indexing.results))
        yield op.error(f"invalid indexing maps are non-invertible: ({joined.body})", _MAPS)


@dialect.rule("vector.outerproduct")
def result_has_a_dimension_of_each_factor(op: Op) -> Iterator[Problem]:
    """The factors are 1-D vectors, or the second is a scalar, and the result and the accumulator have a dimension for
    each vector. `kind` suits the elements, and the first factor is scalable only if the second is.
    """
    (lhs, result), rhs = source_and_result(op), op.type("rhs")
    factors = [lhs, rhs] if isinstance(rhs, VectorType) else [lhs]
    for number, factor in enumerate(factors, 1):
        if factor.rank != 1:
            yield op.error(f"expected 1-d vector for operand #{number}", Part("operand", number - 1))
    product = vector_or_scalar([dim for factor in factors for dim in extents(factor)], result.element)
    if result.rank != len(factors):
        yield op.error(f"expected {len(factors)}-d vector result", _RESULT, fix=results_as(op, product))
    for number, (factor, size) in enumerate(zip(factors, result.shape, strict=True), 1):
        if factor.shape != (size,):
            yield op.error(
                f"expected #{number} operand dim to match result dim #{number}", _RESULT, fix=results_as(op, product)
            )
    if lhs.is_scalable and not factors[-1].is_scalable:
        yield op.error("expected either both or only #2 operand dim to be scalable", "lhs")
    if op.optional_type("acc") not in (None, result):
        yield op.error("expected operand #3 of same type as result type", "acc")
    if not _can_combine(op, result.element):
        yield op.error("unsupported outerproduct type", "kind")


@dialect.rule("vector.reduction")
def reduces_one_dimension(op: Op) -> Iterator[Problem]:
    """The vector has at most one dimension, and the kind of reduction suits its elements."""
    if (rank := len(extents(op.type("vector")))) > 1:
        yield op.error(f"unsupported reduction rank: {rank}", "vector")
    if not _can_combine(op, op.result_type):
        yield op.error(
            f"unsupported reduction type ''{op.result_type}'' for kind '{op.enum('kind')}'",
            "kind",
            fix=_suiting_kind(op),
        )


@dialect.rule("vector.multi_reduction", since=TRUNK)
def reduces_distinct_dimensions(op: Op) -> Iterator[Problem]:
    """Each reduced dimension is one of the source's, and is named once."""
    rank, reduced = len(extents(op.type("source"))), op.integers("reduction_dims")
    for at, dim in enumerate(reduced):
        if not 0 <= dim < rank:
            yield op.error(f"reduction dimension out of range: {dim}", "reduction_dims")
        if dim in reduced[:at]:
            yield op.error(
                f"duplicate reduction dimension: {dim}",
                "reduction_dims",
                fix=integers_as(op, "reduction_dims", dict.fromkeys(reduced)),
            )


dialect.carries_over("vector.multi_reduction", until=19)


@dialect.rule("vector.multi_reduction")
def result_has_the_other_dimensions(op: Op) -> Iterator[Problem]:
    """The result has the dimensions that are not reduced, or is a scalar if all are."""
    source, reduced = op.type("source"), op.integers("reduction_dims")
    kept = [extent for dim, extent in enumerate(extents(source)) if dim not in reduced]
    if vector_or_scalar(kept, element_or_self(source)) is not op.result_type:
        # The result's type is also the accumulator's, so it is the list that can be mended here.
        sizes, left = (tuple(dim.size for dim in extents(type)) for type in (source, op.result_type))
        message = f"destination type '{op.result_type}' is incompatible with source type '{source}'"
        yield op.error(message, _RESULT, fix=dimensions_between(op, sizes, left, "reduction_dims"))


@dialect.rule("vector.scan")
def initial_value_lacks_the_scanned_dimension(op: Op) -> Iterator[Problem]:
    """The scanned dimension is one of the source's, the initial value has all the others, and the kind suits the
    elements.
    """
    source, initial = as_kind(op.type("source"), VectorType), as_kind(op.type("initial_value"), VectorType)
    axis = op.integer("reduction_dim")
    if axis >= source.rank:
        yield op.error(f"reduction dimension {axis} has to be less than {source.rank}", "reduction_dim")
    if initial.rank != source.rank - 1:
        yield op.error(f"initial value rank {initial.rank} has to be equal to {source.rank - 1}", "initial_value")
    if initial.shape != tuple(size for dim, size in enumerate(source.shape) if dim != axis):
        axes = [at for at in range(source.rank) if source.shape[:at] + source.shape[at + 1 :] == initial.shape]
        fix = Fix.replace(Part("attribute", "reduction_dim"), str(axes[0])) if len(axes) == 1 else None
        yield op.error("incompatible input/initial value shapes", "initial_value", fix=fix)
    if not _can_combine(op, source.element):
        yield op.error(
            f"unsupported reduction type '{source.element}' for kind '{op.enum('kind')}'", "kind", fix=_suiting_kind(op)
        )
