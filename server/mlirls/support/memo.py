"""The one bounded memo, and a property that is worked out once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """It forgets everything when it is full. So a hit, which is on the hottest paths, is a plain lookup in a dict."""

    __slots__ = ("_most",)

    def __init__(self, most: int) -> None:
        self._most = most

    def keep(self, key: K, value: V) -> V:
        if len(self) >= self._most:
            self.clear()
        self[key] = value
        return value


class kept_property(Generic[V]):
    """For work that may reach a checkpoint. Python 3.11's `cached_property` would hold a lock there."""

    def __init__(self, compute: Callable[[Any], V]) -> None:
        self._compute = compute

    def __get__(self, instance: object, _owner: object = None) -> V:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
