"""The rules of bufferization's ops, and of the attributes that it puts on functions' arguments."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.bufferization import dialect
from mlirls.dialects.shared.fixes import (
    result_shape_as,
    results_as,
)
from mlirls.dialects.shared.shapes import as_kind, check_dynamic_size_count, sizes_compatible
from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import FALSE, TRUE, Attribute, DialectAttr, StridedLayoutAttr, StringAttr, quoted
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import MemRefType, ShapedType, TensorType, Type
from mlirls.ir.versions import TRUNK
from mlirls.support.spelling import nearest
from mlirls.verify.view import Op

_ACCESSES = ("none", "read", "write", "read-write")


@dialect.rule("bufferization.alloc_tensor")
def sizes_come_from_one_place(op: Op) -> Iterator[Problem]:
    """A new tensor either copies one of its own type, or has an operand for each `?` of its shape."""
    if not op.has("copy"):
        is_sized = op.has("dynamic_sizes") or op.has("size_hint")
        if is_sized and as_kind(op.result_type, ShapedType).shape is None and op.since(TRUNK):
            yield op.error("takes dynamic sizes and a size hint only for a ranked tensor result", "result", plain=True)
        yield from check_dynamic_size_count(op, op.result_type, "dynamic_sizes")
    elif op.has("dynamic_sizes"):
        yield op.error("dynamic sizes not needed when copying a tensor", "dynamic_sizes", plain=True)
    elif op.type("copy") is not op.result_type:
        yield op.error(
            "expected that `copy` and return type match",
            "copy",
            plain=True,
            fix=results_as(op, op.type("copy")) if op.is_generic else None,
        )


@dialect.rule("bufferization.to_tensor", "bufferization.to_buffer", since=21)
def tensor_and_buffer_have_one_shape(op: Op) -> Iterator[Problem]:
    """A tensor and its buffer have the same shape."""
    source, result = (as_kind(type, ShapedType).shape or () for type in (op.operand_types[0], op.result_type))
    if source != result:
        yield op.error(
            "shapes do not match",
            Part("result_type", 0),
            plain=True,
            fix=result_shape_as(op, as_kind(op.operand_types[0], ShapedType).shape),
        )


@dialect.rule("bufferization.dealloc")
def conditions_pair_with_buffers(op: Op) -> Iterator[Problem]:
    """Each memref to free has a condition, and each retained memref a result."""
    if len(op.positions("memrefs")) != len(op.positions("conditions")):
        yield op.error("must have the same number of conditions as memrefs to deallocate", "conditions")
    if len(op.positions("retained")) != len(op.result_types):
        yield op.error("must have the same number of updated conditions (results) as retained operands")


@dialect.rule("bufferization.materialize_in_destination")
def destination_fits_the_source(op: Op) -> Iterator[Problem]:
    """The destination has the source's shape. A tensor gives a result of its type; a memref gives none, is marked
    `writable`, and alone may be `restrict`.
    """
    source, dest = as_kind(op.type("source"), ShapedType), as_kind(op.type("dest"), ShapedType)
    is_buffer = isinstance(dest, MemRefType)
    if not is_buffer and not isinstance(dest, TensorType):
        yield op.error("'dest' must be a tensor or a memref", "dest")
    if is_buffer == bool(op.result_types):
        yield op.error(
            "memref 'dest' implies zero results" if is_buffer else "tensor 'dest' implies exactly one tensor result"
        )
    if not is_buffer and op.result_type is not dest:
        yield op.error("result and 'dest' types must match", "result", fix=results_as(op, dest))
    if op.flag("restrict") and not is_buffer:
        yield op.error("'restrict' is valid only for memref destinations", "restrict")
    if op.flag("writable") != is_buffer:
        dest_at = op.positions("dest")[0]
        marked = Fix.replace(Part("operand", dest_at), f"writable {op.operand_names[dest_at]}", "Add 'writable'")
        fix = marked if is_buffer and not op.is_generic else None
        yield op.error(
            "'writable' must be specified if and only if the destination is of memref type", "writable", fix=fix
        )
    if (source.shape is None) != (dest.shape is None):
        yield op.error("source/destination shapes are incompatible", "dest")
    if source.rank != dest.rank and op.since(TRUNK):
        yield op.error(f"source rank ({source.rank}) does not match destination rank ({dest.rank})", "dest")
    if source.rank != dest.rank:
        yield op.error("rank mismatch between source and destination shape", "dest")
    if not all(map(sizes_compatible, source.shape or (), dest.shape or ())):
        yield op.error("source/destination shapes are incompatible", "dest")


@dialect.discardable_rule("bufferization.*")
def only_manual_deallocation_is_discardable(op: Op, _: Attribute) -> Iterator[Problem]:
    """The only `bufferization.` attribute for an op is `manual_deallocation`, on one that allocates or frees."""
    for name in op.attributes:
        place = Part("attribute_name", name)
        if name == "bufferization.manual_deallocation":
            if op.has_trait("AlwaysSpeculatableImplTrait"):
                message = "can be used only on ops that have an allocation and/or free side effect"
                yield op.error(f"attribute '{name}' {message}", place)
        elif name.startswith("bufferization."):
            message = f"attribute '{quoted(name)}' not supported as an op attribute by the bufferization dialect"
            near = nearest(name, ["bufferization.manual_deallocation"])
            yield op.error(message, place, plain=True, meant=near, fix=Fix.replace(place, near) if near else None)


@dialect.parameter_rule("bufferization")
def argument_attribute_is_known(op: Op, name: str, value: Attribute, _: Type, is_result: bool) -> Iterator[Problem]:
    """An argument's `bufferization.` attribute is `writable` (a boolean, where the function has a body), `access`
    (`none`, `read`, `write` or `read-write`) or `buffer_layout` (a memref layout).
    """
    if is_result or value.is_foreign:
        return
    fault = None
    match name.removeprefix("bufferization."):
        case "writable" if value not in (TRUE, FALSE):
            fault = f"'{name}' is expected to be a boolean attribute"
        case "writable" if op.regions and op.regions[0].entry is None:
            fault = f"'{name}' is invalid on external functions"
        case "access" if not isinstance(value, StringAttr):
            fault = f"'{name}' is expected to be a string attribute"
        case "access" if isinstance(value, StringAttr) and value.value not in _ACCESSES:
            fault = f"invalid value for '{name}'"
        case "buffer_layout" if not isinstance(value, AffineMap | StridedLayoutAttr | DialectAttr):
            fault = f"'{name}' is expected to be a memref layout attribute"
        case "buffer_layout" if not isinstance(value, AffineMap) and op.until(20):
            fault = f"'{name}' is expected to be a affine map attribute"
        case other if other not in ("writable", "access", "buffer_layout"):
            fault = f"attribute '{quoted(name)}' not supported as a region arg attribute by the bufferization dialect"
    if fault:
        yield op.error(fault, plain=True)
