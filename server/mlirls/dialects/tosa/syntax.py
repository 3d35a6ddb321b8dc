"""The hand-written syntax of TOSA ops."""

from __future__ import annotations

from mlirls.dialects.tosa import dialect
from mlirls.ir.attributes import Attribute, DenseElementsAttr, DialectAttr, TypeAttr, type_of
from mlirls.ir.tree import Argument, Region
from mlirls.ir.types import I1, INDEX, ShapedType, TensorType
from mlirls.ir.versions import BASE
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser, Use


def _attribute_or_bare_case(p: OpParser, name: str) -> Attribute:
    declared = p.definition.attributes.get(name)
    if declared and (enum := declared.constraint.enum) and p.peek()[:1].isalpha():
        case, definition = p.enum(enum), str(declared.constraint.definition)
        return DialectAttr(definition, (("value", case),), None, f"#{definition}<{case}>")
    return p.attribute()


@dialect.syntax(
    *("tosa.apply_scale", "tosa.rescale", "tosa.resize", "tosa.argmax", "tosa.max_pool2d", "tosa.clamp"),
    *("tosa.maximum", "tosa.minimum", "tosa.reduce_max", "tosa.reduce_min"),
    *("tosa.matmul_t_block_scaled", "tosa.cast_from_block_scaled", "tosa.cast_to_block_scaled"),
)
def op_with_bare_enum(p: OpParser) -> None:
    """Like any other TOSA op, but its enum may be a bare keyword in the dictionary."""
    operands = p.separated(p.operand)
    dictionary_with_bare_cases(p)
    _read_types(p, operands, [])


@dialect.directive("DictionaryWithBareCases")
def dictionary_with_bare_cases(p: OpParser) -> None:
    def entry() -> None:
        start = p.position
        name = p.keyword()
        p.mark("attribute_name", start, name)
        p.expect("=")
        start = p.position
        p.set(name, _attribute_or_bare_case(p, name), start)

    p.optional_enclosed("{", entry)


def _read_types(p: OpParser, operands: list[Use], arguments: list[Argument]) -> None:
    p.expect(":")
    start = p.position
    type = p.function_type()
    if arguments and len(type.inputs) != len(operands):
        p.fail(f"expected as many input types as operands (expected {len(operands)} got {len(type.inputs)})", start)
    p.add_operands(operands, type.inputs)
    p.add_results(*type.results)
    for argument, input in zip(arguments, type.inputs, strict=False):
        argument.type = input


@dialect.syntax("tosa.cond_if")
def conditional(p: OpParser) -> None:
    """The names in the list of inputs bind nothing: each region declares its own arguments."""

    def assignment() -> Use:
        if not p.at("%"):
            p.fail("expected SSA operand")
        p.advance(p.position + len(p.peek()))
        p.expect("=")
        return p.operand()

    condition, has_inputs = p.operand(), p.at("(") and p.since(BASE)
    inputs = p.enclosed("(", assignment) if has_inputs else []
    p.add_operand(condition, p.colon_type() if p.since(BASE) else TensorType((), I1))
    if has_inputs:
        start = p.position
        type = p.function_type()
        if len(type.inputs) != len(inputs):
            p.fail(f"expected as many input types as operands (expected {len(inputs)} got {len(type.inputs)})", start)
        p.add_operands(inputs, type.inputs)
        p.add_results(*type.results)
    else:
        p.add_results(*p.optional_arrow_types())
    p.add_region(p.region())
    p.add_region(p.region() if p.accept("else") else Region())
    p.attr_dict()


@dialect.syntax("tosa.while_loop")
def while_loop(p: OpParser) -> None:
    arguments, operands = p.assignments() if p.at("(") else ([], [])
    _read_types(p, operands, arguments)
    p.add_region(p.region(arguments))
    p.expect("do")
    p.add_region(p.region())
    p.attr_dict(keyword=True)


@dialect.directive("VariableOpTypeOrInitialValue")
def type_or_initial_value(p: OpParser) -> tuple[DenseElementsAttr, TypeAttr, Attribute | None]:
    start = p.position
    value = p.attribute() if p.accept("=") else None
    type = p.colon_type() if value is None else type_of(value)
    if (value or type or INDEX).is_foreign and not isinstance(type, ShapedType):
        raise Unreadable
    if type is None:
        p.fail("expected Typed attr", start)
    if not isinstance(type, ShapedType):
        p.fail("expected shaped type", start)
    if type.shape is None:
        p.fail("expected ranked type", start)
    sizes = tuple(-1 if size is None else size for size in type.shape)
    stored = sizes[:1] if len(set(sizes)) == 1 else sizes
    return DenseElementsAttr(TensorType((len(sizes),), INDEX), stored), TypeAttr(type.element), value


@dialect.directive("TypeOrAttr", until=20)
def type_or_attribute(p: OpParser) -> tuple[TypeAttr, Attribute | None]:
    if not p.accept("="):
        return TypeAttr(p.colon_type()), None
    start = p.position
    value = p.attribute()
    if (type := type_of(value)) is None:
        if value.is_foreign:
            raise Unreadable
        p.fail("expected Typed attr", start)
    return TypeAttr(type), value
