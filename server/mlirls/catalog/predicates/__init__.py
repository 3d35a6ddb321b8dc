"""The predicate language."""

from __future__ import annotations

from mlirls.catalog.model import AttrConstraint, Expr, ParamDef, TypeConstraint
from mlirls.ir.attributes import Attribute, type_of
from mlirls.ir.types import Type


def accepts(constraint: TypeConstraint | AttrConstraint | ParamDef, value: object) -> bool | None:
    return True if constraint.predicate is True else None


def derive(transform: Expr, source: Type | tuple[Type, ...] | Attribute) -> Type | tuple[Type, ...] | None:
    if transform != ["self"]:
        return None
    return type_of(source) if isinstance(source, Attribute) else source
