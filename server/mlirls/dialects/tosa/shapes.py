"""`!tosa.shape`, and the ops that compute with it."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import as_kind
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.tensors import constant_scalar, counted_from_the_end, shape_rank, shape_type, tensor
from mlirls.ir.attributes import ElementsAttr
from mlirls.ir.problems import Part, Problem
from mlirls.ir.types import DialectType, is_dialect_type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op


def _operand_ranks(op: Op) -> list[int]:
    return [as_kind(type, DialectType)["rank"] for type in op.operand_types]


@dialect.type_rule("tosa.shape")
def rank_is_not_negative(type: DialectType) -> str | None:
    """The rank of a `!tosa.shape` is 0 or more."""
    return f"invalid rank (must be >= 0): {type['rank']}" if type["rank"] < 0 else None


@dialect.trait_rule("TosaResolvableShapeOperands")
def shapes_come_from_shape_ops(op: Op) -> Iterator[Problem]:
    """A `!tosa.shape` operand is the result of a shape op such as `tosa.const_shape`, so that it is known at compile
    time.
    """
    for at, type in enumerate(op.operand_types):
        if is_dialect_type(type, "tosa.shape"):
            owner = op.operands[at].owner
            if owner is None or (owner.is_known and not owner.has_trait("TosaShapeOperator")):
                yield op.error("shape operand is not compile time resolvable", Part("operand", at))


@dialect.trait_rule("TosaShapeOperatorWithSameRanks")
def shapes_have_one_rank(op: Op) -> Iterator[Problem]:
    """The operands and the result are shapes of one rank."""
    ranks = set(_operand_ranks(op))
    if len(ranks) > 1:
        yield op.error("operands don't have matching ranks", Part("operand_type", 1))
    if shape_rank(op, "output") not in ranks:
        yield op.error(
            "result shape has different rank than operands", "output", fix=with_type(op, op.operand_types[0])
        )


@dialect.rule("tosa.const_shape")
def values_fill_the_shape(op: Op) -> Iterator[Problem]:
    """The values are a flat list, as long as the rank of the resulting shape."""
    values, rank = op.require("values", ElementsAttr).type, shape_rank(op, "output")
    if values.rank != 1:
        yield op.error("expect elements in attribute values with rank 1", "values")
    if values.element_count not in (rank, rank or 1):
        message = f"expect number of elements in attribute values ({values.element_count}) to be equal to the rank"
        yield op.error(
            f"{message} ({rank}) for the result shape type",
            "values",
            fix=with_type(op, shape_type(values.element_count or 0)),
        )


@dialect.rule("tosa.dim")
def dimension_exists(op: Op) -> Iterator[Problem]:
    """The axis is one of the input's, and the result is a `!tosa.shape<1>`."""
    if shape_rank(op, "output") != 1:
        yield op.error(
            f"expect output shape type to contain one element, got '{op.result_type}'",
            "output",
            fix=with_type(op, shape_type(1)),
        )
    rank, axis = tensor(op, "input1").rank, op.integer("axis")
    if rank is not None and not 0 <= axis < rank:
        yield op.error(
            f"expect axis to be in the range [0, {rank}), got {axis}", "axis", fix=counted_from_the_end(op, "input1")
        )


@dialect.rule("tosa.concat_shape")
def ranks_add_up(op: Op) -> Iterator[Problem]:
    """The rank of the resulting shape is the sum of the ranks of its parts."""
    if not op.operand_types and op.since(TRUNK):
        yield op.error("requires at least one input shape")
    if 0 in _operand_ranks(op) and op.since(TRUNK):
        yield op.error("requires all inputs shapes have a rank greater than 0", "input")
    if (total := sum(_operand_ranks(op))) != (rank := shape_rank(op, "output")):
        message = f"requires output shape rank to be equal to the sum of the input shape ranks ({total}), got {rank}"
        yield op.error(message, "output", fix=with_type(op, shape_type(total)))


@dialect.rule("tosa.slice_shape")
def slice_is_within_the_shape(op: Op) -> Iterator[Problem]:
    """The slice is not empty and lies within the input shape, and its size is the result's rank."""
    start, size = constant_scalar(op, "start"), constant_scalar(op, "size")
    if start is not None and start < 0:
        yield op.error(f"expected non-negative start index, got {start}", "start")
    if size is None:
        return
    if size <= 0:
        yield op.error(f"expected positive size, got {size}", "size")
    if (rank := shape_rank(op, "output")) != size:
        yield op.error(
            f"expected output type size to be equal to size attribute, got {rank} vs {size}",
            "output",
            fix=with_type(op, shape_type(int(size))),
        )
    if start is not None and start + size > (rank := shape_rank(op, "input")):
        message = f"expected start + size to be less than or equal to input shape rank ({rank}), got {start + size}"
        yield op.error(message, "size")
