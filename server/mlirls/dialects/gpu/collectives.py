"""The rules of the ops in which a group's lanes work together."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.gpu import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.literals import number_fix
from mlirls.dialects.shared.warps import values_are_distributed_over_the_warp
from mlirls.ir.attributes import IntegerAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import FloatType, VectorType, element_or_self
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_FLOAT_REDUCTIONS = ("minnumf", "maxnumf", "minimumf", "maximumf", "minimumnumf", "maximumnumf")
_POWERS_OF_TWO = tuple(1 << bits for bits in range(31))
_INTEGER_REDUCTIONS = ("minsi", "minui", "maxsi", "maxui", "and", "or", "xor")


def _check_reduction(op: Op) -> Iterator[Problem]:
    kind, element = op.enum("op"), element_or_self(op.result_type)
    if kind in (_INTEGER_REDUCTIONS if isinstance(element, FloatType) else _FLOAT_REDUCTIONS):
        yield op.error(f"`{kind}` reduction operation is not compatible with type '{op.result_type}'", "op", plain=True)


@dialect.rule("gpu.all_reduce")
def reduction_is_a_kind_or_a_body(op: Op) -> Iterator[Problem]:
    """The reduction is either a kind that suits the type, or a body that takes two values of that type and yields
    one."""
    blocks, type = op.regions[0].blocks, op.result_type
    if op.has("op") == bool(blocks):
        yield op.error("expected either an op attribute or a non-empty body", plain=True)
    if not blocks:
        yield from _check_reduction(op)
        return
    if len(blocks[0].argument_types) != 2:
        yield op.error("expected two region arguments", plain=True)
    if any(differ(argument, type) for argument in blocks[0].argument_types):
        yield op.error("incorrect region argument type", plain=True)
    yields = [last for block in blocks if (last := block.last) and last.is_a("gpu.yield")]
    for each in yields:
        if len(each.operand_types) != 1:
            yield op.error("expected one gpu.yield operand", plain=True, note=("it yields here", each))
        if differ(each.operand_types[0], type):
            yield op.error("incorrect gpu.yield type", plain=True, note=("it yields here", each))
    if not yields:
        yield op.error("expected gpu.yield op in region", plain=True)


@dialect.rule("gpu.subgroup_reduce")
def reduction_fits_the_type_and_the_cluster(op: Op) -> Iterator[Problem]:
    """The kind of reduction suits the type, which is not scalable. A cluster's size and stride are powers of two, and a
    stride needs a size."""
    if isinstance(op.result_type, VectorType) and op.result_type.is_scalable:
        yield op.error("is not compatible with scalable vector types", "value")
    yield from _check_reduction(op)
    size, stride = op.optional_integer("cluster_size"), op.optional_integer("cluster_stride")
    if size is not None and (size % 2**32).bit_count() != 1:
        fix = number_fix(op, "cluster_size", *_POWERS_OF_TWO)
        yield op.error(f"cluster size {size % 2**32} is not a power of two", "cluster_size", fix=fix)
    if stride is None:
        return
    if stride != 1 and size is None:
        yield op.error("cluster stride can only be specified if cluster size is specified", "cluster_stride")
    if (stride % 2**32).bit_count() != 1:
        fix = number_fix(op, "cluster_stride", *_POWERS_OF_TWO)
        yield op.error(f"cluster stride {stride % 2**32} is not a power of two", "cluster_stride", fix=fix)


@dialect.rule("gpu.barrier", since=TRUNK)
def named_barrier_spans_a_workgroup(op: Op) -> Iterator[Problem]:
    """A named barrier has workgroup scope."""
    if op.has("named_barrier") and op.enum("scope") != "workgroup":
        yield op.error("named barriers require workgroup scope", "scope", fix=case_fix(op, "scope", "workgroup"))


def _constant(op: Op, name: str) -> int | None:
    owner = op.value(name).owner
    return owner.require("value", IntegerAttr).value if owner and owner.is_a("arith.constant") else None


@dialect.rule("gpu.rotate", until=21)
def offset_and_width_are_constants(op: Op) -> Iterator[Problem]:
    """The width is a constant power of two, and the offset a constant below it."""
    offset, width = _constant(op, "offset"), _constant(op, "width")
    if offset is None:
        yield op.error("offset is not a constant value", "offset")
    elif width is None:
        yield op.error("width is not a constant value", "width")
    elif (width % 2**32).bit_count() != 1:
        yield op.error("width must be a power of two", "width")
    elif not 0 <= offset < width:
        yield op.error(f"offset must be in the range [0, {width})", "offset")


@dialect.rule("gpu.rotate", since=BASE)
def offset_is_within_the_width(op: Op) -> Iterator[Problem]:
    """The offset is less than the width."""
    width = op.integer("width") % 2**32
    if op.integer("offset") % 2**32 >= width:
        fix = number_fix(op, "offset", op.integer("offset") % width) if width else None
        yield op.error(f"offset must be in the range [0, {width})", "offset", fix=fix)


@dialect.rule("gpu.subgroup_broadcast")
def only_a_specific_lane_is_named(op: Op) -> Iterator[Problem]:
    """A lane is given exactly if the broadcast is from a `specific_lane`."""
    is_specific = op.enum("broadcast_type") == "specific_lane"
    if op.has("lane") and not is_specific:
        yield op.error("lane can only be specified for `specific_lane` broadcast", "lane")
    if is_specific and not op.has("lane"):
        yield op.error("lane must be specified for `specific_lane` broadcast", "broadcast_type")


dialect.rule("gpu.warp_execute_on_lane_0")(values_are_distributed_over_the_warp)
