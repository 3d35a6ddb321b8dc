"""Reading the attribute or property that a variable of an op's format names."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from mlirls.ir.attributes import FALSE, TRUE, UNIT, ArrayAttr, Attribute, IntegerAttr, StringAttr
from mlirls.ir.definitions import AttrConstraint, AttributeDef
from mlirls.ir.types import I64, IntegerType
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats.elements import FormatError
from mlirls.syntax.formats.parametric import attempt
from mlirls.syntax.formats.storage import DENSE_ARRAYS, attribute_reader, read_number
from mlirls.syntax.op_parser import OpParser

Read = Callable[["OpParser"], Attribute | None]
Test = Callable[["OpParser"], bool]
_FIRST_CHARACTERS = {"ArrayAttr": "[", "StringAttr": '"', "SymbolRefAttr": "@", "FlatSymbolRefAttr": "@"}


def is_unit(attribute: AttributeDef) -> bool:
    return attribute.constraint.storage == "UnitAttr"


def value_reader(attribute: AttributeDef, qualified: bool, may_be_absent: bool) -> Read:
    constraint = attribute.constraint
    if attribute.property_kind:
        return _property(attribute, may_be_absent)
    if constraint.enum and not constraint.definition:
        read, starts = _enum(constraint), _starts_enum(constraint)
    elif constraint.is_symbol_name:
        read, starts = (lambda p: StringAttr(p.symbol_name())), (lambda p: p.at("@"))
    else:
        read, starts = _plain(constraint, qualified), _starts_plain(constraint)
        if may_be_absent and not qualified and (constraint.definition or constraint.storage in DENSE_ARRAYS):
            return lambda p: read(p) if p.at("#") else _backtracking(read, p)
    return (lambda p: read(p) if starts(p) else None) if may_be_absent else read


def case_reader(attribute: AttributeDef, may_be_absent: bool) -> Read:
    """`enum($x)`: the bare case, however the attribute is written elsewhere."""
    constraint, enum = attribute.constraint, attribute.constraint.enum
    if enum is None:
        raise FormatError(f"{attribute.name} is no enum")
    starts = _starts_enum(constraint)
    return lambda p: (
        p.values.enum_attribute(constraint, p.enum(enum).number) if starts(p) or not may_be_absent else None
    )


def _backtracking(read: Read, p: OpParser) -> Attribute | None:
    """Only its own parser knows what starts an attribute that has no prefix."""
    saved, marks = p.save(), len(p.marks)
    try:
        return read(p)
    except ParseError:
        p.restore(saved)
        del p.marks[marks:]
        return None


def _enum(constraint: AttrConstraint) -> Read:
    enum = constraint.enum
    assert enum
    single = replace(enum, is_bits=False)
    return lambda p: p.values.enum_attribute(
        constraint, p.enum(single if enum.is_bits and not p.at('"') else enum).number
    )


def _starts_enum(constraint: AttrConstraint) -> Test:
    cases = constraint.enum.cases if constraint.enum else {}
    return lambda p: p.at('"') or p.peek() in cases


def _plain(constraint: AttrConstraint, qualified: bool) -> Read:
    return attribute_reader(constraint.storage, constraint.definition, qualified, constraint.value_type)


def _starts_plain(constraint: AttrConstraint) -> Test:
    if first := "#" if constraint.definition else _FIRST_CHARACTERS.get(constraint.storage):
        return lambda p: p.at(first)
    takes_dictionary = constraint.storage in ("Attribute", "DictionaryAttr")
    return lambda p: p.values.starts_attribute(p) and (takes_dictionary or not p.at("{"))


def _property(attribute: AttributeDef, may_be_absent: bool) -> Read:
    item = _property_item(attribute)

    def optional(p: OpParser) -> Attribute:
        if p.accept("none"):
            return ArrayAttr(())
        is_wrapped = p.accept("some")
        p.expect(*"<" * is_wrapped)
        value = item(p)
        p.expect(*">" * is_wrapped)
        return ArrayAttr((value,) if value else ())

    def array(p: OpParser) -> Attribute:
        return ArrayAttr(tuple(filter(None, p.enclosed("[", lambda: item(p)))))

    read: Read = {"optional": optional, "array": array, None: item}[attribute.property_wrapper]
    if not may_be_absent:
        return read
    if keyword := attribute.property_keyword:
        return lambda p: read(p) if p.sees(keyword) else None
    if attribute.constraint.enum and not attribute.property_wrapper:
        starts = _starts_enum(attribute.constraint)
        return lambda p: read(p) if starts(p) else None
    return lambda p: attempt(read, p)


def _property_item(attribute: AttributeDef) -> Read:
    constraint, keyword = attribute.constraint, attribute.property_keyword

    def integer(p: OpParser) -> Attribute:
        type = p.values.parse_type(constraint.value_type or "i64")
        return IntegerAttr(int(read_number(p, type if isinstance(type, IntegerType) else I64)), type)

    def case(p: OpParser) -> Attribute:
        assert constraint.enum
        p.expect(*((keyword, "<") if keyword else ()))
        number = p.enum(constraint.enum).number
        p.expect(*((">",) if keyword else ()))
        return p.values.enum_attribute(constraint, number)

    readers: dict[str | None, Read] = {
        "int": integer,
        "enum": case,
        "bool": lambda p: TRUE if p.integer(1) else FALSE,
        "string": lambda p: StringAttr(p.string()),
        "unit": lambda p: UNIT if p.keyword(("unit", "unit_absent")) == "unit" else None,
    }
    if attribute.property_kind not in readers:
        raise FormatError(f"the property {attribute.name} has a parser of its own")
    return readers[attribute.property_kind]
