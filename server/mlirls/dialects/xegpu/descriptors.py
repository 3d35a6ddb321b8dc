"""The types that describe a piece of memory."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from mlirls.dialects.shared.elements import width_fault
from mlirls.dialects.shared.shapes import as_kind, bit_width, show_size
from mlirls.dialects.xegpu import dialect
from mlirls.dialects.xegpu.layouts import distributes, entries, layout_rank, may_distribute
from mlirls.ir.attributes import Attribute, DialectAttr, DictionaryAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Undecided
from mlirls.ir.types import DialectType, Shape, Type
from mlirls.ir.versions import BASE, TRUNK
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.reader import Reader

_BLOCK, _SCATTER = "xegpu.block_tdesc_attr", "xegpu.scatter_tdesc_attr"
_PACKED_BITS = 32


class Descriptor(NamedTuple):
    """What rules ask of a `!xegpu.tensor_desc`."""

    type: DialectType
    shape: Shape
    element: Type
    layout: DialectAttr | None
    is_scattered: bool
    space: int
    array_length: int
    chunk_size: int

    @staticmethod
    def of(type: Type) -> Descriptor:
        type = as_kind(type, DialectType)
        encoding = type.get("encoding")
        if encoding is None or encoding.name not in (_BLOCK, _SCATTER) or not encoding.get("memory_space"):
            raise Undecided  # It is written as in MLIR 19 or 20.
        length, chunk = encoding.get("array_length"), encoding.get("chunk_size")
        return Descriptor(
            type,
            type["shape"],
            type["elementType"],
            type["layout"],
            encoding.name == _SCATTER,
            encoding["memory_space"].params[0][1].number,
            length.value if length else 1,
            chunk.value if chunk else 1,
        )

    @property
    def lanes(self) -> Shape:
        """The shape of a scattered one, without its chunks."""
        return self.shape[:-1] if self.chunk_size > 1 else self.shape


def listed(shape: Shape) -> str:
    return f"[{comma(map(show_size, shape))}]"


def type_body(shape: Shape, element: Type, *extras: Attribute | None) -> str:
    return f"<{comma(['x'.join([*map(show_size, shape), str(element)]), *filter(None, extras)])}>"


def _read_extra(p: Reader, *names: str) -> DialectAttr:
    start = p.position
    found = p.attribute()
    if found.is_foreign:
        raise Unreadable
    if not isinstance(found, DialectAttr) or found.name not in names:
        wanted = " or ".join(f"#{name}" for name in names)
        p.fail(f"invalid kind of attribute specified: expected {wanted}", start, Code.INVALID_TYPE)
    return found


@dialect.type_syntax("xegpu.tensor_desc", since=21)
def read_tensor_descriptor(p: Reader) -> Type:
    """`<8x16xf32, encoding, layout>`. The attributes are optional, and in any order."""
    p.expect("<")
    shape, element = p.dimensions(), p.read_type()
    encoding = default = p.values.make_attribute(_BLOCK)
    layout = None
    while p.accept(","):
        layouts = ("xegpu.layout", "xegpu.slice") if p.since(TRUNK) else ("xegpu.layout",)
        extra = _read_extra(p, *layouts, _BLOCK, _SCATTER)
        if extra.name in layouts:
            layout = extra
        else:
            encoding = extra
    p.expect(">")
    body = type_body(shape, element, None if encoding == default else encoding, layout)
    params = {"shape": shape, "elementType": element, "encoding": encoding, "layout": layout}
    return p.values.make_type("xegpu.tensor_desc", body, **params)


@dialect.type_syntax("xegpu.mem_desc")
def read_memory_descriptor(p: Reader) -> Type:
    """`<16x64xf16, layout>`, where the layout is optional."""
    p.expect("<")
    shape, element = p.dimensions(allow_dynamic=False), p.read_type()
    layout = _read_extra(p, "xegpu.mem_layout") if p.accept(",") else None
    p.expect(">")
    body = type_body(shape, element, layout)
    return p.values.make_type("xegpu.mem_desc", body, shape=shape, elementType=element, mem_layout=layout)


@dialect.attribute_syntax("xegpu.mem_layout")
def read_memory_layout(p: Reader) -> Attribute:
    """`<stride = [1, 16], block = [8, 8]>`, with any keys."""
    fields: dict[str, Attribute] = {}

    def field() -> None:
        start = p.position
        key = p.optional_keyword() or p.expected("valid attribute name")
        if key in fields:
            p.fail(f"duplicate key '{key}' in mem layout attribute", start, Code.INVALID_ATTRIBUTE)
        p.expect("=")
        fields[key] = p.attribute()

    p.expect("<")
    p.separated(field)
    p.expect(">")
    body = comma(f"{key} = {value}" for key, value in sorted(fields.items()))
    return p.values.make_attribute("xegpu.mem_layout", f"<{body}>", attrs=DictionaryAttr.of(fields))


def _read_case(name: str, p: Reader) -> Attribute:
    """Bare, or in angle brackets as trunk writes the cases of other dialects' enums."""
    definition = p.catalog.attribute(name)
    if definition is None or (enum := definition.params[0].enum) is None:
        raise Unreadable
    has_brackets = p.accept("<")
    case = p.enum(enum)
    p.expect(*">" * has_brackets)
    return p.values.make_attribute(name, value=case)


for _name in ("xegpu.memory_space", "xegpu.fence_scope"):
    dialect.attribute_syntax(_name, since=TRUNK)(partial(_read_case, _name))


@dialect.attribute_rule(_SCATTER, since=21)
def chunks_are_not_empty(attribute: DialectAttr) -> str | None:
    """The chunk size is at least 1."""
    return "invalid chunk size" if attribute["chunk_size"].value <= 0 else None


@dialect.type_rule("xegpu.tensor_desc", since=21)
def shape_fits_chunks_and_layout(type: DialectType) -> str | None:
    """A descriptor has at least one dimension. Chunks are its last dimension and fill whole 32-bit words, and a layout
    has its rank and divides its shape evenly."""
    descriptor = Descriptor.of(type)
    shape, chunk, layout = descriptor.shape, descriptor.chunk_size, descriptor.layout
    if not shape:
        return "expected non-zero rank tensor"
    if fault := width_fault(descriptor.element):
        return fault
    packed = max(1, _PACKED_BITS // (bit_width(descriptor.element) or _PACKED_BITS))
    if chunk > 1:
        if len(shape) == 1:
            return "expected non-contiguous elements for 1D tensor"
        if shape[-1] != chunk:
            return "expected last dim of tensor to match chunk size"
        if chunk % packed:
            return f"expected last dim of tensor to be a multiple of {packed}"
    if layout is None:
        return None
    if layout_rank(layout) != len(shape):
        return "expected layout rank to match tensor rank"
    if chunk > 1 and any(size % packed for size in entries(layout, "lane_data")[-1:]):
        return f"expected last dim of lane_data to be a multiple of: {packed}"
    return None if may_distribute(layout, shape) else f"cannot distribute {listed(shape)} using {layout}"


@dialect.type_rule("xegpu.tensor_desc", since=21, until=BASE)
def lanes_share_no_data(type: DialectType) -> str | None:
    """The layout divides the shape so that no two lanes get the same data."""
    shape, layout = type["shape"], type["layout"]
    is_even = layout is None or distributes(layout, shape)
    return None if is_even else f"cannot distribute {listed(shape)} using {layout}"
