"""The rules of the affine ops that compute indices."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.affine import dialect
from mlirls.dialects.affine.identifiers import Scope
from mlirls.dialects.shared.fixes import (
    results_as,
)
from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import DYNAMIC
from mlirls.ir.problems import Problem
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op


@dialect.rule("affine.apply", "affine.min", "affine.max")
def each_input_has_an_operand(op: Op) -> Iterator[Problem]:
    """There is an operand for each dimension and symbol of the map. The map has one result for `affine.apply`, and at
    least one for `min` and `max`.
    """
    map = op.require("map", AffineMap)
    if len(op.operand_types) != map.inputs:
        yield op.error("operand count and affine map dimension and symbol count must match", "map")
    if op.name == "affine.apply" and len(map.results) != 1:
        yield op.error("mapping must produce one value", "map")
    if not map.results and op.since(20):
        yield op.error("affine map expect at least one result", "map")


@dialect.rule("affine.apply", since=21)
def no_dimension_is_passed_as_a_symbol(op: Op) -> Iterator[Problem]:
    """A value that varies with an affine loop's counter is passed as a dimension, in `( )`, and not as a symbol, in `[
    ]`.
    """
    # Values that are neither are allowed, as the result need not be used in affine ops.
    for value in op.operands[op.require("map", AffineMap).dims :]:
        scope = Scope(op)
        if not scope.is_symbol(value) and scope.is_dimension(value):
            yield op.error("dimensional operand cannot be used as a symbol", value, plain=True)


@dialect.rule("affine.delinearize_index", "affine.linearize_index", since=TRUNK)
def indices_are_of_one_type(op: Op) -> Iterator[Problem]:
    """The linear index and its parts are all scalars, or all vectors of one shape."""
    if any(type is not op.type("linear_index") for type in op.types("multi_index")):
        is_split = op.name == "affine.delinearize_index"
        fault = "linear_index type must match result types" if is_split else "multi_index types must match result type"
        fix = results_as(op, *[op.operand_types[0]] * len(op.result_types)) if is_split else None
        yield op.error(f"failed to verify that {fault}", "linear_index", fix=fix)


@dialect.rule("affine.delinearize_index", until=19)
def an_index_for_each_basis_element(op: Op) -> Iterator[Problem]:
    """The index is split into as many parts as the basis has elements, and there is at least one."""
    if not op.has("basis"):
        yield op.error("basis should not be empty")
    if len(op.result_types) != len(op.types("basis")):
        yield op.error("should return an index for each basis element", "basis")


@dialect.rule("affine.delinearize_index", "affine.linearize_index", since=20)
def basis_fits_the_indices(op: Op) -> Iterator[Problem]:
    """The basis has a size for each index, though the first may be left out, and an operand for each dynamic size. To
    split an index, the sizes must be positive.
    """
    basis, is_split = op.integers("static_basis"), op.name == "affine.delinearize_index"
    if len(op.types("multi_index")) - len(basis) not in (0, 1):
        yield op.error(
            "should return an index for each basis element and up to one extra index"
            if is_split
            else "should be passed a basis element for each index except possibly the first",
            "static_basis",
        )
    if basis.count(DYNAMIC) != len(op.types("dynamic_basis")):
        yield op.error(
            "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry) "
            "-- this can only happen due to an incorrect fold/rewrite",
            "static_basis",
        )
    if is_split and any(DYNAMIC < size <= 0 for size in basis):
        yield op.error("no basis element may be statically non-positive", "static_basis")
