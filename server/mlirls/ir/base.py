"""The roots of the type and attribute hierarchies, and what a dialect's types and attributes have in common."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from mlirls.ir.interning import Interned


class Type(Interned):
    __slots__ = ()


class Attribute(Interned):
    __slots__ = ()


class EnumValue(NamedTuple):
    """An enum case as a parameter. A bit enum's `keywords` holds each flag that is set."""

    number: int
    keywords: tuple[str, ...]

    def __str__(self) -> str:
        return ",".join(self.keywords)


Params = tuple[tuple[str, Any], ...]
"""Parameters under their ODS names and in ODS order, with defaults filled in.

A value is an int, bool, float, str, `EnumValue`, `Type`, `Attribute`, `AffineMap`, a tuple of those, or None.
"""


class Parametric:
    """Access to the parameters of a dialect's type or attribute: `pointer["addressSpace"]`."""

    __slots__ = ()
    params: Params

    def __getitem__(self, name: str) -> Any:
        for key, value in self.params:
            if key == name:
                return value
        raise KeyError(name)

    def get(self, name: str, default: Any = None) -> Any:
        return next((value for key, value in self.params if key == name and value is not None), default)


def comma(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
