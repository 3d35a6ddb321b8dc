"""Immutable values of which equal ones are the same object, so that comparing and hashing cost nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, dataclass_transform
from weakref import ref

T = TypeVar("T")

LONGEST_PRINT = 2000
"""Aliases can make a type exponentially larger than its text, so a print is cut at this length."""


class WeakTable(dict[object, ref[T]]):
    """Like `WeakValueDictionary`, but a look-up is a plain `get` and a call, which takes a fraction of the time."""

    def add(self, key: object, value: T) -> T:
        def forget(dead: ref[T]) -> None:
            if self.get(key) is dead:
                self.pop(key, None)

        self[key] = ref(value, forget)
        return value


_instances: WeakTable[Any] = WeakTable()


class _Interning(type):
    if not TYPE_CHECKING:

        def __call__(cls, *args, **kwargs):
            # When all fields are given by position, they are the identity, and nothing need be built.
            if not kwargs and (found := _instances.get((cls, *args))) and (known := found()) is not None:
                return known
            fresh = super().__call__(*args, **kwargs)
            identity = cls._identity(fresh)
            if (found := _instances.get(identity)) and (known := found()) is not None:
                return known
            fresh._settle()
            return _instances.add(identity, fresh)


class Interned(metaclass=_Interning):
    """Base of types and attributes. `str()` gives MLIR's spelling."""

    __slots__ = ("__weakref__", "_text", "holds_identified", "is_foreign")
    _identity: ClassVar[Callable[[Any], object]]
    _parts: ClassVar[tuple[str, ...]]
    _text: str
    is_foreign: bool
    """Whether this is, or contains, something that we have no definition of."""
    holds_identified: bool
    """Whether this is, or contains, an `IdentifiedType` or a `DistinctAttr`."""

    def _print(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        try:
            return self._text
        except AttributeError:
            text = self._print()
            text = text if len(text) <= LONGEST_PRINT else text[:LONGEST_PRINT] + "..."
            object.__setattr__(self, "_text", text)
            return text

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"

    def children(self) -> list[Interned]:
        """The types and attributes directly inside this one."""
        found: list[Interned] = []
        _collect([getattr(self, name) for name in self._parts], found)
        return found

    def _settle(self, is_foreign: bool = False, holds_identified: bool = False) -> None:
        """Called once, when the children are settled already: no question about a value walks down it."""
        for child in self.children():
            is_foreign |= child.is_foreign
            holds_identified |= child.holds_identified
        object.__setattr__(self, "is_foreign", is_foreign)
        object.__setattr__(self, "holds_identified", holds_identified)


def _collect(values: Iterable[object], found: list[Interned]) -> None:
    for value in values:
        if isinstance(value, tuple):
            _collect(value, found)
        elif isinstance(value, Interned):
            found.append(value)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def interned(cls: type[T]) -> type[T]:
    """Make a subclass of `Interned` a dataclass. Fields with `compare=False` are no part of its identity."""
    made: Any = dataclass(frozen=True, eq=False, repr=False, slots=True)(cls)
    names = tuple(part.name for part in fields(made) if part.compare)
    made._parts = tuple(part.name for part in fields(made) if part.compare and part.metadata.get("walk", True))
    made._identity = attrgetter("__class__", *names)
    return made  # type: ignore[no-any-return]
