"""The rules that depend on how wide the data layout makes a pointer's index."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.llvm import dialect
from mlirls.dialects.llvm.memory import range_fix
from mlirls.dialects.shared.llvm_types import address_space, pointer_type, scalar_of, with_scalar
from mlirls.dialects.shared.shapes import wrong_result
from mlirls.ir.attributes import Attribute, DialectAttr
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import IntegerType, Type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op, integers_of

_DEFAULT_WIDTH = 64
_SIZE, _INDEX = 0, 3
"""Places in a pointer's entry. Without an index width, the size stands for it."""


def _layout_entries(op: Op) -> dict[object, Attribute]:
    """The innermost entry for each key."""
    found: dict[object, Attribute] = {}
    for outer in op.ancestors():
        if not outer.is_known:
            raise Undecided
        for layout in filter(None, map(outer.attributes.get, ("dlti", "dlti.dl_spec"))):
            if not isinstance(layout, DialectAttr) or layout.name != "dlti.dl_spec" or layout.is_foreign:
                raise Undecided
            for entry in layout.get("entries", ()):
                found.setdefault(entry["key"], entry["value"])
    return found


def _index_width(op: Op, pointers: Type) -> int:
    entries, space = _layout_entries(op), address_space(scalar_of(pointers)) or 0
    entry = entries.get(pointer_type(space)) or entries.get(pointer_type())
    sizes = integers_of(entry) if entry else (_DEFAULT_WIDTH,)
    if not sizes:
        raise Undecided
    return sizes[_INDEX if len(sizes) > _INDEX else _SIZE]


@dialect.rule("llvm.ptrtoaddr", since=TRUNK)
def address_is_as_wide_as_an_index(op: Op) -> Iterator[Problem]:
    """The result has the pointer's index width in the data layout."""
    type, width = scalar_of(op.result_type), _index_width(op, op.type("arg"))
    if isinstance(type, IntegerType) and type.width != width:
        expected = f"must match the pointer bitwidth ({width}) specified in the datalayout"
        yield wrong_result(
            op, f"bit-width of integer result type '{type}' {expected}", with_scalar(op.result_type, IntegerType(width))
        )


@dialect.rule("llvm.getelementptr")
def inrange_is_a_range_of_indices(op: Op) -> Iterator[Problem]:
    """`inrange` has the pointer's index width in the data layout, and ends after it starts."""
    if (bounds := op.get("inrange", DialectAttr)) and op.since(TRUNK):
        lower, upper, width = bounds["lower"], bounds["upper"], _index_width(op, op.type("base"))
        if lower.type.width != width:
            expected = f"must match the pointer index bitwidth ({width}) specified in the datalayout"
            fix = range_fix(op, "inrange", bounds, IntegerType(width))
            yield op.error(f"'inrange' bitwidth {lower.type.width} {expected}", "inrange", fix=fix)
        if upper.value <= lower.value:
            yield op.error("expected 'inrange' end to be larger than start", "inrange")
