"""The types that a guess reads or infers."""

from __future__ import annotations

from collections.abc import Callable

from mlirls.catalog.predicates import accepts
from mlirls.ir.definitions import OpDef, TypeConstraint
from mlirls.ir.types import UNKNOWN, DialectType, Type
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.formats.op_assembly import sole_type
from mlirls.syntax.op_parser import OpParser, Use


def sizes_after_type(p: OpParser) -> list[Use]:
    """`{%a, %b}`, which gives the dynamic sizes of the type before it."""
    saved = p.save()
    has_sizes = p.accept("{") and p.at("%")
    p.restore(saved)
    return p.operands("{") if has_sizes else []


def tied_type(p: OpParser, type_of: Callable[[str], Type]) -> Type:
    """A type, or a result that is tied to a value: `%x`, which has that value's type, or `%x as type`."""
    if not p.at("%"):
        return p.read_type()
    name = p.operand().name
    return p.read_type() if p.accept("as") else type_of(name)


def implied_type(p: OpParser, constraint: TypeConstraint) -> Type:
    return sole_type(p, constraint) or UNKNOWN


def require_own(constraint: TypeConstraint, type: Type) -> None:
    """A lone builtin type may well be that of an element or a pointee, unless ODS confirms that it fits."""
    if not (type.is_foreign or isinstance(type, DialectType) or accepts(constraint, type)):
        raise Unreadable


def have_one_type(definition: OpDef, first: str, second: str) -> bool:
    """Whether ODS says so of two groups."""
    if first == second or "SameOperandsAndResultType" in definition.traits:
        return True
    if "SameTypeOperands" in definition.traits and {first, second} <= {each.name for each in definition.operands}:
        return True
    copies = (each for each in definition.derivations if each.transform == ["self"])
    return any({each.source, each.target} == {first, second} for each in copies)
