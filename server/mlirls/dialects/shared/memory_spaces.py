"""Which of a GPU's memories a memref is in."""

from __future__ import annotations

from mlirls.ir.attributes import DialectAttr, IntegerAttr
from mlirls.ir.problems import Undecided
from mlirls.ir.types import MemRefType, Type


def is_in_space(memref: Type, number: int, attribute: str, keyword: str) -> bool:
    """Whether its space is the one with this number, or this case of an enum attribute."""
    if not isinstance(memref, MemRefType):
        raise Undecided
    space = memref.space
    if isinstance(space, DialectAttr):
        return space.name == attribute and str(space.params[0][1]) == keyword
    return isinstance(space, IntegerAttr) and space.value == number


def is_in_workgroup_memory(memref: Type) -> bool:
    return is_in_space(memref, 3, "gpu.address_space", "workgroup")


def is_in_global_memory(memref: Type) -> bool:
    is_default = isinstance(memref, MemRefType) and memref.space is None
    return is_default or is_in_space(memref, 1, "gpu.address_space", "global")
