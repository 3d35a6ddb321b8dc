"""What block access and scattered access have in common."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.shapes import shape_of
from mlirls.dialects.xegpu.descriptors import Descriptor
from mlirls.ir.attributes import DialectAttr, IntegerAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import MemRefType, Shape, ShapedType, Type, VectorType
from mlirls.verify.view import Op

_READ_HINTS = ("cached", "uncached", "streaming", "read_invalidate")
_WRITE_HINTS = ("cached", "uncached", "write_back", "write_through")
NO_LAYOUT_PER_LANE = "TensorDesc doesn't need LayoutAttr for SIMT code"


def shape_or_one(type: Type) -> Shape:
    return shape_of(type) if isinstance(type, ShapedType) else (1,)


def vector_of(shape: Shape, element: Type) -> VectorType | None:
    """None unless the shape is static."""
    return VectorType(tuple(filter(None, shape)), element) if all(shape) else None


def check_cache_hints(op: Op) -> Iterator[Problem]:
    allowed = _WRITE_HINTS if op.name.startswith("xegpu.store") else _READ_HINTS
    for name in ("l1_hint", "l2_hint", "l3_hint"):
        if op.has(name) and (hint := op.enum(name)) not in allowed:
            fix = case_fix(op, name, "cached")
            yield op.error(
                f"invalid {name}: #xegpu.cache_hint<{hint}>; expected one of {', '.join(allowed)}", name, fix=fix
            )


def check_memory_space(op: Op, descriptor: Descriptor) -> Iterator[Problem]:
    """A pointer is global, as is a memref in a space that the dialect does not know."""
    source = op.type("source")
    space = source.space if isinstance(source, MemRefType) else None
    number = space.value % (1 << 32) if isinstance(space, IntegerAttr) else 0
    if isinstance(space, DialectAttr) and space.name == "xegpu.memory_space":
        number = space.params[0][1].number
    if number != descriptor.space:
        yield op.error(f"Memory space mismatch. Source: {number}, TensorDesc: {descriptor.space}", "TensorDesc")
