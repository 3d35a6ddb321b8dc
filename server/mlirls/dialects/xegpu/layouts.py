"""How a layout shares data among subgroups, instructions and lanes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.xegpu import dialect
from mlirls.ir.attributes import DYNAMIC, DialectAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import Shape, VectorType
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op, integers_of

Sizes = tuple[int, ...]
_LEVELS = ("sg_layout", "inst_data", "lane_layout")


def entries(layout: DialectAttr, field: str) -> Sizes:
    """A field of a layout, without the dimensions that slices take away. Empty if it is absent."""
    if layout.name == "xegpu.slice":
        dropped = integers_of(layout["dims"])
        return tuple(size for dim, size in enumerate(entries(layout["parent"], field)) if dim not in dropped)
    return () if layout[field] is None else integers_of(layout[field])


def layout_rank(layout: DialectAttr) -> int:
    return max(len(entries(layout, level)) for level in _LEVELS)


def _is_for_workgroup(layout: DialectAttr) -> bool:
    return _is_for_workgroup(layout["parent"]) if layout.name == "xegpu.slice" else layout["sg_layout"] is not None


def _quotient(whole: Sequence[int], part: Sequence[int]) -> Sizes | None:
    """None unless each size divides evenly."""
    if len(whole) != len(part) or any(each == 0 or size % each for size, each in zip(whole, part, strict=True)):
        return None
    return tuple(size // each for size, each in zip(whole, part, strict=True))


def _share(shape: Sizes, units: Sizes, data: Sizes, may_wrap: bool) -> Sizes | None:
    """What each of `units` gets, or None if that is uneven. If it may wrap, several units may get the same data."""
    if 0 in (*units, *data):
        return None
    if units:
        share = _quotient(shape, units)
        if share is None and not (may_wrap and _quotient(units, shape)):
            return None
        shape = share or shape
    if data and not (_quotient(shape, data) or (may_wrap and _quotient(data, shape))):
        return None
    return data or shape


def distributes(layout: DialectAttr, shape: Shape) -> bool:
    share: Sizes | None = tuple(DYNAMIC if size is None else size for size in shape)
    for units, data in (("sg_layout", "sg_data"), (None, "inst_data"), ("lane_layout", "lane_data")):
        if share is not None:
            share = _share(share, entries(layout, units) if units else (), entries(layout, data), data == "sg_data")
    return share is not None


def _wrapping_share(shape: Sizes, units: Sizes, data: Sizes) -> Sizes | None:
    """In a dimension that is just as long as one unit's data, all units get the same."""
    if not units:
        return shape
    if not len(shape) == len(units) == len(data) or 0 in (*units, *data):
        return None
    dims = list(zip(shape, units, data, strict=True))
    if any(size % (count * each) and size != each for size, count, each in dims):
        return None
    return tuple(size if size == each else size // count for size, count, each in dims)


def may_distribute(layout: DialectAttr, shape: Shape) -> bool:
    """As MLIR 22 does, or as a later commit does, in which lanes too may share data."""
    if distributes(layout, shape) or None in shape:
        return True
    sizes = tuple(size or 0 for size in shape)
    share = _wrapping_share(sizes, entries(layout, "sg_layout"), entries(layout, "sg_data"))
    if share is not None and (instruction := entries(layout, "inst_data")):
        share = _quotient(share, instruction) and instruction
    lanes, data = entries(layout, "lane_layout"), entries(layout, "lane_data")
    return share is not None and _wrapping_share(share, lanes, data) is not None


@dialect.attribute_rule("xegpu.layout")
def fields_have_one_rank(layout: DialectAttr) -> str | None:
    """A layout has `sg_layout`, `inst_data` or `lane_layout`, and all its fields have one rank. `sg_data`, `lane_data`
    and `order` each come with the layout that they describe."""
    ranks = {field: len(entries(layout, field)) for field, value in layout.params if value is not None}

    def mismatch(first: str, second: str) -> str | None:
        if first not in ranks or second not in ranks or ranks[first] == ranks[second]:
            return None
        found = f"got {first} {ranks[first]}, {second} {ranks[second]}"
        return f"expected {first} and {second} to have the same rank, {found}"

    def orphan(field: str, *owners: str) -> str | None:
        is_alone = field in ranks and not ranks.keys() & owners
        return f"expected {'/'.join(owners)} being used with {field}" if is_alone else None

    if not ranks.keys() & _LEVELS:
        return "expected at least one of sg_layout, inst_data or lane_layout"
    return (
        mismatch("sg_layout", "inst_data")
        or mismatch("sg_layout", "lane_layout")
        or mismatch("inst_data", "lane_layout")
        or orphan("sg_data", "sg_layout")
        or mismatch("sg_data", "sg_layout")
        or orphan("lane_data", "lane_layout")
        or mismatch("lane_data", "lane_layout")
        or orphan("order", "sg_layout", "lane_layout")
        or mismatch("order", "sg_layout")
        or mismatch("order", "lane_layout")
    )


@dialect.attribute_rule("xegpu.slice")
def slice_drops_distinct_dims(attribute: DialectAttr) -> str | None:
    """A slice is of a layout or of another slice, and names dimensions of that, each once."""
    parent = attribute["parent"]
    if not isinstance(parent, DialectAttr) or parent.name not in ("xegpu.layout", "xegpu.slice"):
        return "invalid kind of attribute specified: expected a layout or a slice of one"
    rank, seen = layout_rank(parent), set()
    for dim in integers_of(attribute["dims"]):
        if not 0 <= dim < rank:
            return f"invalid dim ({dim}) in slice attribute."
        if dim in seen:
            return f"repeated dim ({dim}) in slice attribute."
        seen.add(dim)
    return None


@dialect.attribute_rule("xegpu.range")
def range_is_not_empty(attribute: DialectAttr) -> str | None:
    """A range's end is greater than its start."""
    start, end = attribute["start"].value, attribute["end"].value
    return f"'end' : {end} must be greater than 'start' : {start}" if start >= end else None


dialect.carries_over("xegpu.convert_layout", since=TRUNK)


@dialect.rule("xegpu.convert_layout", since=BASE)
def both_layouts_fit(op: Op) -> Iterator[Problem]:
    """Both layouts divide the vector evenly, and either both have an `sg_layout` or neither has."""
    target = op.require("target_layout", DialectAttr)
    layouts = {"input": op.get("input_layout", DialectAttr) or target, "target": target}
    if _is_for_workgroup(layouts["input"]) != _is_for_workgroup(target):
        message = "expected input layout and target layout be WgLayout or SgLayout at the same time."
        yield op.error(message, "target_layout")
    if not isinstance(source := op.type("source"), VectorType):
        return
    for side, layout in layouts.items():
        if not distributes(layout, source.shape) and (op.until(BASE) or not may_distribute(layout, source.shape)):
            yield op.error(f"invalid {side} layout, data cannot be evenly distributed.", f"{side}_layout")
