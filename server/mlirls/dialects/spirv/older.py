"""The syntax and rules that SPIR-V's ops had before MLIR 22."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.enums import read_string_attribute, string_case
from mlirls.dialects.spirv.groups import REDUCTIONS
from mlirls.ir.problems import Code, Part, Problem
from mlirls.ir.types import I32, UNKNOWN, Type, VectorType
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_STRUCTURED = ("spirv.mlir.loop", "spirv.mlir.selection")

dialect.carries_over(*_STRUCTURED, until=20)


@dialect.rule("spirv.mlir.merge", until=20)
def merge_ends_its_region(op: Op) -> Iterator[Problem]:
    """A merge is the last op of a selection or a loop."""
    if not op.parent.is_a(*_STRUCTURED):
        yield op.error("expected parent op to be 'spirv.mlir.selection' or 'spirv.mlir.loop'")
    if op.block != op.block.region.blocks[-1]:
        yield op.error("can only be used in the last block of 'spirv.mlir.selection' or 'spirv.mlir.loop'")


@dialect.rule("spirv.INTEL.ConvertBF16ToF", "spirv.INTEL.ConvertFToBF16", until=21)
def conversion_keeps_the_length(op: Op) -> Iterator[Problem]:
    """The operand and the result have as many components."""
    if types.component_count(op.operand_types[0]) != types.component_count(op.result_type):
        fix = types.resizing_fix(op, types.component_count(op.operand_types[0]))
        yield op.error("operand and result must have same number of elements", Part("result_type"), fix=fix)


@dialect.rule("spirv.INTEL.JointMatrixLoad", "spirv.INTEL.JointMatrixStore", until=19)
def joint_matrix_lives_in_shared_memory(op: Op) -> Iterator[Problem]:
    """The pointer is to scalars or vectors, in memory that the invocations share."""
    pointee, storage = types.pointee_of(op.type("pointer")), types.storage_class_of(op.type("pointer"))
    if not types.is_scalar(pointee) and not isinstance(pointee, VectorType):
        yield op.error(f"Pointer must point to a scalar or vector type but provided '{pointee}'", "pointer", plain=True)
    if storage not in ("Workgroup", "CrossWorkgroup", "UniformConstant", "Generic"):
        message = f"Pointer storage class must be Workgroup or CrossWorkgroup but provided {storage}"
        yield op.error(message, "pointer", plain=True)


@dialect.rule("spirv.INTEL.JointMatrixMad", until=19)
def joint_product_conforms(op: Op) -> Iterator[Problem]:
    """The sizes, scopes and elements of the three matrices agree."""
    a, b, c = (types.as_a(type, types.JOINT_MATRIX) for type in op.operand_types)
    if (a["rows"], a["columns"], b["columns"]) != (c["rows"], b["rows"], c["columns"]):
        yield op.error("matrix size must match")
    if not a["scope"] == b["scope"] == c["scope"]:
        yield op.error("matrix scope must match")
    if a["elementType"] is not b["elementType"]:
        yield op.error("matrix element type must match")


@dialect.syntax(*REDUCTIONS, until=19)
def read_reduction(p: OpParser) -> None:
    """`"Scope" "Operation" %value cluster_size(%size) : type`."""
    read_string_attribute(p, "execution_scope", "Scope")
    read_string_attribute(p, "group_operation", "GroupOperation")
    value, sizes = p.operand(), []
    if p.accept("cluster_size"):
        p.expect("(")
        sizes.append(p.operand())
        p.expect(")")
    type = p.colon_type()
    p.add_operand(value, type)
    p.add_operands(sizes, I32)
    p.add_results(type)


@dialect.syntax("spirv.INTEL.SubgroupBlockRead", until=19)
def read_block_read(p: OpParser) -> None:
    storage_class, pointer, type = string_case(p, "StorageClass", "storage_class"), p.operand(), p.colon_type()
    p.add_operand(pointer, types.pointer_to(types.component_type(type), storage_class))
    p.add_results(type)


@dialect.syntax("spirv.AccessChain", "spirv.PtrAccessChain", "spirv.InBoundsPtrAccessChain", until=19)
def read_access_chain(p: OpParser) -> None:
    """`%base[%indices] : pointer, types`. The result's type follows from them."""
    base, indices = p.operand(), p.operands("[")
    p.expect(":")
    start, pointer = p.position, p.read_type()
    if not types.is_a(pointer, types.POINTER) and not pointer.is_foreign:
        p.fail(f"'spirv.AccessChain' op expected a pointer to composite type, but provided '{pointer}'", start)
    p.add_operand(base, pointer)
    if not indices:
        p.fail(f"'{p.name}' op expected at least one index", base.start)
    p.expect(",")
    p.add_operands(indices, p.types())
    p.add_results(_pointer_after(p, pointer, len(indices) - (p.name != "spirv.AccessChain"), start))


def _pointer_after(p: OpParser, pointer: Type, steps: int, start: int) -> Type:
    """Unknown if it depends on the value of an index, which another op defines."""
    if not types.is_a(pointer, types.POINTER):
        return UNKNOWN
    type = types.pointee_of(pointer)
    for _ in range(steps):
        if type.is_foreign or (types.is_a(type, types.STRUCT) and len(set(type["memberTypes"])) != 1):
            return UNKNOWN
        if not types.is_composite(type):
            p.fail(f"'spirv.AccessChain' op cannot extract from non-composite type '{type}'", start, Code.VERIFIER)
        type = types.member_type(type)
    return types.pointer_to(type, pointer["storageClass"])
