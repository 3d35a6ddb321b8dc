"""An attribute's value apart from how it is stored, which changes between versions of MLIR."""

from __future__ import annotations

from contextlib import suppress

from mlirls.ir.attributes import UNIT, ArrayAttr, Attribute, DenseArrayAttr, DialectAttr, IntegerAttr, StringAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import AttributeDef
from mlirls.ir.tree import Signature
from mlirls.ir.types import I1
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.values import Values

_SEGMENTS = ("operandSegmentSizes", "resultSegmentSizes")


def plain(value: Attribute, definition: AttributeDef | None = None) -> object:
    """A flag is a bool, a list a tuple, and a case of an enum its keywords."""
    enum = definition.constraint.enum if definition else None
    match value:
        case IntegerAttr(number) if enum:
            return frozenset(keyword for keyword, case in enum.cases.items() if case == number) or number
        case IntegerAttr(number, type):
            return bool(number) if type is I1 else number
        case StringAttr(text):
            return frozenset((text,))
        case DialectAttr(_, ((_, EnumValue(_, keywords)),)):
            return frozenset(keywords)
        case ArrayAttr(items):
            return tuple(map(plain, items))
        case DenseArrayAttr(element, numbers):
            return tuple(map(bool, numbers)) if element is I1 else numbers
    return True if value is UNIT else value


def plain_attributes(op: Signature, values: Values) -> dict[str, object]:
    """Those that say more than their absence would."""
    found = {}
    for name, value in op.attributes.items():
        definition = op.definition.attributes.get(name) if op.definition else None
        if name not in _SEGMENTS and not (definition and _is_default(value, definition, values)):
            found[name] = plain(value, definition) if definition else value
    return found


def _is_default(value: Attribute, definition: AttributeDef, values: Values) -> bool:
    if definition.default is not None:
        with suppress(ParseError, Unreadable):
            return plain(values.parse_attribute(definition.default), definition) == plain(value, definition)
    return False
