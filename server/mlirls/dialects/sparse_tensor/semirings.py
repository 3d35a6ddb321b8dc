"""The ops whose regions say what to compute for each stored element."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.shared.functions import differ, first_difference
from mlirls.dialects.sparse_tensor import dialect
from mlirls.ir.problems import Code, Problem, Undecided
from mlirls.ir.types import I1, Type
from mlirls.verify.view import Op, Region


def _check_region(op: Op, region: Region, name: str, inputs: Sequence[Type], output: Type) -> Iterator[Problem]:
    if not (entry := region.entry):
        return
    if len(entry.argument_types) != len(inputs):
        yield op.error(f"{name} region must have exactly {len(inputs)} arguments", plain=True)
    if (at := first_difference(entry.argument_types, inputs)) is not None:
        yield op.error(f"{name} region argument {at + 1} type mismatch", code=Code.TYPE_MISMATCH, plain=True)
    if not (last := entry.last):
        raise Undecided
    if not last.is_a("sparse_tensor.yield"):
        yield op.error(f"{name} region must end with sparse_tensor.yield", plain=True)
    if len(last.operand_types) != 1 or differ(last.operand_types[0], output):
        note = (f"this must yield one '{output}'", last)
        yield op.error(f"{name} region yield type mismatch", code=Code.TYPE_MISMATCH, plain=True, note=note)


@dialect.rule("sparse_tensor.binary")
def each_case_gives_the_output(op: Op) -> Iterator[Problem]:
    """The overlap region takes both operands and each side's region its own, and all yield the output's type.

    A side that is `identity` already has that type.
    """
    overlap, *sides = op.regions
    yield from _check_region(op, overlap, "overlap", op.operand_types, op.result_type)
    for side, ordinal, region, type in zip(
        ("left", "right"), ("first", "second"), sides, op.operand_types, strict=True
    ):
        yield from _check_region(op, region, side, [type], op.result_type)
        if not region.entry and op.flag(f"{side}_identity") and type is not op.result_type:
            message = f"{side}=identity requires {ordinal} argument to have the same type as the output"
            yield op.error(message, code=Code.TYPE_MISMATCH, plain=True)


@dialect.rule("sparse_tensor.unary")
def absent_value_is_invariant(op: Op) -> Iterator[Problem]:
    """The present region takes the operand and the absent region nothing, and both yield the output's type.

    The absent value is a constant, or comes from outside the enclosing block.
    """
    present, absent = op.regions
    yield from _check_region(op, present, "present", op.operand_types, op.result_type)
    yield from _check_region(op, absent, "absent", [], op.result_type)
    if absent.entry and (last := absent.entry.last):
        value = last.operands[0]
        if value.owner is None and value.block == op.block:
            yield op.error("absent region cannot yield linalg argument", plain=True)
        if value.owner and not value.owner.is_a("arith.constant") and value.block in (op.block, absent.entry):
            yield op.error("absent region cannot yield locally computed value", plain=True)


@dialect.rule("sparse_tensor.reduce")
def reduction_combines_two_values(op: Op) -> Iterator[Problem]:
    """The region takes two values of the operands' type, and yields one."""
    return _check_region(op, op.regions[0], "reduce", [op.type("x")] * 2, op.type("x"))


@dialect.rule("sparse_tensor.select")
def selection_tests_one_value(op: Op) -> Iterator[Problem]:
    """The region takes one value of the operand's type, and yields an `i1`."""
    return _check_region(op, op.regions[0], "select", op.operand_types, I1)
