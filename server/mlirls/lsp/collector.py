"""Keeps Python's cycle collector from walking a large tree while someone types."""

from __future__ import annotations

import gc

_YOUNG_OBJECTS = 20_000


class Collector:
    """What survives one collection is frozen, which hides it from the next. Trees are freed by hand, so little of it
    becomes garbage, and that waits for a long quiet.
    """

    def __init__(self) -> None:
        self._has_frozen_more = False
        gc.disable()
        gc.freeze()

    def tend(self, *, is_building: bool, is_idle: bool) -> None:
        """Between two turns of work. While a tree is being built, nearly all that is new would survive."""
        if is_idle and self._has_frozen_more:
            gc.unfreeze()
        elif gc.get_count()[0] < _YOUNG_OBJECTS:
            return
        if not is_building:
            gc.collect()
        gc.freeze()
        self._has_frozen_more = not is_idle
