"""An op's attributes as people write them, rather than as MLIR stores them."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.catalog.store import Catalog
from mlirls.ir.attributes import DYNAMIC, ArrayAttr, Attribute, DenseArrayAttr, DialectAttr, IntegerAttr
from mlirls.ir.base import EnumValue, comma
from mlirls.ir.definitions import AttrConstraint, AttributeDef, EnumDef, Expr, OpDef
from mlirls.ir.tree import Node
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats.elements import Custom, Variable, parse_format, walk
from mlirls.syntax.reader import enum_value
from mlirls.verify.inspection import declared_of

_GAPS = (DYNAMIC, -(2**31))
"""What a list of constants holds where the op has an operand."""
_MOST_ITEMS = 40


def enum_in(catalog: Catalog, constraint: AttrConstraint) -> EnumDef | None:
    """The attribute's own, or that of its items."""
    if constraint.enum or constraint.storage != "ArrayAttr":
        return constraint.enum
    named = filter(None, map(catalog.attribute, _attributes_named(constraint.predicate)))
    return next((each.params[0].enum for each in named if len(each.params) == 1), None)


def _attributes_named(predicate: Expr) -> Iterator[str]:
    if isinstance(predicate, list):
        yield from (name for part in predicate for name in _attributes_named(part))
    elif isinstance(predicate, str) and predicate.startswith("#"):
        yield predicate[1:]


def demand(catalog: Catalog, constraint: AttrConstraint) -> str:
    """ODS describes an enum by its numbers, or by a name from C++."""
    enum = enum_in(catalog, constraint)
    if enum is None or not enum.cases:
        return constraint.summary.removesuffix(".")
    lead = "a list of" if constraint.enum is None else "any of" if enum.is_bits else "one of"
    return f"{lead} {comma(list(enum.cases)[:_MOST_ITEMS])}{', …' * (len(enum.cases) > _MOST_ITEMS)}"


def cases_of(enum: EnumDef, value: Attribute) -> tuple[str, ...]:
    """The case or the flags that an attribute stands for; none if it is not one of the enum's."""
    if isinstance(value, IntegerAttr):
        number = value.value % 2**enum.width
    elif isinstance(value, DialectAttr) and len(value.params) == 1 and isinstance(value.params[0][1], EnumValue):
        number = value.params[0][1].number
    else:
        return ()
    whole = [case for case, each in enum.cases.items() if each == number][:1]
    flags = enum_value(enum, number).keywords
    return tuple(whole) or (flags if sum(enum.cases[flag] for flag in flags) == number else ())


def as_written(catalog: Catalog, node: Node, declared: AttributeDef, value: Attribute) -> str | Attribute:
    enum = enum_in(catalog, declared.constraint)
    if enum and (cases := cases_of(enum, value)):
        return comma(cases)
    if enum and isinstance(value, ArrayAttr):
        return f"[{comma(comma(cases_of(enum, item)) or item for item in value.items[:_MOST_ITEMS])}]"
    if isinstance(value, DenseArrayAttr) and declared.constraint.storage.startswith(("DenseI", "DenseF")):
        return f"[{comma(with_operands(node, declared.name, value))}{', …' * (len(value.values) > _MOST_ITEMS)}]"
    return value


def with_operands(node: Node, name: str, constants: DenseArrayAttr) -> list[str]:
    """A list such as `[%i, 0]` is stored as an attribute with gaps, and a group of operands that fills them."""
    definition = node.signature.definition
    group = _partner(definition, name) if definition else None
    operands = iter(operands_in(node, group) if group else ())
    gaps = _GAPS if group else _GAPS[:1]
    return [next(operands, "?") if each in gaps else str(each) for each in constants.values[:_MOST_ITEMS]]


def operands_in(node: Node, group: str) -> tuple[str, ...]:
    """Their names; none if the op is too broken to tell."""
    signature = node.signature
    if not signature.is_complete or signature.definition is None:
        return ()
    groups = zip(signature.definition.operands, declared_of(signature).operand_groups, strict=False)
    return next((tuple(node.operands[at.start : at.stop]) for each, at in groups if each.name == group), ())


def _partner(definition: OpDef, attribute: str) -> str | None:
    """The operands that one directive reads together with an attribute."""
    try:
        elements = parse_format(definition.format or "")
    except ParseError:
        return None
    for custom in (each for each in walk(elements) if isinstance(each, Custom)):
        names = [each.name for each in custom.arguments if isinstance(each, Variable)]
        if attribute in names[1:] and (before := names[names.index(attribute) - 1]) in definition.groups:
            return before
    return None
