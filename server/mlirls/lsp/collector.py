"""Keeps Python's cycle collector from walking a large tree while someone types."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_YOUNG_OBJECTS = 20_000
_LEAST_DEBT = 500_000


class Collector:
    """What a large update builds is frozen, which hides it from collections; a sweep looks at everything again."""

    def __init__(self) -> None:
        self._held: dict[str, int] = {}
        """By document, the objects frozen when it was first read."""
        self._debt = 0
        """Frozen objects that may have become garbage."""
        gc.set_threshold(_YOUNG_OBJECTS, 2, 10)
        gc.freeze()
        gc.enable()

    @contextmanager
    def paused(self, uri: str) -> Iterator[None]:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_enabled:
                if (built := gc.get_count()[0]) > 2 * _YOUNG_OBJECTS:
                    self._debt += built if uri in self._held else 0
                    self._held.setdefault(uri, built)
                    gc.freeze()
                gc.enable()

    def release(self, uri: str) -> None:
        self._debt += self._held.pop(uri, 0)

    def sweep(self, *, is_idle: bool) -> None:
        """After a long quiet, or once the garbage may outweigh what is in use."""
        if self._debt > (0 if is_idle else max(_LEAST_DEBT, 2 * sum(self._held.values()))):
            self._debt = 0
            gc.unfreeze()
            gc.collect()
            gc.freeze()
