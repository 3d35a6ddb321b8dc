"""Variables, loads, stores, access chains, atomics and barriers."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.enums import read_string_attribute, set_enum, string_case
from mlirls.dialects.spirv.structure import (
    declared_type,
    holds_physical_buffer_pointer,
    read_pointer_type,
    read_variable_decorations,
)
from mlirls.dialects.spirv.types import pointee_of, pointer_to
from mlirls.ir.attributes import IntegerAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.problems import Code, Fix, Part, Problem, Undecided
from mlirls.ir.types import I32, ForeignType, Type, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op, Value

_INITIALIZERS = ("spirv.Constant", "spirv.mlir.referenceof", "spirv.mlir.addressof")
_ORDERINGS = {"Acquire", "Release", "AcquireRelease", "SequentiallyConsistent"}
_INTEGER_ATOMICS = "And IAdd IDecrement IIncrement ISub Or SMax SMin UMax UMin Xor"
_ATOMICS = (*(f"spirv.Atomic{name}" for name in f"{_INTEGER_ATOMICS} Load Store".split()), "spirv.EXT.AtomicFAdd")


def _read_pointer(p: OpParser) -> tuple[EnumValue, Use]:
    """`"StorageClass" %pointer`."""
    return string_case(p, "StorageClass", "storage_class"), p.operand()


def _read_memory_access(p: OpParser, prefix: str = "") -> None:
    """An optional `["Volatile|Aligned", 4]`."""
    if not p.accept("["):
        return
    if "Aligned" in read_string_attribute(p, f"{prefix}memory_access", "MemoryAccess").keywords:
        p.expect(",")
        p.set(f"{prefix}alignment", p.attribute(I32))
    p.expect("]")


@dialect.syntax("spirv.Load")
def read_load(p: OpParser) -> None:
    storage_class, pointer = _read_pointer(p)
    _read_memory_access(p)
    p.attr_dict()
    type = p.colon_type()
    p.add_operand(pointer, pointer_to(type, storage_class))
    p.add_results(type)


@dialect.syntax("spirv.Store", "spirv.INTEL.SubgroupBlockWrite")
def read_store(p: OpParser) -> None:
    storage_class, pointer = _read_pointer(p)
    p.expect(",")
    value = p.operand()
    if p.name == "spirv.Store":
        _read_memory_access(p)
    type = p.colon_type()
    p.add_operand(pointer, pointer_to(_unit_of_access(p.name, type), storage_class))
    p.add_operand(value, type)


@dialect.syntax("spirv.CopyMemory")
def read_copy(p: OpParser) -> None:
    target = _read_pointer(p)
    p.expect(",")
    source = _read_pointer(p)
    _read_memory_access(p)
    if p.accept(","):
        _read_memory_access(p, "source_")
    type = p.colon_type()
    p.attr_dict()
    for storage_class, pointer in (target, source):
        p.add_operand(pointer, pointer_to(type, storage_class))


def _unit_of_access(op_name: str, type: Type) -> Type:
    """What the pointer must point to. A block access moves a vector through a pointer to its components."""
    return type.element if isinstance(type, VectorType) and "SubgroupBlock" in op_name else type


@dialect.rule("spirv.Load", "spirv.Store", "spirv.INTEL.SubgroupBlockRead", "spirv.INTEL.SubgroupBlockWrite")
def value_is_what_the_pointer_points_to(op: Op) -> Iterator[Problem]:
    """What is loaded or stored has the type that the pointer points to. A block access may move a
    vector of that type.
    """
    value, pointee = op.type("value"), pointee_of(op.type("ptr"))
    if _unit_of_access(op.name, value) is not pointee:
        message = f"mismatch in result type and pointer type: '{value}' through a pointer to '{pointee}'"
        fix = types.result_fix(pointee) if op.name == "spirv.Load" else None
        yield op.error(message, op.type_part("value"), fix=fix, code=Code.TYPE_MISMATCH)


@dialect.rule("spirv.CopyMemory")
def copy_keeps_the_type(op: Op) -> Iterator[Problem]:
    """The target and the source point to the same type."""
    if pointee_of(op.type("target")) is not pointee_of(op.type("source")):
        yield op.error("both operands must be pointers to the same type", "source", code=Code.TYPE_MISMATCH)


@dialect.rule("spirv.Load", "spirv.Store", "spirv.CopyMemory", since=TRUNK)
def visibility_suits_the_direction(op: Op) -> Iterator[Problem]:
    """A read may make a pointer visible, and a write available, if the pointer is not private."""
    reads, writes = "MakePointerVisible", "MakePointerAvailable"
    forbidden = {"memory_access": writes if op.name == "spirv.Load" else reads}
    if op.name == "spirv.CopyMemory":
        is_for_both = not op.has("source_memory_access")
        forbidden = {"memory_access": ""} if is_for_both else {**forbidden, "source_memory_access": writes}
    for access, flag in forbidden.items():
        flags = op.flags(access)
        if flag in flags:
            fix = Fix.reword(op.part(access), flag, reads if flag == writes else writes)
            yield op.error(f"not compatible with memory operand '{flag}'", access, fix=fix)
        if (reads in flags or writes in flags) and "NonPrivatePointer" not in flags:
            message = f"memory operand '{writes}' or '{reads}' requires 'NonPrivatePointer' to also be specified"
            stated = reads if reads in flags else writes
            yield op.error(message, access, fix=Fix.reword(op.part(access), stated, f"{stated}|NonPrivatePointer"))


@dialect.rule("spirv.Load", "spirv.Store", "spirv.CopyMemory")
def alignment_goes_with_aligned_access(op: Op) -> Iterator[Problem]:
    """A memory access has an alignment if it is `Aligned`, and not otherwise."""
    for prefix in ("", "source_") if op.name == "spirv.CopyMemory" else ("",):
        access, alignment = f"{prefix}memory_access", f"{prefix}alignment"
        if "Aligned" in op.flags(access):
            if not op.has(alignment):
                yield op.error("missing alignment value", access)
        elif op.has(alignment):
            relation = "with non-aligned" if op.has(access) else "without aligned"
            yield op.error(f"invalid alignment specification {relation} memory access specification", alignment)


@dialect.rule("spirv.KHR.CooperativeMatrixLoad", "spirv.KHR.CooperativeMatrixStore")
def cooperative_access_is_consistent(op: Op) -> Iterator[Problem]:
    """The pointer is to scalars or vectors, the memory operands suit the direction, and an alignment goes with
    `Aligned`.
    """
    pointee, flags = pointee_of(op.type("pointer")), op.flags("memory_operand")
    if not types.is_scalar(pointee) and not isinstance(pointee, VectorType):
        yield op.error(f"Pointer must point to a scalar or vector type but provided '{pointee}'", "pointer")
    if (forbidden := "MakePointerAvailable" if op.result_types else "MakePointerVisible") in flags:
        fitting = "MakePointerVisible" if op.result_types else "MakePointerAvailable"
        fix = Fix.reword(op.part("memory_operand"), forbidden, fitting)
        yield op.error(f"not compatible with memory operand '{forbidden}'", "memory_operand", fix=fix)
    if "Aligned" in flags and not op.has("alignment"):
        yield op.error("missing value for the 'Aligned' memory operand", "memory_operand")
    if op.has("memory_operand") and "Aligned" not in flags and op.has("alignment"):
        yield op.error("found alignment attribute for non-'Aligned' memory operand", "alignment")


@dialect.syntax("spirv.Variable")
def read_variable(p: OpParser) -> None:
    initializer = None
    if p.accept("init"):
        p.expect("(")
        initializer = p.operand()
        p.expect(")")
    read_variable_decorations(p)
    pointer = types.as_a(read_pointer_type(p), types.POINTER)
    set_enum(p, "storage_class", pointer["storageClass"], p.marks[-1][1])
    if initializer:
        p.add_operand(initializer, pointee_of(pointer))
    p.add_results(pointer)


@dialect.rule("spirv.Variable")
def variable_is_local(op: Op) -> Iterator[Problem]:
    """A `spirv.Variable` is in `Function` storage, starts as a constant or a global's address if at all, and has no
    descriptor set, binding or built-in.
    """
    storage = types.storage_class_of(op.result_type)
    local = Fix.reword(Part("result_type"), storage, "Function") if storage != "Function" else None
    if op.enum("storage_class") != "Function":
        message = (
            "can only be used to model function-level variables. Use spirv.GlobalVariable for module-level variables."
        )
        yield op.error(
            message, "storage_class", fix=case_fix(op, "storage_class", "Function") if op.is_generic else local
        )
    if local:
        yield op.error("storage class must match result pointer's storage class", Part("result_type"), fix=local)
    for initializer in op.operands:
        if initializer.owner is None or not initializer.owner.is_a(*_INITIALIZERS):
            yield op.error("initializer must be the result of a constant or spirv.GlobalVariable op", initializer)
    for name in ("descriptor_set", "binding", "built_in"):
        if op.has(name):
            yield op.error(f"cannot have '{name}' attribute (only allowed in spirv.GlobalVariable)", name)


@dialect.rule("spirv.Variable")
@dialect.rule("spirv.GlobalVariable", since=TRUNK)
def physical_pointer_states_its_aliasing(op: Op) -> Iterator[Problem]:
    """A variable that holds pointers to a physical buffer has exactly one of `aliased_pointer` and
    `restrict_pointer`.
    """
    if not holds_physical_buffer_pointer(pointee_of(op.result_type if op.result_types else declared_type(op))):
        return
    stated = op.has("aliased_pointer") + op.has("restrict_pointer")
    if not stated:
        yield op.error(" with physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'")
    elif stated > 1:
        yield op.error(" with physical buffer pointer must have exactly one aliasing decoration")


def constant_integer(value: Value) -> int | None:
    """The value of an integer `spirv.Constant`."""
    owner = value.owner
    constant = owner.get("value", IntegerAttr) if owner and owner.is_a("spirv.Constant") else None
    return constant.value if constant else None


@dialect.rule("spirv.AccessChain", "spirv.InBoundsAccessChain", "spirv.PtrAccessChain", "spirv.InBoundsPtrAccessChain")
def chain_leads_to_the_result(op: Op) -> Iterator[Problem]:
    """Each index selects within a composite, by a constant in a struct, and the result points to that member in the
    base's storage class.
    """
    base = types.as_a(op.type("base_ptr"), types.POINTER)
    type = pointee_of(base)
    # MLIR names `spirv.AccessChain` in these messages for all these ops.
    prefix, index = "'spirv.AccessChain' op", 0
    for operand in op.values("indices"):
        if isinstance(type, ForeignType):
            raise Undecided
        if not types.is_composite(type):
            message = f"{prefix} cannot extract from non-composite type '{type}' with index {index}"
            yield op.error(message, operand, plain=True)
        index = 0
        if types.is_a(type, types.STRUCT):
            must_be = "index must be an integer spirv.Constant to access element of spirv.struct"
            if (owner := operand.owner) is None:
                yield op.error(f"{prefix} {must_be}", operand, plain=True)
            elif (constant := constant_integer(operand)) is None:
                yield op.error(f"'spirv.AccessChain' {must_be}, but provided {owner.name}", operand, plain=True)
            elif not 0 <= (index := constant) < len(type["memberTypes"]):
                yield op.error(f"{prefix} index {index} out of bounds for '{type}'", operand, plain=True)
        type = types.member_type(type, index)
    expected = pointer_to(type, base["storageClass"])
    message = f"invalid result type: expected '{expected}', but provided '{op.result_type}'"
    yield from types.check_result_type(op, expected, message)


dialect.covered_by_ods(*_ATOMICS)


@dialect.rule(*_ATOMICS, "spirv.ControlBarrier", "spirv.MemoryBarrier", "spirv.MemoryNamedBarrier")
@dialect.rule("spirv.AtomicCompareExchange", "spirv.AtomicCompareExchangeWeak", "spirv.AtomicExchange", since=TRUNK)
def semantics_has_one_ordering(op: Op) -> Iterator[Problem]:
    """Memory semantics have at most one of `Acquire`, `Release`, `AcquireRelease` and `SequentiallyConsistent`."""
    names = (name for name in op.definition.attributes if name.endswith("semantics"))
    for name in (name for name in names if len(_ORDERINGS.intersection(op.flags(name))) > 1):
        is_pair = _ORDERINGS.intersection(op.flags(name)) == {"Acquire", "Release"}
        yield op.error(
            "expected at most one of these four memory constraints to be set: "
            "`Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`",
            name,
            fix=Fix.reword(op.part(name), "Acquire|Release", "AcquireRelease") if is_pair else None,
            plain=True,
        )


@dialect.rule("spirv.EXT.EmitMeshTasks")
def payload_is_a_task_payload(op: Op) -> Iterator[Problem]:
    """A payload is in `TaskPayloadWorkgroupEXT` storage."""
    payload = op.optional_type("payload")
    if payload and types.storage_class_of(payload) != "TaskPayloadWorkgroupEXT":
        yield op.error("payload must be a variable with a storage class of TaskPayloadWorkgroupEXT", "payload")


@dialect.rule("spirv.LifetimeStart", "spirv.LifetimeStop", since=TRUNK)
def lifetime_is_of_a_local(op: Op) -> Iterator[Problem]:
    """Only an object in `Function` storage has a lifetime."""
    if types.storage_class_of(op.type("pointer")) != "Function":
        yield op.error("pointer must have the Function storage class", "pointer")


@dialect.rule("spirv.INTEL.MaskedGather", "spirv.INTEL.MaskedScatter", since=TRUNK)
def each_component_has_a_pointer_and_a_mask(op: Op) -> Iterator[Problem]:
    """The pointers point to the vector's components, and the mask has a bit for each."""
    role, values = ("result", op.result_type) if op.result_types else ("input", op.type("input_vector"))
    pointers, count = op.type("ptr_vector"), types.component_count(values)
    if pointee_of(types.component_type(pointers)) is not types.component_type(values) or (
        types.component_count(pointers) != count
    ):
        yield types.unmet(op, f"pointee type of ptr_vector must match {role} element type", "ptr_vector")
    if types.component_count(op.type("mask")) != count:
        yield types.unmet(op, f"mask must be a vector of i1 matching {role} shape", "mask")
