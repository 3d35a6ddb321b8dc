"""Allocations and globals."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.memref import dialect
from mlirls.dialects.memref.views import like_the_source
from mlirls.dialects.shared.branches import regions_yield_the_results
from mlirls.dialects.shared.shapes import (
    as_kind,
    check_dynamic_size_count,
    element_mismatch,
    is_identity_layout,
    shape_of,
    wrong_result,
)
from mlirls.dialects.shared.symbols import resolve
from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import UNIT, ElementsAttr, StridedLayoutAttr, SymbolRefAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Part, Problem
from mlirls.ir.types import MemRefType
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_RESULT = Part("result_type", 0)


def _symbol_count(memref: MemRefType) -> int:
    if isinstance(memref.layout, StridedLayoutAttr):
        return (*memref.layout.strides, memref.layout.offset).count(None)
    return memref.layout.symbols if isinstance(memref.layout, AffineMap) else 0


@dialect.rule("memref.alloca")
def alloca_has_a_scope(op: Op) -> Iterator[Problem]:
    """An `alloca` stands inside an op that frees it, such as a function."""
    if not op.enclosing(trait="AutomaticAllocationScope"):
        yield op.error("requires an ancestor op with AutomaticAllocationScope trait")


@dialect.rule("memref.alloc", "memref.alloca")
def allocation_fills_in_its_type(op: Op) -> Iterator[Problem]:
    """An allocation has an operand in `( )` for each `?` of its shape, and one in `[ ]` for each symbol or `?` of its
    layout.
    """
    memref = as_kind(op.result_type, MemRefType)
    yield from check_dynamic_size_count(op, memref, "dynamicSizes")
    needed, given = _symbol_count(memref), len(op.positions("symbolOperands"))
    if needed != given:
        message = f"symbol operand count does not equal memref symbol count: expected {needed}, got {given}"
        yield op.error(message, "symbolOperands")


dialect.rule("memref.alloca_scope", foreign=True)(regions_yield_the_results)


@dialect.rule("memref.realloc")
def realloc_changes_only_the_size(op: Op) -> Iterator[Problem]:
    """The source and the result have one element type, one memory space and no layout. The new size is an operand
    exactly if it is `?` in the result.
    """
    source, result = as_kind(op.type("source"), MemRefType), as_kind(op.result_type, MemRefType)
    for role, memref, place in (("source", source, op.type_part("source")), ("result", result, _RESULT)):
        if not is_identity_layout(memref):
            yield op.error(
                f"unsupported layout for {role} memref type '{memref}'",
                place,
                plain=True,
                fix=like_the_source(op, is_plain=True) if place is _RESULT else None,
            )
    both = f"specified for source memref type '{source}' and result memref type '{result}'"
    if source.space is not result.space:
        yield op.error(f"different memory spaces {both}", _RESULT, plain=True, fix=like_the_source(op))
    if source.element is not result.element:
        message = element_mismatch(op, ("source", "result"), source, result, f"different element types {both}")
        yield op.error(message, _RESULT, plain=not op.since(TRUNK), fix=like_the_source(op))
    is_dynamic = None in shape_of(result)
    if is_dynamic != op.has("dynamicResultSize"):
        fault = "missing" if is_dynamic else "unnecessary"
        yield op.error(f"{fault} dimension operand for result type '{result}'", "dynamicResultSize", plain=True)


@dialect.rule("memref.global")
def initial_value_fits_the_global(op: Op) -> Iterator[Problem]:
    """A global is a memref of a static shape, and an initial value has that shape and element type."""
    memref, value = op.type_attr("type"), op.attr("initial_value")
    if not isinstance(memref, MemRefType) or memref.element_count is None:
        yield op.error(f"type should be static shaped memref, but got '{memref}'", "type")
    elif isinstance(value, ElementsAttr):
        if value.type.element is not memref.element:
            yield op.error(
                f"initial value element expected to be of type '{memref.element}', "
                f"but was of type '{value.type.element}'",
                "initial_value",
            )
        if value.type.shape != memref.shape:
            expected, found = comma(shape_of(memref)), comma(shape_of(value.type))
            yield op.error(f"initial value shape expected to be {expected} but was {found}", "initial_value")
    elif value not in (None, UNIT):
        yield op.error(f"initial value should be a unit or elements attribute, but got {value}", "initial_value")


@dialect.rule("memref.global", until=21)
def global_is_aligned_to_a_power_of_two(op: Op) -> Iterator[Problem]:
    """A global's alignment is a power of two."""
    if (alignment := op.optional_integer("alignment")) is not None and (alignment % (1 << 64)).bit_count() != 1:
        yield op.error(f"alignment attribute value {alignment} is not a power of 2", "alignment", plain=True)


@dialect.rule("memref.get_global")
def names_a_global_of_its_type(op: Op) -> Iterator[Problem]:
    """The symbol is a `memref.global`, and the result has that global's type."""
    name = op.require("name", SymbolRefAttr)
    message = f"'{name.leaf}' does not reference a valid global memref"
    target = yield from resolve(op, "name", name, ("memref.global",), message)
    if (type := target.type_attr("type")) and type is not op.result_type:
        message = f"result type '{op.result_type}' does not match type '{type}' of the global memref @{name.leaf}"
        yield wrong_result(op, message, type)
