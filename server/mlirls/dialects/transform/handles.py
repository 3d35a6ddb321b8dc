"""The three kinds of handle, and which ops use theirs up."""

from __future__ import annotations

from enum import Enum, auto

from mlirls.catalog.store import upstream_traits
from mlirls.dialects.transform import dialect
from mlirls.ir.attributes import DictionaryAttr, SymbolRefAttr
from mlirls.ir.problems import Undecided
from mlirls.ir.types import DialectType, IntegerType, Type
from mlirls.verify.view import Op, Value

CONSUMED, READONLY = "transform.consumed", "transform.readonly"


class Kind(Enum):
    OPERATION = auto()
    VALUE = auto()
    PARAMETER = auto()


_KINDS = {
    "pdl.operation": Kind.OPERATION,
    **dict.fromkeys(("transform.any_op", "transform.op", "transform.normalized_op"), Kind.OPERATION),
    "transform.any_value": Kind.VALUE,
    **dict.fromkeys(("transform.any_param", "transform.param"), Kind.PARAMETER),
    **dict.fromkeys(("transform.affine_map", "transform.type"), Kind.PARAMETER),
}

# Ops in the functional style consume all their operands, and others none, except for these.
_CONSUME_THE_FIRST = {
    "transform.affine.simplify_bounded_affine_ops",
    "transform.affine.simplify_min_max_affine_ops",
    "transform.affine.super_vectorize",
    "transform.alternatives",
    "transform.apply_registered_pass",
    "transform.foreach_match",
    "transform.func.deduplicate_func_args",
    "transform.func.replace_func_signature",
    "transform.loop.promote_if_one_iteration",
    "transform.loop.coalesce_nested",
    "transform.loop.unroll_full",
    "transform.memref.alloc_to_global",
    "transform.memref.alloca_to_global",
    "transform.nvgpu.create_async_groups",
    "transform.structured.fuse",
    "transform.structured.fuse_into_containing_op",
    "transform.structured.pack",
    "transform.structured.pack_greedily",
    "transform.structured.pad",
    "transform.structured.pad_tiling_interface",
    "transform.structured.replace",
    "transform.structured.split",
    "transform.structured.tile_using_for",
    "transform.structured.tile_using_forall",
    "transform.structured.vectorize",
    "transform.xegpu.set_desc_layout",
}
_CONSUME_NONE = {"transform.split_handle"}


def kind_of(type: Type) -> Kind | None:
    """None for a type that is no handle."""
    if type.is_foreign:
        raise Undecided
    if not isinstance(type, DialectType):
        return None
    if type.name not in _KINDS and upstream_traits("types", type.name) is None:
        raise Undecided  # A project's own type may be a handle.
    return _KINDS.get(type.name)


def same_kind(one: Type, other: Type) -> bool:
    return kind_of(one) is not None and kind_of(one) is kind_of(other)


def argument_is_marked(function: Op, position: int, mark: str) -> bool:
    marks = function.array("arg_attrs")[position : position + 1]
    return any(isinstance(each, DictionaryAttr) and each.get(mark) is not None for each in marks)


def consumes(op: Op, position: int) -> bool:
    """Whether an op surely invalidates the handle that is its operand."""
    if not op.is_known or not op.has_trait("TransformOpInterface") or op.name in _CONSUME_NONE:
        return False
    if op.name in _CONSUME_THE_FIRST:
        return position == 0
    if op.name == "transform.structured.bufferize_to_allocation":
        return not op.flag("bufferize_destination_only")
    if op.name == "transform.include":
        callee = op.lookup(op.require("target", SymbolRefAttr))
        return callee is not None and argument_is_marked(callee, position, CONSUMED)
    if op.name in ("transform.sequence", "transform.foreach", "transform.with_pdl_patterns"):
        body = op.regions[0].entry
        return body is not None and any(map(consumer_in_block, body.arguments[position : position + 1]))
    if op.name == "transform.apply_conversion_patterns":
        return not op.flag("preserve_handles")
    return op.has_trait("FunctionalStyleTransformOpTrait") and op.definition.source.file.startswith("mlir/")


def consumers(handle: Value) -> list[Op]:
    return [user for user, position in handle.uses if consumes(user, position)]


def consumer_in_block(argument: Value) -> Op | None:
    """An op of the argument's own block that consumes it."""
    return next((user for user in consumers(argument) if user.block == argument.block), None)


@dialect.type_rule("transform.param")
def parameter_is_a_small_integer(type: DialectType) -> str | None:
    """A `!transform.param` holds an integer type of at most 64 bits."""
    held = type["type"]
    return None if isinstance(held, IntegerType) and held.width <= 64 else "only supports integer types with width <=64"
