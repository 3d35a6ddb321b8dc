"""Branches and switches."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.llvm import dialect
from mlirls.dialects.shared.branches import (
    case_fields,
    check_successors,
    nested_positions,
    read_case,
    read_destination,
)
from mlirls.ir.attributes import DenseElementsAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import Type
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op


@dialect.directive("SwitchOpCases")
def read_cases(p: OpParser, flag: Type) -> tuple[object, ...]:
    return case_fields(flag, p.enclosed("[", lambda: read_case(p)))


@dialect.directive("IndirectBrOpSucessors")
def read_destinations(p: OpParser, address: Type) -> tuple[list[str], list[list[Use]], list[list[Type]]]:
    found = p.enclosed("[", lambda: read_destination(p))
    return [each.block for each in found], [each.uses for each in found], [each.types for each in found]


@dialect.rule("llvm.br")
def operands_fit_the_block(op: Op) -> Iterator[Problem]:
    """The destination gets an operand for each of its arguments, of the same type."""
    return check_successors(op, "destOperands")


@dialect.rule("llvm.cond_br")
def operands_fit_both_blocks(op: Op) -> Iterator[Problem]:
    """Each of the two destinations gets an operand for each of its arguments, of the same type."""
    return check_successors(op, "trueDestOperands", "falseDestOperands")


def _check_lists(op: Op, group: str, sizes: str, *before: str) -> Iterator[Problem]:
    lists, count = nested_positions(op, group, sizes), op.successor_count - len(before)
    if len(lists) < count:
        yield op.error(f"'{sizes}' has {len(lists)} sizes, but there are {count} destinations", sizes)
    yield from check_successors(op, *before, *lists)


@dialect.rule("llvm.indirectbr")
def operands_fit_each_block(op: Op) -> Iterator[Problem]:
    """Each destination of an indirect branch gets an operand for each of its arguments, of the same type."""
    return _check_lists(op, "succOperands", "indbr_operand_segments")


@dialect.rule("llvm.switch")
def each_case_has_a_value_and_a_block(op: Op) -> Iterator[Problem]:
    """Each case of a switch has a value of the condition's type, and each destination gets operands that fit its
    arguments.
    """
    values = op.get("case_values", DenseElementsAttr)
    if (values.type.element_count if values else 0) != op.successor_count - 1:
        yield op.error("expects number of case values to match number of case destinations", "case_values")
    if values and values.type.element is not op.type("value"):
        yield op.error("expects case value type to match condition value type", "case_values", plain=True)
    yield from _check_lists(op, "caseOperands", "case_operand_segments", "defaultOperands")
