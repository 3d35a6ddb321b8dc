"""`CastOpInterface`: each cast says which pairs of types it can convert."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from mlirls.dialects.shared import dialect
from mlirls.ir.problems import Part, Problem
from mlirls.ir.types import INDEX, Type, element_or_self
from mlirls.verify.declared.failure import cast_incompatible
from mlirls.verify.view import Op


@dialect.trait_rule("CastOpInterface")
def cast_has_a_result(op: Op) -> Iterator[Problem]:
    """A cast has at least one result."""
    if not op.result_types:
        yield op.error("expected at least one result for cast operation")


def incompatible_cast(op: Op, reason: str = "") -> Problem:
    """The error for a cast to one result."""
    message = cast_incompatible(op.as_written)
    return op.error(f"{message}: {reason}" if reason else message, Part("result_type", 0))


def crosses_index(source: Type, target: Type) -> bool:
    return (element_or_self(source) is INDEX) != (element_or_self(target) is INDEX)


def check_cast(op: Op, is_compatible: Callable[[Type, Type], bool], reason: str = "") -> Iterator[Problem]:
    if not is_compatible(op.operand_types[0], op.result_type):
        yield incompatible_cast(op, reason)
