"""Descriptors in MLIR 19 and 20, which had no layouts yet."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.shapes import as_kind
from mlirls.dialects.xegpu import dialect
from mlirls.dialects.xegpu.access import check_cache_hints
from mlirls.dialects.xegpu.descriptors import type_body
from mlirls.ir.attributes import Attribute, DialectAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import DialectType, Type
from mlirls.syntax.reader import Reader
from mlirls.verify.view import Op

_OF_BLOCKS = ("xegpu.prefetch_nd", "xegpu.load_nd", "xegpu.store_nd", "xegpu.create_nd_tdesc", "xegpu.update_nd_offset")
_SCATTERED = ("xegpu.prefetch", "xegpu.load", "xegpu.store", "xegpu.create_tdesc")


@dialect.type_syntax("xegpu.tensor_desc", until=20)
def read_tensor_descriptor(p: Reader) -> Type:
    """`<8x16xf32, encoding, map>`. The attributes are optional, and in any order."""
    p.expect("<")
    shape, element = p.dimensions(), p.read_type()
    extras: dict[str, Attribute] = {}
    while p.accept(","):
        extra = p.attribute()
        extras["sg_map" if isinstance(extra, DialectAttr) and extra.name == "xegpu.sg_map" else "encoding"] = extra
    p.expect(">")
    body = type_body(shape, element, extras.get("encoding"), extras.get("sg_map"))
    return p.values.make_type("xegpu.tensor_desc", body, shape=shape, elementType=element, **extras)


@dialect.attribute_syntax("xegpu.sg_map", since=20, until=20)
def read_subgroup_map(p: Reader) -> Attribute:
    """`<wi_layout = [1, 16], wi_data = [1, 1]>`."""
    fields = {}
    for opener, name in (("<", "wi_layout"), (",", "wi_data")):
        p.expect(opener, name, "=")
        start = p.position
        fields[name] = tuple(p.enclosed("[", p.integer))
        if len(fields[name]) != 2:
            p.fail(f"expected {name} of size 2", start)
    p.expect(">")
    body = comma(f"{name} = [{comma(sizes)}]" for name, sizes in fields.items())
    return p.values.make_attribute("xegpu.sg_map", f"<{body}>", **fields)


def _is_scattered(descriptor: DialectType) -> bool:
    encoding = descriptor.get("encoding")
    if not isinstance(encoding, DialectAttr):
        return False
    return encoding.name == "xegpu.scatter_tdesc_attr" or encoding.get("scattered") is not None


@dialect.rule(*_OF_BLOCKS, *_SCATTERED, until=20)
def descriptor_and_hints_suit_the_access(op: Op) -> Iterator[Problem]:
    """Only scattered access has a scattered descriptor, and cache hints are for reading or for writing."""
    is_scattered = op.name in _SCATTERED
    if _is_scattered(as_kind(op.type("TensorDesc"), DialectType)) != is_scattered:
        yield op.error(f"Expects a {'' if is_scattered else 'non-'}scattered TensorDesc.", "TensorDesc")
    yield from check_cache_hints(op)
    if "prefetch" not in op.name:
        raise Undecided  # These releases also compare shapes, each in a way of its own.
