"""`CastOpInterface`: each cast says which pairs of types it can convert."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from mlirls.dialects.shared import dialect
from mlirls.dialects.shared.fixes import (
    result_element_as,
)
from mlirls.dialects.shared.shapes import bit_width
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import INDEX, IntegerType, Type, element_or_self
from mlirls.verify.declared.failure import cast_incompatible
from mlirls.verify.view import Op


@dialect.trait_rule("CastOpInterface")
def cast_has_a_result(op: Op) -> Iterator[Problem]:
    """A cast has at least one result."""
    if not op.result_types:
        yield op.error("expected at least one result for cast operation")


def incompatible_cast(op: Op, reason: str = "", fix: Fix | None = None) -> Problem:
    """The error for a cast to one result."""
    message = cast_incompatible(op.as_written)
    return op.error(f"{message}: {reason}" if reason else message, Part("result_type", 0), fix=fix)


def crosses_index(source: Type, target: Type) -> bool:
    return (element_or_self(source) is INDEX) != (element_or_self(target) is INDEX)


def check_cast(
    op: Op,
    is_compatible: Callable[[Type, Type], bool],
    reason: str = "",
    mend: Callable[[Op], Fix | None] = lambda _: None,
) -> Iterator[Problem]:
    if not is_compatible(op.operand_types[0], op.result_type):
        yield incompatible_cast(op, reason, mend(op))


def keeping_the_element(op: Op) -> Fix | None:
    return result_element_as(op, element_or_self(op.operand_types[0]))


def keeping_the_width(op: Op) -> Fix | None:
    """Only integers come in every width."""
    width, element = bit_width(element_or_self(op.operand_types[0])), element_or_self(op.result_type)
    return (
        result_element_as(op, IntegerType(width, element.sign)) if width and isinstance(element, IntegerType) else None
    )
