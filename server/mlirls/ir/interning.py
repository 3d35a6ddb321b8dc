"""Immutable values of which equal ones are the same object, so that comparing and hashing cost nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, dataclass_transform
from weakref import WeakValueDictionary

T = TypeVar("T")

LONGEST_PRINT = 2000
"""Aliases can make a type exponentially larger than its text, so a print is cut at this length."""

_instances: WeakValueDictionary[object, Any] = WeakValueDictionary()


class _Interning(type):
    if not TYPE_CHECKING:

        def __call__(cls, *args, **kwargs):
            fresh = super().__call__(*args, **kwargs)
            return _instances.setdefault(cls._identity(fresh), fresh)


class Interned(metaclass=_Interning):
    """Base of types and attributes. `str()` gives MLIR's spelling."""

    __slots__ = ("__weakref__", "_foreign", "_text")
    _identity: ClassVar[Callable[[Any], object]]
    _parts: ClassVar[tuple[str, ...]]
    _foreign: bool
    _text: str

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

    def children(self) -> Iterator[Interned]:
        """The types and attributes directly inside this one."""
        return _interned_in(tuple(getattr(self, name) for name in self._parts))

    @property
    def is_foreign(self) -> bool:
        """Whether this is, or contains, something that we have no definition of."""
        try:
            return self._foreign
        except AttributeError:
            foreign = any(child.is_foreign for child in self.children())
            object.__setattr__(self, "_foreign", foreign)
            return foreign


def _interned_in(values: tuple[object, ...]) -> Iterator[Interned]:
    for value in values:
        if isinstance(value, Interned):
            yield value
        elif isinstance(value, tuple):
            yield from _interned_in(value)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def interned(cls: type[T]) -> type[T]:
    """Make a subclass of `Interned` a dataclass. Fields with `compare=False` are no part of its identity."""
    made: Any = dataclass(frozen=True, eq=False, repr=False, slots=True)(cls)
    names = tuple(part.name for part in fields(made) if part.compare)
    made._parts = tuple(part.name for part in fields(made) if part.compare and part.metadata.get("walk", True))
    made._identity = attrgetter("__class__", *names)
    return made  # type: ignore[no-any-return]
