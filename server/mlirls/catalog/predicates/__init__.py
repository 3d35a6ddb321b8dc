"""Evaluates ODS constraints. A predicate answers yes, no, or None for "cannot tell"; only no is an error."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mlirls.catalog.predicates.evaluation import CANNOT_TELL, Compiled, compile_expression, is_decidable, verdict
from mlirls.catalog.store import Catalog
from mlirls.ir.attributes import Attribute, type_of
from mlirls.ir.definitions import AttrConstraint, Expr, OpDef, ParamDef, RegionDef, TypeConstraint
from mlirls.ir.interning import Interned
from mlirls.ir.types import TOKEN, UNKNOWN, Type
from mlirls.support.memo import Memo

MOST_REMEMBERED = 512
"""Verdicts, for each constraint."""
Constraint = TypeConstraint | AttrConstraint | ParamDef | RegionDef


def _is_foreign(value: object) -> bool:
    if isinstance(value, Interned):
        return value.is_foreign
    return isinstance(value, tuple) and any(map(_is_foreign, value))


class Verdicts(Memo[Hashable, bool | None]):
    """What one constraint says of each value: `verdicts[value]`."""

    def __init__(self, predicate: Expr, is_of_values: bool) -> None:
        super().__init__(MOST_REMEMBERED)
        self._bars_tokens = is_of_values and predicate is True
        """Where there are tokens, an operand or result "of any type" may be none."""
        self._takes_all = predicate is True
        self._expression = predicate
        self._predicate: Compiled | None = None
        """Compiled on first use: most of an op's attributes are never written."""

    def __missing__(self, value: Hashable) -> bool | None:
        self._predicate = self._predicate or compile_expression(self._expression)
        found = True if self._takes_all else None if _is_foreign(value) else verdict(self._predicate, value)
        return self.keep(value, False if value is TOKEN and self._bars_tokens else found)


_verdicts: WeakKeyDictionary[Constraint, Verdicts] = WeakKeyDictionary()


def verdicts_of(constraint: Constraint) -> Verdicts:
    found = _verdicts.get(constraint)
    if found is None:
        found = _verdicts[constraint] = Verdicts(constraint.predicate, isinstance(constraint, TypeConstraint))
    return found


def accepts(constraint: TypeConstraint | AttrConstraint | ParamDef, value: Hashable) -> bool | None:
    return verdicts_of(constraint)[value]


def accepts_blocks(region: RegionDef, count: int) -> bool | None:
    """Whether a region may have so many blocks."""
    return region.predicate is True or verdicts_of(region)[range(count)]


class _Transform:
    """Makes an expression hashable, by its identity."""

    __slots__ = ("expr",)

    def __init__(self, expr: Expr) -> None:
        self.expr = expr

    def __hash__(self) -> int:
        return id(self.expr)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Transform) and other.expr is self.expr


@lru_cache(maxsize=1024)
def _compiled(transform: _Transform) -> Compiled:
    return compile_expression(transform.expr)


def derive(transform: Expr, source: Type | tuple[Type, ...] | Attribute) -> Type | tuple[Type, ...] | None:
    """The type or types that follow from `source`, or from its type if it is an attribute."""
    start = type_of(source) if isinstance(source, Attribute) else source
    if start is None or start is UNKNOWN:
        return None
    if transform == ["self"]:
        return start
    try:
        derived = _compiled(_Transform(transform))((start, {}))
    except CANNOT_TELL:
        return None
    if isinstance(derived, tuple):
        return derived if all(isinstance(type, Type) for type in derived) else None
    return derived if isinstance(derived, Type) else None


class Coverage(NamedTuple):
    decidable: int
    total: int


def _predicates(op: OpDef) -> list[Expr]:
    return [
        *(group.constraint.predicate for group in (*op.operands, *op.results)),
        *(attribute.constraint.predicate for attribute in op.attributes.values()),
        *(region.predicate for region in op.regions),
        *(constraint.predicate for constraint in op.constraints),
    ]


def undecided(op: OpDef) -> bool:
    """Whether any of its constraints is not translated in full."""
    return not all(map(is_decidable, _predicates(op)))


def coverage(catalog: Catalog, dialect: str) -> Coverage:
    """How many of the constraints on a dialect's ops are translated in full. Each use of a constraint counts."""
    predicates = [each for op in filter(None, map(catalog.op, catalog.op_names(dialect))) for each in _predicates(op)]
    return Coverage(sum(map(is_decidable, predicates)), len(predicates))
