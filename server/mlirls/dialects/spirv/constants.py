"""Constants and specialization constants."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.functions import differ
from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.structure import SPEC_CONSTANTS, declared_type, define_symbol, read_flat_symbol, resolve
from mlirls.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    FloatAttr,
    IntegerAttr,
    SparseElementsAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    type_of,
)
from mlirls.ir.problems import Code, Problem, Undecided
from mlirls.ir.types import NONE, UNKNOWN, DialectType, FloatType, IntegerType, ShapedType, TensorType, Type
from mlirls.ir.versions import BASE, TRUNK
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_REPLICATE = "spirv.EXT.SpecConstantCompositeReplicate"
_CONSTANT_SOURCES = ("spirv.Constant", "spirv.mlir.referenceof", "spirv.SpecConstantOperation")


@dialect.syntax("spirv.Constant")
def read_constant(p: OpParser) -> None:
    value = p.attribute()
    p.set("value", value)
    type = type_of(value)
    if value.is_foreign and not isinstance(value, ArrayAttr):
        type = p.read_type() if p.accept(":") else type or UNKNOWN
    elif (
        type is None or type is NONE or isinstance(type, TensorType) or (types.is_a(type, types.TENSOR) and p.sees(":"))
    ):
        type = p.colon_type()
    p.add_results(type)


def _not_of_its_type(value_type: Type, type: Type) -> str:
    mismatch = f"result or element type ('{type}') does not match value type ('{value_type}')"
    return f"{mismatch}, must be the same or spirv.array"


def _elements_mismatch(value_type: ShapedType, type: Type) -> str | None:
    """Elements fill a value of their own type, or nested arrays of as many scalars."""
    if value_type is type:
        return None
    if not types.is_a(type, types.ARRAY):
        return _not_of_its_type(value_type, type)
    element: Type = type
    count = 1
    while types.is_a(element, types.ARRAY):
        count, element = count * element["elementCount"], element["elementType"]
    value_element, value_count = value_type.element, value_type.element_count
    if not isinstance(element, IntegerType | FloatType):
        return "only support nested array result type"
    if element is not value_element:
        return f"result element type ('{element}') does not match value element type ('{value_element}')"
    if value_count is not None and count != value_count:
        return f"result number of elements ({count}) does not match value number of elements ({value_count})"
    return None


def _struct_mismatch(op: Op, value: ArrayAttr, type: DialectType) -> str | None:
    members = type["memberTypes"]
    if type["identifier"]:
        return "cannot have an identified struct as a constant type"
    if len(value.items) != len(members):
        return f"number of constituents ({len(value.items)}) does not match number of struct members ({len(members)})"
    pairs = dict.fromkeys(zip(value.items, members, strict=True))
    return next(filter(None, (_mismatch(op, item, member) for item, member in pairs)), None)


def _mismatch(op: Op, value: Attribute, type: Type) -> str | None:
    if types.is_a(type, types.COOPERATIVE_MATRIX) and not (isinstance(value, DenseElementsAttr) and value.is_splat):
        return f"expected a splat dense attribute for cooperative matrix constant, but found {value}"
    if isinstance(value, IntegerAttr | FloatAttr):
        return None if value.type is type else f"result type ('{type}') does not match value type ('{value.type}')"
    if isinstance(value, DenseElementsAttr | SparseElementsAttr):
        return _elements_mismatch(value.type, type)
    if not isinstance(value, ArrayAttr):
        return f"cannot have attribute: {value}"
    if types.is_a(type, types.STRUCT) and not op.until(BASE):
        return _struct_mismatch(op, value, type)
    if not types.is_a(type, types.ARRAY):
        return f"must have spirv.array{' or spirv.struct' * op.since(TRUNK)} result type for array value"
    # Aliases can repeat one item exponentially often.
    return next(filter(None, (_mismatch(op, item, type["elementType"]) for item in dict.fromkeys(value.items))), None)


def _fitting_type(value: Attribute, stated: Type) -> Type | None:
    """None if SPIR-V has no such type, or the nesting of the stated arrays would be lost."""
    if isinstance(value, DenseElementsAttr) and types.is_a(stated, types.ARRAY):
        is_flat = types.is_scalar(types.member_type(stated))
        count, element = value.type.element_count, value.type.element
        return types.array_of(element, count) if count and is_flat and types.is_scalar(element) else None
    found = type_of(value)
    return found if found and (types.is_scalar(found) or types.is_composite(found)) else None


@dialect.rule("spirv.Constant")
def value_fits_the_type(op: Op) -> Iterator[Problem]:
    """A constant has its value's type, or is an array that the value's elements or items fill. After MLIR 22, a list
    may fill a struct too.
    """
    if message := _mismatch(op, value := op.require("value", Attribute), op.result_type):
        fitting = _fitting_type(value, op.result_type)
        fix = types.result_fix(fitting) if fitting and not _mismatch(op, value, fitting) else None
        yield op.error(message, "value", fix=fix, code=Code.TYPE_MISMATCH)


@dialect.rule("spirv.Constant", foreign=True)
def matrix_or_tensor_keeps_its_type(op: Op) -> Iterator[Problem]:
    """A constant whose value is a matrix or an ARM tensor has that value's type."""
    stated, type = type_of(op.require("value", Attribute)), op.result_type
    if types.is_a(stated, types.COOPERATIVE_MATRIX, types.TENSOR, types.MATRIX) and not types.is_a(type, types.ARRAY):
        if differ(stated, type):
            yield op.error(
                _not_of_its_type(stated, type), "value", fix=types.result_fix(stated), code=Code.TYPE_MISMATCH
            )


def _type_of_value(value: Attribute) -> Type | None:
    if not isinstance(value, ArrayAttr):
        return type_of(value) or (NONE if isinstance(value, StringAttr) else None)
    element = _type_of_value(value.items[0]) if value.items else None
    return element and types.array_of(element, len(value.items))


@dialect.rule("spirv.EXT.ConstantCompositeReplicate")
def replicated_value_is_a_member(op: Op) -> Iterator[Problem]:
    """What is replicated has the type of the composite's members, at some depth."""
    found = _type_of_value(op.require("value", Attribute))
    if found is None:
        yield op.error("unknown value attribute type", "value", plain=True)
    members = [types.member_type(op.result_type)]
    while types.is_composite(members[-1]):
        members.append(types.member_type(members[-1]))
    if found not in members and not members[-1].is_foreign:
        expected = " or ".join(f"'{member}'" for member in members)
        message = f"expected value attribute type {expected}, but got: '{found}'"
        yield op.error(message, "value", code=Code.TYPE_MISMATCH, plain=True)


@dialect.syntax("spirv.SpecConstant")
def read_spec_constant(p: OpParser) -> None:
    define_symbol(p)
    if p.accept("spec_id"):
        p.expect("(")
        p.set("spec_id", p.attribute_of_kind(IntegerAttr))
        p.expect(")")
    p.expect("=")
    p.set("default_value", p.attribute())


@dialect.rule("spirv.SpecConstant")
def default_value_is_a_scalar(op: Op) -> Iterator[Problem]:
    """A specialization constant's default is a bool, an integer or a float of a width that SPIR-V has, and its
    `spec_id` is not negative.
    """
    spec_id, value = op.attributes.get("spec_id"), op.attr("default_value")
    if isinstance(spec_id, IntegerAttr) and spec_id.value < 0:
        yield op.error("SpecId cannot be negative", "spec_id")
    if not isinstance(value, IntegerAttr | FloatAttr):
        yield op.error("default value can only be a bool, integer, or float scalar", "default_value")
    elif not types.is_scalar(value.type):
        yield op.error("default value bitwidth disallowed", "default_value")


@dialect.syntax("spirv.SpecConstantComposite", _REPLICATE)
def read_spec_constant_composite(p: OpParser) -> None:
    define_symbol(p)
    p.expect("(")
    start = p.position
    if p.name == _REPLICATE:
        p.set("constituent", read_flat_symbol(p))
    else:
        p.set("constituents", ArrayAttr(tuple(p.separated(lambda: read_flat_symbol(p)))), start)
    p.expect(")", ":")
    start = p.position
    p.set("type", TypeAttr(p.read_type()), start)


@dialect.rule("spirv.SpecConstantComposite", _REPLICATE)
def type_is_a_composite(op: Op) -> Iterator[Problem]:
    """A composite specialization constant has a composite type."""
    if not types.is_composite(type := declared_type(op)):
        yield op.error(f"result type must be a composite type, but provided '{type}'", "type", plain=True)


@dialect.rule("spirv.SpecConstantComposite")
def constituents_fit_the_members(op: Op) -> Iterator[Problem]:
    """A composite specialization constant names a specialization constant for each member, of its type."""
    type, constituents = declared_type(op), op.array("constituents")
    if types.is_a(type, types.COOPERATIVE_MATRIX):
        yield op.error(f"unsupported composite type  '{type}'", "type", plain=True)
    if len(constituents) != (count := types.member_count(type) or 0):
        message = f"has incorrect number of operands: expected {count}, but provided {len(constituents)}"
        yield op.error(message, "constituents", plain=True)
    for position, reference in enumerate(constituents):
        if not isinstance(reference, SymbolRefAttr):
            raise Undecided
        message, is_trunk = f"constituent {reference} is not a spec constant", op.versions.since == TRUNK
        if is_trunk:
            allowed = "must reference a spirv.SpecConstant or spirv.SpecConstantComposite"
            name = f'"{reference.leaf}"'
            message = (
                f"unsupported constituent {name}: {allowed}"
                if op.lookup(reference)
                else f"unknown constituent symbol {name}"
            )
        kinds = SPEC_CONSTANTS if is_trunk else (*SPEC_CONSTANTS, _REPLICATE)
        constant = resolve(op, "constituents", reference, kinds, message, plain=is_trunk)
        if isinstance(constant, Problem):
            yield constant
        elif differ(found := declared_type(constant), expected := types.member_type(type, position)):
            message = f"has incorrect types of operands: expected '{expected}', but provided '{found}'"
            yield op.error(message, "constituents", code=Code.TYPE_MISMATCH, plain=True)


@dialect.rule(_REPLICATE)
def replicated_constant_is_a_member(op: Op) -> Iterator[Problem]:
    """What is replicated is a `spirv.SpecConstant` with the type of the composite's members."""
    reference = op.require("constituent", SymbolRefAttr)
    if (constant := op.lookup(reference)) is None:
        message = "splat spec constant reference defining constituent not found"
        yield op.undefined_symbol("constituent", reference, message, plain=True)
    elif not constant.is_a("spirv.SpecConstant"):
        yield op.error("constituent is not a spec constant", "constituent", plain=True)
    elif differ(found := declared_type(constant), expected := types.member_type(declared_type(op))):
        message = f"constituent has incorrect type: expected '{expected}', but provided '{found}'"
        yield op.error(message, "constituent", code=Code.TYPE_MISMATCH, plain=True)


@dialect.rule("spirv.mlir.referenceof")
def reference_has_the_constant_type(op: Op) -> Iterator[Problem]:
    """A reference names a specialization constant, and has that constant's type."""
    message = "expected spirv.SpecConstant or spirv.SpecConstantComposite symbol"
    constant = resolve(op, "spec_const", op.require("spec_const", SymbolRefAttr), SPEC_CONSTANTS, message)
    if isinstance(constant, Problem):
        yield constant
        return
    type = declared_type(constant)
    message = f"result type mismatch with the referenced specialization constant's type '{type}'"
    yield from types.check_result_type(op, type, message)


@dialect.syntax("spirv.SpecConstantOperation")
def read_spec_constant_operation(p: OpParser) -> None:
    p.expect("wraps")
    start, body = p.position, p.add_region(p.wrapped_op())
    wrapped = body.blocks[0].nodes[0].signature
    if not wrapped.result_types:
        p.fail("invalid enclosed op: it has no result", start)
    p.ensure_terminator(body)
    p.add_results(wrapped.result_types[0])
    p.attr_dict()


@dialect.rule("spirv.SpecConstantOperation")
def wrapped_op_computes_a_constant(op: Op) -> Iterator[Problem]:
    """One op is wrapped, of those that a specialization constant may use, and its operands are constants."""
    ops = op.regions[0].blocks[0].ops
    if len(ops) != 2:
        yield op.error("expected exactly 2 nested ops")
    if not ops[0].has_trait("UsableInSpecConstantOp"):
        yield op.error(f"invalid enclosed op: '{ops[0].name}' cannot be used in a specialization constant")
    for operand in ops[0].operands:
        if operand.owner is None or not operand.owner.is_a(*_CONSTANT_SOURCES):
            yield op.error("invalid operand, must be defined by a constant operation")
