"""Comparisons, casts, and the ops on vectors and aggregates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.llvm import dialect
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.llvm_types import (
    address_space,
    as_vector,
    fields_of,
    is_compatible,
    is_llvm,
    is_restricted_target_type,
    old_vector_type,
    scalar_of,
    struct_type,
    with_scalar,
)
from mlirls.dialects.shared.shapes import wrong_result
from mlirls.ir.attributes import Attribute, DialectAttr, IntegerAttr, StringAttr
from mlirls.ir.problems import NAME, Code, Fix, Problem
from mlirls.ir.types import I1, UNKNOWN, ForeignType, IntegerType, Type, VectorType
from mlirls.ir.versions import BASE, TRUNK
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op, integers_of


@dialect.directive("CmpPredicate", since=TRUNK)
def read_predicate(p: OpParser) -> Attribute:
    start, enum = p.position, p.definition.attributes["predicate"].constraint.enum
    if enum is None:
        raise Unreadable
    saved, word = p.save(), p.attribute_of_kind(StringAttr).value
    if word not in enum.cases:
        near = nearest(word, enum.cases)
        message = f"'{word}' is an incorrect value of the 'predicate' attribute"
        raise ParseError(message, start, p.end, Code.INVALID_ATTRIBUTE, near and f'"{near}"', meant=near)
    if p.text[start] == '"':  # Read again as an enum, so that hover and completion know its cases.
        p.restore(saved)
        p.marks.pop()
        p.enum(enum)
    return IntegerAttr(enum.cases[word])


@dialect.syntax("llvm.icmp", "llvm.fcmp", until=BASE)
def read_comparison(p: OpParser) -> None:
    start = p.position
    p.set("predicate", read_predicate(p), start)
    left = p.operand()
    p.expect(",")
    right = p.operand()
    p.attr_dict()
    p.expect(":")
    start = p.position
    type = p.read_type()
    if not is_compatible(type):
        p.fail("expected LLVM dialect-compatible type", start, Code.INVALID_TYPE)
    p.add_operands([left, right], type)
    p.add_results(UNKNOWN if isinstance(type, ForeignType) else with_scalar(type, I1))


@dialect.directive("LLVMOpAttrs", until=19)
def read_attributes(p: OpParser) -> dict[str, Attribute]:
    return p.attr_dict()


@dialect.directive("OverflowFlags", until=20)
def read_overflow_flags(p: OpParser) -> Attribute:
    if p.accept("overflow"):
        return p.short_attribute("llvm.overflow")
    return p.values.parse_attribute("#llvm.overflow<none>")


@dialect.rule("llvm.add", "llvm.sub", "llvm.mul", "llvm.shl", "llvm.trunc", until=20)
def overflow_flags_are_an_attribute(op: Op) -> Iterator[Problem]:
    """`overflowFlags` is an `#llvm.overflow` attribute."""
    flags = op.attr("overflowFlags") if "overflowFlags" in op.as_written.property_names else None
    if flags and not (isinstance(flags, DialectAttr) and flags.name == "llvm.overflow"):
        yield op.error(
            "property 'overflowFlags' failed to satisfy constraint: LLVM integer overflow flags", "overflowFlags"
        )


def _member_at(container: Type, position: Sequence[int]) -> Type | str:
    """The type at a position in an aggregate, or why there is none."""
    if not is_compatible(container):
        return f"expected LLVM IR Dialect type, got '{container}'"
    type = container
    for index in position:
        if isinstance(type, ForeignType):
            return UNKNOWN
        if is_llvm(type, "array"):
            count, member = type["numElements"], type["elementType"]
        elif (fields := fields_of(type)) is not None:
            count, member = len(fields), fields[index] if 0 <= index < len(fields) else UNKNOWN
        else:
            return f"expected LLVM IR structure/array type, got: '{type}'"
        if not 0 <= index < count:
            return f"position out of bounds: {index}"
        type = member
    return type


@dialect.directive("InsertExtractValueElementType")
def member_type(p: OpParser, container: Type, position: Attribute) -> Type:
    found = _member_at(container, integers_of(position))
    if isinstance(found, str):
        written = [(start, end) for kind, start, end, key in p.marks if kind == "attribute" and key == "position"]
        start, end = written[-1] if written and is_compatible(container) else (p.start, p.end)
        raise ParseError(found, start, end, Code.VERIFIER)
    return found


@dialect.rule("llvm.extractvalue", "llvm.insertvalue")
def value_has_the_type_of_the_member(op: Op) -> Iterator[Problem]:
    """The position leads to a member of the array or struct, and the value has that member's type."""
    container = op.type("container")
    member = _member_at(container, op.integers("position"))
    if isinstance(member, str):
        yield op.error(member, "position")
    elif op.name == "llvm.insertvalue":
        if differ(op.type("value"), member):
            message = f"Type mismatch: cannot insert '{op.type('value')}' into '{container}'"
            yield op.error(message, "value", code=Code.TYPE_MISMATCH)
    elif differ(op.result_type, member):
        yield op.error(
            f"Type mismatch: extracting from '{container}' should produce '{member}' "
            f"but this op returns '{op.result_type}'",
            "res",
            fix=None if member.is_foreign else Fix.replace(op.type_part("res"), str(member)),
            code=Code.TYPE_MISMATCH,
        )


@dialect.directive("ShuffleType")
def shuffled_type(p: OpParser, source: Type, mask: Attribute) -> Type:
    if isinstance(source, ForeignType):
        return UNKNOWN
    if is_llvm(source, "vec"):
        return old_vector_type(len(integers_of(mask)), source["elementType"], source["scalable"])
    if not isinstance(source, VectorType) or source.rank != 1:
        p.fail("expected an LLVM compatible vector type", p.start, Code.INVALID_TYPE)
    return VectorType((len(integers_of(mask)),), source.element, source.scalable)


@dialect.rule("llvm.shufflevector")
def scalable_shuffle_is_a_splat(op: Op) -> Iterator[Problem]:
    """A shuffle of scalable vectors has only zeros in its mask."""
    source = as_vector(op.type("v1"))
    if source and source.is_scalable and any(op.integers("mask")):
        yield op.error("expected a splat operation for scalable vectors", "mask")


@dialect.rule("llvm.zext", "llvm.sext")
def extension_widens(op: Op) -> Iterator[Problem]:
    """An extension gives wider integers, in the operand's shape."""
    source, result = op.type("arg"), op.result_type
    narrow, wide = scalar_of(source), scalar_of(result)
    shaped = with_scalar(source, wide)
    if isinstance(source, VectorType) and not isinstance(result, VectorType):
        yield wrong_result(op, "input type is a vector but output type is an integer", shaped, plain=True)
    if isinstance(result, VectorType) and not isinstance(source, VectorType):
        yield wrong_result(op, "input type is an integer but output type is a vector", shaped, plain=True)
    if shaped is not result:
        yield wrong_result(op, "input and output vectors are of incompatible shape", shaped, plain=True)
    if isinstance(narrow, IntegerType) and isinstance(wide, IntegerType) and wide.width <= narrow.width:
        message = "integer width of the output type is smaller or equal to the integer width of the input type"
        yield op.error(message, "res", plain=True)


def _other_cast(op: Op, name: str) -> Fix | None:
    keeps_the_shape = with_scalar(op.type("arg"), scalar_of(op.result_type)) is op.result_type
    return Fix.reword(NAME, op.name, f"llvm.{name}") if keeps_the_shape else None


@dialect.rule("llvm.bitcast")
def pointers_stay_pointers(op: Op) -> Iterator[Problem]:
    """A bitcast takes a pointer only to a pointer in the same address space, and a vector of them only to such a
    vector.
    """
    source, result = op.type("arg"), op.result_type
    if is_llvm(scalar_of(source), "byte") or is_llvm(scalar_of(result), "byte"):
        return
    source_space, result_space = address_space(scalar_of(source)), address_space(scalar_of(result))
    if (source_space is None) != (result_space is None):
        number, cast = (result, "ptrtoint") if result_space is None else (source, "inttoptr")
        fix = _other_cast(op, cast) if isinstance(scalar_of(number), IntegerType) else None
        yield op.error("can only cast pointers from and to pointers", "res", fix=fix)
    if source_space is None:
        return
    if as_vector(result) and not as_vector(source):
        yield wrong_result(op, "cannot cast pointer to vector of pointers", scalar_of(result))
    if as_vector(source) and not as_vector(result):
        yield wrong_result(op, "cannot cast vector of pointers to pointer", with_scalar(source, result))
    if source_space != result_space:
        message = "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead"
        yield op.error(message, "res", fix=_other_cast(op, "addrspacecast"))


@dialect.rule("llvm.mlir.zero")
def type_has_a_zero(op: Op) -> Iterator[Problem]:
    """Of the target extension types, only SPIR-V's have a zero."""
    if is_restricted_target_type(op.result_type):
        yield op.error("target extension type does not support zero-initializer", "res")


@dialect.rule("llvm.intr.sincos", "llvm.intr.modf")
def result_is_a_pair(op: Op) -> Iterator[Problem]:
    """The result is a struct of two values of the operand's type."""
    if fields_of(op.result_type) != (pair := (op.type("val"),) * 2):
        article = "a" if op.versions.since == TRUNK else "an"
        expected = f"{article} homogeneous struct with two elements matching the operand type"
        yield wrong_result(op, f"expected result type to be {expected}, but got '{op.result_type}'", struct_type(pair))
