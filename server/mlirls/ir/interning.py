"""Immutable values of which equal ones are the same object, so that comparing and hashing cost nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import MISSING, Field, dataclass, field, fields
from operator import itemgetter
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform
from weakref import ref

T = TypeVar("T")

LONGEST_PRINT = 2000
"""Aliases can make a type exponentially larger than its text, so a print is cut at this length."""


class _Entry(ref[T]):
    __slots__ = ("key",)
    key: object


class WeakTable(dict[object, ref[T]]):
    """Like `WeakValueDictionary`, but a look-up is a plain `get` and a call, which takes a fraction of the time."""

    def __init__(self) -> None:
        self._on_death: Callable[[Any], None] = self._forget

    def add(self, key: object, value: T) -> T:
        self[key] = entry = _Entry(value, self._on_death)
        entry.key = key
        return value

    def _forget(self, dead: _Entry[T]) -> None:
        if self.get(dead.key) is dead:
            self.pop(dead.key, None)


_instances: WeakTable[Any] = WeakTable()


class Interned:
    """Base of types and attributes. `str()` gives MLIR's spelling."""

    __slots__ = ("__weakref__", "_text", "holds_identified", "is_foreign")
    _fields: ClassVar[tuple[str, ...]]
    _defaults: ClassVar[dict[str, object]]
    _omitted: ClassVar[dict[int, tuple[object, ...]]]
    """The defaults that complete each number of arguments."""
    _identity: ClassVar[Callable[[Any], tuple[object, ...]] | None]
    """Picks it from the fields, unless it is all of them."""
    _parts: ClassVar[tuple[str, ...]]
    _text: str
    is_foreign: bool
    """Whether this is, or contains, something that we have no definition of."""
    holds_identified: bool
    """Whether this is, or contains, an `IdentifiedType` or a `DistinctAttr`."""

    def __new__(cls, *values: Any, **named: Any) -> Self:
        if named:
            named = cls._defaults | named
            values += tuple([named[name] for name in cls._fields[len(values) :]])
        else:
            values += cls._omitted[len(values)]
        key = cls, cls._identity(values) if cls._identity else values
        known: Self | None = found() if (found := _instances.get(key)) else None
        if known is None:
            known = object.__new__(cls)
            for name, value in zip(cls._fields, values):  # noqa: B905 - the keyword takes as long as the loop
                setattr(known, name, value)
            known._settle()
            _instances.add(key, known)
        return known

    def _print(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        try:
            return self._text
        except AttributeError:
            text = self._print()
            self._text = text if len(text) <= LONGEST_PRINT else text[:LONGEST_PRINT] + "..."
            return self._text

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"

    def children(self) -> list[Interned]:
        """The types and attributes directly inside this one."""
        found: list[Interned] = []
        for name in self._parts:
            if isinstance(value := getattr(self, name), Interned):
                found.append(value)
            elif isinstance(value, tuple):
                _collect(value, found)
        return found

    def _settle(self, is_foreign: bool = False, holds_identified: bool = False) -> None:
        """Called once, when the children are settled already: no question about a value walks down it."""
        for child in self.children() if self._parts else ():
            is_foreign |= child.is_foreign
            holds_identified |= child.holds_identified
        self.is_foreign, self.holds_identified = is_foreign, holds_identified


def _collect(values: Iterable[object], found: list[Interned]) -> None:
    for value in values:
        if isinstance(value, Interned):
            found.append(value)
        elif isinstance(value, tuple):
            _collect(value, found)


def _may_hold_values(part: Field[Any]) -> bool:
    return part.type not in ("str", "int", "float", "bool") and part.metadata.get("walk", True)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def interned(cls: type[T]) -> type[T]:
    """Make a subclass of `Interned` a dataclass. Fields with `compare=False` are no part of its identity.

    It gets no generated method, as those are slow to make and to run. So only mypy holds that it is frozen.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made up, slowly
    made: Any = dataclass(init=False, eq=False, repr=False, slots=True)(cls)
    parts = fields(made)
    made._fields = tuple(part.name for part in parts)
    made._defaults = {part.name: part.default for part in parts if part.default is not MISSING}
    defaults = tuple(made._defaults.values())
    made._omitted = {len(parts) - count: defaults[len(defaults) - count :] for count in range(len(defaults) + 1)}
    compared = [at for at, part in enumerate(parts) if part.compare]
    made._identity = itemgetter(*compared) if len(compared) < len(parts) else None
    made._parts = tuple(part.name for part in parts if part.compare and _may_hold_values(part))
    return made  # type: ignore[no-any-return]
