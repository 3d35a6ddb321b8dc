"""Ops across a workgroup or a subgroup."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.spirv import dialect
from mlirls.dialects.spirv.memory import constant_integer
from mlirls.dialects.spirv.types import reworded, unmet
from mlirls.ir.attributes import DialectAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import IntegerType, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op


def _named(prefix: str, suffixes: str) -> tuple[str, ...]:
    return tuple(f"spirv.{prefix}{suffix}" for suffix in suffixes.split())


REDUCTIONS = _named(
    "GroupNonUniform",
    "BitwiseAnd BitwiseOr BitwiseXor FAdd FMax FMin FMul IAdd IMul LogicalAnd LogicalOr LogicalXor SMax SMin UMax UMin",
)
_SHUFFLES = _named("GroupNonUniformShuffle", "Down Up Xor") + _named("GroupNonUniform", "Shuffle")
_OTHERS = (
    *_named("Group", "Broadcast FAdd FMax FMin IAdd SMax SMin UMax UMin"),
    *_named("KHR.Group", "FMul IMul"),
    *_named("GroupNonUniform", "Ballot BallotFindLSB BallotFindMSB Broadcast Elect RotateKHR"),
)
_OF_A_SUBGROUP = _named(
    "GroupNonUniform",
    "All AllEqual Any Ballot BallotBitCount BallotFindLSB BallotFindMSB Broadcast BroadcastFirst Elect QuadSwap",
)
_DYNAMIC_BROADCAST_SINCE = "v1.5"


@dialect.rule(*REDUCTIONS, *_SHUFFLES, *_OF_A_SUBGROUP, since=TRUNK)
def scope_is_the_subgroup(op: Op) -> Iterator[Problem]:
    """A non-uniform op runs in `Subgroup` scope."""
    if op.enum("execution_scope") != "Subgroup":
        yield unmet(
            op, "execution_scope must be 'Subgroup'", "execution_scope", case_fix(op, "execution_scope", "Subgroup")
        )


@dialect.rule(*REDUCTIONS, *_SHUFFLES, *_OTHERS)
def scope_is_a_group(op: Op) -> Iterator[Problem]:
    """A group op runs in `Workgroup` or `Subgroup` scope."""
    if op.enum("execution_scope") not in ("Workgroup", "Subgroup"):
        fix = case_fix(op, "execution_scope", "Subgroup" if "NonUniform" in op.name else "Workgroup")
        problem = op.error("execution scope must be 'Workgroup' or 'Subgroup'", "execution_scope", fix=fix)
        yield reworded(op, problem, "execution_scope must be 'Workgroup' or 'Subgroup'")


@dialect.rule(*REDUCTIONS)
def clustered_reduction_has_a_size(op: Op) -> Iterator[Problem]:
    """A `ClusteredReduce` has a `cluster_size`."""
    if op.enum("group_operation") == "ClusteredReduce" and not op.has("cluster_size"):
        message = "cluster size operand must be provided for 'ClusteredReduce' group operation"
        yield op.error(message, "group_operation", fix=case_fix(op, "group_operation", "Reduce"))


@dialect.rule(*REDUCTIONS, "spirv.GroupNonUniformRotateKHR")
def cluster_size_is_a_power_of_two(op: Op) -> Iterator[Problem]:
    """A cluster's size is a constant power of two."""
    for operand in op.values("cluster_size"):
        if (size := constant_integer(operand)) is None:
            yield op.error("cluster size operand must come from a constant op", operand)
        elif (size % 2**32).bit_count() != 1:
            yield op.error("cluster size operand must be a power of two", operand)


@dialect.rule(*_SHUFFLES)
def lane_is_unsigned(op: Op) -> Iterator[Problem]:
    """A shuffle's lane, mask or distance is not a signed integer."""
    lane = op.operands[-1]
    if isinstance(lane.type, IntegerType) and lane.type.sign == "s":
        yield op.error("second operand must be a singless/unsigned integer", lane)


@dialect.rule("spirv.GroupBroadcast")
def local_id_has_at_most_three_components(op: Op) -> Iterator[Problem]:
    """A local id is a scalar, or a vector of two or three components."""
    local_id = op.type("localid")
    if isinstance(local_id, VectorType) and (count := local_id.element_count) > 3:
        yield op.error(
            f"localid is a vector and can be with only  2 or 3 components, actual number is {count}", "localid"
        )


def _target_version(op: Op) -> str:
    """As the nearest symbol table around the op's module states it."""
    module = op.enclosing("spirv.module")
    for holder in (module, *module.ancestors()) if module else ():
        environment = holder.attributes.get("spirv.target_env")
        if isinstance(environment, DialectAttr) and isinstance(triple := environment.get("triple"), DialectAttr):
            return str(triple["version"])
    return "v1.0"


@dialect.rule("spirv.GroupNonUniformBroadcast")
def lane_is_constant_in_early_versions(op: Op) -> Iterator[Problem]:
    """Before SPIR-V 1.5, the lane that broadcasts is a constant."""
    owner = op.value("id").owner
    is_constant = owner is not None and owner.is_a("spirv.Constant", "spirv.mlir.referenceof")
    if not is_constant and _target_version(op) < _DYNAMIC_BROADCAST_SINCE:
        yield op.error("id must be the result of a constant op", "id")
