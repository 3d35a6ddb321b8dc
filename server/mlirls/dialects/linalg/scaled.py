"""`scaled_contract`, a contraction whose factors each come with a scale."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.linalg import dialect
from mlirls.dialects.linalg.loops import MAPS, indexed_shape, scalar_of
from mlirls.dialects.linalg.named import check_contraction
from mlirls.dialects.shared.iterators import stated_maps
from mlirls.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim
from mlirls.ir.problems import Part, Problem
from mlirls.ir.types import FloatType, IntegerType, ShapedType, Type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_FACTORS = (0, 2)
"""Their positions among the operands. Each is followed by its scale."""
_rule = dialect.rule("linalg.scaled_contract", since=TRUNK)


@_rule
def factors_are_contracted(op: Op) -> Iterator[Problem]:
    """Leaving the scales aside, the operands are those of a contraction."""
    maps, types = stated_maps(op), op.operand_types
    if len(maps) != 5 or len(types) != 5:
        yield op.error("expected 5 indexing maps and operands", MAPS)
    yield from check_contraction(op, maps[::2], types[::2])


def _expression_fault(expr: AffineExpr) -> str | None:
    if not isinstance(expr, Binary):
        return None if isinstance(expr, Dim) else "unsupported scaling variant"
    if expr.operator != "floordiv":
        return "only block scale with floordiv is supported for now"
    if not isinstance(expr.left, Dim):
        return "block scale LHS must be dim"
    if not isinstance(expr.right, Constant):
        return "block scale RHS must be constant"
    return None if expr.right.value > 0 else "block scale factor must be positive"


def _dim_and_block(expr: AffineExpr) -> tuple[AffineExpr, int]:
    return (expr.left, expr.right.value) if isinstance(expr, Binary) and isinstance(expr.right, Constant) else (expr, 1)


def _map_fault(indexing: AffineMap, scale: Type) -> str | None:
    results = indexing.results
    if indexing.symbols:
        return "scale affine_map must not contain symbols"
    if len(results) > indexing.dims:
        return "scale affine_map must not have more results than inputs"
    if fault := next(filter(None, map(_expression_fault, results)), None):
        return fault
    if len({_dim_and_block(expr)[0] for expr in results}) != len(results):
        return "scale affine_map must not have duplicate result dimensions"
    if not isinstance(scale, ShapedType):
        return "scale affine_map specifies shaped access while operand has non-shaped type" if results else None
    if len(results) != (scale.rank or 0):
        return "scale ranks of shaped operand and results of corresponding affine_map differ"
    return None


@_rule
def scales_are_indexed_by_dimensions_or_blocks(op: Op) -> Iterator[Problem]:
    """Each subscript of a scale is a loop's counter, or a counter divided by the size of a block."""
    for at in _FACTORS:
        if fault := _map_fault(stated_maps(op)[at + 1], op.operand_types[at + 1]):
            yield op.error(fault, MAPS, plain=True)


@_rule
def inputs_widen_to_a_float(op: Op) -> Iterator[Problem]:
    """The output holds floats, and no input is wider than they are."""
    *inputs, output = map(scalar_of, op.operand_types)
    if not isinstance(output, FloatType):
        yield op.error("expected output element type to be floating-point", "outputs")
        return
    for at, element in enumerate(inputs):
        if not isinstance(element, IntegerType | FloatType):
            yield op.error("expected input element types to be integer or floating-point", Part("operand", at))
        elif element.width > output.width:
            message = "expected input element type bitwidth to be no greater than output element type bitwidth"
            yield op.error(message, Part("operand", at))


@_rule
def scales_cover_their_factors(op: Op) -> Iterator[Problem]:
    """A scale has an element for each block of its factor."""
    maps, shapes = stated_maps(op), list(map(indexed_shape, op.operand_types))
    for at in _FACTORS:
        factor, scale = maps[at].results, maps[at + 1].results
        if len(scale) > len(factor):
            yield op.error("scale must have at most the same rank as input", MAPS, plain=True)
        sizes = dict(zip(factor, shapes[at], strict=False))
        for number, (expr, found) in enumerate(zip(scale, shapes[at + 1], strict=False)):
            dim, block = _dim_and_block(expr)
            if dim not in factor:
                yield op.error("scale map must contain corresponding input dimensions only", MAPS, plain=True)
            if block > 1 and (size := sizes.get(dim)) is not None and found not in (None, count := -(-size // block)):
                message = f"Invalid scale shape at dim {number}, expected {count} but got {found}"
                yield op.error(message, Part("operand", at + 1), plain=True)
