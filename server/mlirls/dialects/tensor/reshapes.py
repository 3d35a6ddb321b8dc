"""Casts and reshapes."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.casts import check_cast, keeping_the_element, keeping_the_width
from mlirls.dialects.shared.fixes import (
    result_shape_as,
)
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.reshapes import (
    check_output_shape,
    check_shape_operand,
    check_stated_sizes,
    no_group_is_empty,
    reassociation_of,
)
from mlirls.dialects.shared.shapes import (
    as_kind,
    bit_width,
    product,
    shape_of,
    types_have_compatible_shapes,
)
from mlirls.dialects.tensor import dialect
from mlirls.ir.problems import Problem
from mlirls.ir.types import TensorType, Type, element_or_self
from mlirls.ir.versions import TRUNK
from mlirls.syntax.numbers import INT64_MAX
from mlirls.verify.view import Op

_UNSIGNED = 1 << 32


def _same_elements(source: Type, target: Type) -> bool:
    return element_or_self(source) is element_or_self(target) and types_have_compatible_shapes(source, target)


def _same_widths(source: Type, target: Type) -> bool:
    widths = {bit_width(element_or_self(type)) for type in (source, target)}
    return len(widths) == 1 and types_have_compatible_shapes(source, target)


@dialect.rule("tensor.cast")
def cast_only_hides_or_states_sizes(op: Op) -> Iterator[Problem]:
    """A cast keeps the element type, and each size is the same on both sides or unknown on one."""
    return check_cast(op, _same_elements, mend=keeping_the_element)


@dialect.rule("tensor.bitcast")
def bitcast_keeps_the_width(op: Op) -> Iterator[Problem]:
    """A bitcast keeps the elements' width, and each size is the same on both sides or unknown on one."""
    return check_cast(op, _same_widths, mend=keeping_the_width)


@dialect.rule("tensor.reshape")
def reshape_keeps_the_elements(op: Op) -> Iterator[Problem]:
    """A reshape keeps the type and the number of elements, and its shape operand has an item for each dimension of the
    result.
    """
    source, result = as_kind(op.type("source"), TensorType), as_kind(op.result_type, TensorType)
    if source.element is not result.element:
        yield op.error(
            "element types of source and destination tensor types should be the same",
            "result",
            fix=keeping_the_element(op),
        )
    counts = source.element_count, result.element_count
    if None not in counts and counts[0] != counts[1]:
        yield op.error("source and destination tensor should have the same number of elements", "result")
    yield from check_shape_operand(op, result.shape)


@dialect.rule("tensor.expand_shape", "tensor.collapse_shape")
def both_sides_are_ranked(op: Op) -> Iterator[Problem]:
    """Only a ranked tensor is expanded or collapsed, and the result is ranked too."""
    for group in ("src", "result"):
        if as_kind(op.type(group), TensorType).shape is None:
            yield op.error(f"expected a ranked tensor, but got '{op.type(group)}'", op.type_part(group))


dialect.rule("tensor.collapse_shape", since=22)(no_group_is_empty)
dialect.rule("tensor.expand_shape", since=TRUNK)(no_group_is_empty)


@dialect.rule("tensor.expand_shape", foreign=True)
def output_shape_is_complete(op: Op) -> Iterator[Problem]:
    """`output_shape` has a size for each dimension of the result, and an operand for each dynamic one."""
    yield from check_output_shape(op, len(shape_of(op.result_type)))


@dialect.rule("tensor.expand_shape", foreign=True, since=TRUNK)
def output_shape_is_that_of_the_result(op: Op) -> Iterator[Problem]:
    """`output_shape` has a value for each dynamic size of the result, and a number for each static one."""
    yield from check_stated_sizes(op, shape_of(op.result_type))


@dialect.rule("tensor.expand_shape", "tensor.collapse_shape", foreign=True)
def groups_multiply_to_the_collapsed_sizes(op: Op) -> Iterator[Problem]:
    """The groups list the expanded dimensions in order, one group for each collapsed dimension, whose size is the
    product of the group's. The element type stays the same.
    """
    wide, narrow = ("result", "src") if op.name == "tensor.expand_shape" else ("src", "result")
    expanded, collapsed = as_kind(op.type(wide), TensorType), as_kind(op.type(narrow), TensorType)
    shape, sizes, groups = shape_of(expanded), shape_of(collapsed), reassociation_of(op)
    if len(shape) < len(sizes):
        message = f"expected the expanded type, '{expanded}' to have a higher (or same) rank than the collapsed type"
        yield op.error(f"{message}, '{collapsed}'.", "result")
    if len(sizes) != len(groups):
        message = f"expected collapsed rank ({len(sizes)}) to equal the number of reassociation maps ({len(groups)})."
        yield op.error(message, "reassociation")
    covered = (max((dim % _UNSIGNED for group in groups for dim in group), default=0) + 1) % _UNSIGNED
    if groups and covered != len(shape):
        message = f"expected reassociation map #0 to have size equal to the expanded rank ({len(shape)})"
        yield op.error(f"{message}, but it is  {covered}.", "reassociation")
    following = 0
    for at, group in enumerate(groups):
        if group != tuple(range(following, following + len(group))):
            yield op.error(f"expected reassociation map #{at} to be valid and contiguous.", "reassociation")
        following += len(group)
    for dim, (size, group) in enumerate(zip(sizes, groups, strict=True)):
        if size != (total := product(shape[each] for each in group)):
            reason = "since one or more of the corresponding dimensions in the expanded type is dynamic"
            expected = f"dynamic {reason}" if total is None else f"static value of {total}"
            merged = tuple(product(shape[each] for each in run) for run in groups)
            fix = result_shape_as(op, merged) if narrow == "result" else None
            yield op.error(
                f"expected dimension {dim} of collapsed type to be {expected}", op.type_part(narrow), fix=fix
            )
    if differ(expanded.element, collapsed.element):
        message = f"expected collapsed type to be '{TensorType(sizes, expanded.element)}', but got '{collapsed}'"
        yield op.error(message, op.type_part(narrow), fix=keeping_the_element(op))


@dialect.rule("tensor.expand_shape", "tensor.collapse_shape", foreign=True, since=TRUNK)
def number_of_elements_is_kept(op: Op) -> Iterator[Problem]:
    """A reshape between static shapes neither adds nor drops elements."""
    sides = ("result", "src") if op.name == "tensor.expand_shape" else ("src", "result")
    expanded, collapsed = (as_kind(op.type(side), TensorType).element_count for side in sides)
    if expanded is None or collapsed is None:
        return
    if max(expanded, collapsed) > INT64_MAX:
        yield op.error("number of elements exceeds the int64 range", "result")
    if expanded != collapsed:
        yield op.error(f"number of elements must be preserved: {expanded} != {collapsed}", "result")
