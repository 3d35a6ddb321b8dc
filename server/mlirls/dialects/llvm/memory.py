"""Allocation, address arithmetic, loads, stores and atomics."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.llvm import dialect
from mlirls.dialects.llvm.keywords import read_flag
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.llvm_atomics import can_be_atomic, check_ordering
from mlirls.dialects.shared.llvm_types import (
    as_vector,
    fields_of,
    is_compatible_float,
    is_llvm,
    is_restricted_target_type,
    old_vector_type,
    scalar_of,
    with_scalar,
)
from mlirls.ir.attributes import DenseArrayAttr, DialectAttr, IntegerAttr, TypeAttr
from mlirls.ir.problems import Fix, Problem, Undecided
from mlirls.ir.types import I32, ForeignType, FunctionType, IntegerType, Type, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op

_DYNAMIC_INDEX = -(2**31)
_BARE_INBOUNDS_FLAG = 1
_WEAK_ORDERINGS = ("not_atomic", "unordered")
_FLOAT_UPDATES = ("fadd", "fsub", "fmin", "fmax", "fminimum", "fmaximum", "fminimumnum", "fmaximumnum")


@dialect.syntax("llvm.alloca")
def read_alloca(p: OpParser) -> None:
    read_flag(p, "inalloca")
    size = p.operand()
    p.expect("x")
    start = p.position
    p.set("elem_type", TypeAttr(p.read_type()), start)
    start = p.position
    alignment = p.attr_dict().get("alignment")
    if isinstance(alignment, IntegerAttr):
        if alignment.value == 0:
            del p.attributes["alignment"]
    elif alignment and not alignment.is_foreign:
        p.fail("expected integer alignment", start)
    p.expect(":")
    start = p.position
    type = p.read_type()
    if not isinstance(type, FunctionType) or (len(type.inputs), len(type.results)) != (1, 1):
        p.fail("expected trailing function type with one argument and one result", start)
    p.add_operand(size, type.inputs[0])
    p.add_results(type.results[0])


@dialect.rule("llvm.alloca")
def type_can_be_allocated(op: Op) -> Iterator[Problem]:
    """Of the target extension types, only SPIR-V's and `aarch64.svcount` can be allocated."""
    if is_restricted_target_type(op.type_attr("elem_type"), "aarch64.svcount"):
        yield op.error("this target extension type cannot be used in alloca", "elem_type")


@dialect.directive("GEPIndices")
def read_indices(p: OpParser) -> tuple[list[Use], DenseArrayAttr]:
    def index() -> Use | int:
        start = p.position
        number = p.optional_integer()
        if number is not None and not -(2**31) <= number < 2**31:
            p.fail("integer value too large", start)
        return p.operand() if number is None else number

    indices = p.separated(index)
    numbers = tuple(_DYNAMIC_INDEX if isinstance(each, Use) else each for each in indices)
    return [each for each in indices if isinstance(each, Use)], DenseArrayAttr(I32, numbers)


@dialect.rule("llvm.getelementptr")
def indices_follow_the_type(op: Op) -> Iterator[Problem]:
    """After the first, each index selects within an array, a vector or a struct. One into a struct is a constant that
    names a field.
    """
    at = "rawConstantIndices"
    indices, type = op.integers(at), op.require("elem_type", TypeAttr).value
    if indices.count(_DYNAMIC_INDEX) != len(op.types("dynamicIndices")):
        yield op.error(f"expected as many dynamic indices as specified in '{at}'", at)
    if op.optional_integer("noWrapFlags") == _BARE_INBOUNDS_FLAG:
        yield op.error("'inbounds_flag' cannot be used directly.", "noWrapFlags")
    for position, index in enumerate(indices[1:], 1):
        if isinstance(type, ForeignType):
            raise Undecided
        if vector := as_vector(type):
            type = vector.element
        elif is_llvm(type, "array"):
            type = type["elementType"]
        elif (fields := fields_of(type)) is None:
            yield op.error(f"type '{type}' cannot be indexed (index #{position})", at)
        elif index == _DYNAMIC_INDEX:
            yield op.error(f"expected index {position} indexing a struct to be constant", at)
        elif not 0 <= index < len(fields):
            yield op.error(f"index {position} indexing a struct is out of bounds: it has {len(fields)} fields", at)
        else:
            type = fields[index]


@dialect.trait_rule("DereferenceableOpInterface")
def only_a_pointer_is_dereferenceable(op: Op) -> Iterator[Problem]:
    """Only an op that gives a pointer is `dereferenceable`."""
    if op.has("dereferenceable") and not is_llvm(op.result_type, "ptr"):
        yield op.error("expected op to return a single LLVM pointer type", "dereferenceable")


def range_fix(op: Op, attribute: str, bounds: DialectAttr, type: Type) -> Fix | None:
    """Gives a range another integer type, if that holds both bounds."""
    lower, upper = bounds["lower"], bounds["upper"]
    if isinstance(type, IntegerType) and max(lower.value.bit_length(), upper.value.bit_length()) < type.width:
        return Fix.reword(op.part(attribute), str(lower.type), str(type))
    return None


@dialect.rule("llvm.load")
def range_suits_the_result(op: Op) -> Iterator[Problem]:
    """A range has the result's integer type, and two different bounds."""
    if (bounds := op.get("range", DialectAttr)) and op.since(TRUNK):
        if bounds["lower"].type is not (loaded := scalar_of(op.result_type)):
            fix = range_fix(op, "range", bounds, loaded)
            yield op.error("expected range bitwidth to match the integer (element) result type", "range", fix=fix)
        if bounds["lower"] is bounds["upper"]:
            yield op.error("expected range to be neither empty nor full", "range")


@dialect.rule("llvm.load", "llvm.store")
def access_is_ordered_soundly(op: Op) -> Iterator[Problem]:
    """An atomic load or store has an alignment, an ordering that suits its direction, and a pointer or a number whose
    width is a power of two from 8 bits. Only an atomic one has a `syncscope`.
    """
    is_load = op.name == "llvm.load"
    type = op.result_type if is_load else op.type("value")
    if op.enum("ordering") not in (None, "not_atomic") and not can_be_atomic(type):
        yield op.error(f"unsupported type '{type}' for atomic access", "ordering")
    yield from check_ordering(op, is_load, op.has("alignment"))


def _update_fault(update: str | None, type: Type) -> str | None:
    if update == "xchg":
        return None if can_be_atomic(type) else "unexpected LLVM IR type for 'xchg' bin_op"
    if update not in _FLOAT_UPDATES:
        is_word = isinstance(type, IntegerType) and type.width in (8, 16, 32, 64)
        return None if is_word else "expected LLVM IR integer type, of 8, 16, 32 or 64 bits"
    if isinstance(type, VectorType) and type.is_scalable:
        return "expected LLVM IR fixed vector type"
    if is_compatible_float(scalar_of(type)):
        return None
    return "expected LLVM IR floating point type" + " for vector element" * isinstance(type, VectorType)


@dialect.rule("llvm.atomicrmw")
def update_suits_the_type(op: Op) -> Iterator[Problem]:
    """An atomic update is at least `monotonic`, and its value suits its kind: floats for `fadd` and the like, any
    atomic type for `xchg`, and otherwise an integer of 8 to 64 bits.
    """
    if fault := _update_fault(op.enum("bin_op"), op.type("val")):
        is_sum = op.enum("bin_op") in ("add", "sub") and is_compatible_float(op.type("val"))
        yield op.error(fault, "val", fix=case_fix(op, "bin_op", f"f{op.enum('bin_op')}") if is_sum else None)
    if op.has("ignore_denormal_mode") and op.since(TRUNK) and op.enum("bin_op") not in _FLOAT_UPDATES:
        yield op.error("expected floating-point operation with 'ignore_denormal_mode'", "ignore_denormal_mode")
    if op.enum("ordering") in _WEAK_ORDERINGS:
        yield op.error("expected at least 'monotonic' ordering", "ordering", fix=case_fix(op, "ordering", "monotonic"))


@dialect.rule("llvm.cmpxchg")
def exchange_is_ordered_soundly(op: Op) -> Iterator[Problem]:
    """A compare-and-exchange is on a type that can be atomic, and both orderings are at least `monotonic`. That of
    failure is neither `release` nor `acq_rel`.
    """
    if not can_be_atomic(op.type("val")):
        yield op.error("unexpected LLVM IR type", "val")
    for name in ("success_ordering", "failure_ordering"):
        if op.enum(name) in _WEAK_ORDERINGS:
            yield op.error("ordering must be at least 'monotonic'", name, fix=case_fix(op, name, "monotonic"))
    if (failure := op.enum("failure_ordering")) in ("release", "acq_rel"):
        fix = case_fix(op, "failure_ordering", "acquire" if failure == "acq_rel" else "monotonic")
        yield op.error("failure ordering cannot be 'release' or 'acq_rel'", "failure_ordering", fix=fix)


@dialect.rule("llvm.fence")
def fence_orders_something(op: Op) -> Iterator[Problem]:
    """A fence is `acquire`, `release`, `acq_rel` or `seq_cst`."""
    if op.enum("ordering") in (*_WEAK_ORDERINGS, "monotonic"):
        fix = case_fix(op, "ordering", "seq_cst")
        yield op.error("can be given only acquire, release, acq_rel, and seq_cst orderings", "ordering", fix=fix)


dialect.carries_over("llvm.intr.masked.gather", "llvm.intr.masked.scatter", since=TRUNK)


@dialect.rule("llvm.intr.masked.gather", "llvm.intr.masked.scatter")
def each_lane_has_a_pointer(op: Op) -> Iterator[Problem]:
    """A gather or a scatter has a pointer for each element of its vector."""
    lanes = op.result_type if op.result_types else op.type("value")
    expected = with_scalar(lanes, scalar_of(op.type("ptrs")))
    if as_vector(op.type("ptrs")) is not expected:
        if is_llvm(op.type("ptrs"), "vec") and isinstance(expected, VectorType):
            expected = old_vector_type(expected.element_count, expected.element, expected.is_scalable)
        yield op.error(f"expected operand #{op.positions('ptrs')[0] + 1} type to be '{expected}'", "ptrs")
