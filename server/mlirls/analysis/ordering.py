"""The order in which the bodies of a large chunk are checked.

With like ones together, a process prepares only the ops of its own share, and finds what it needs in the CPU's caches.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from mlirls.ir.tree import Node
from mlirls.support.tasks import pausing

CHARACTERS_IN_ORDER = 200_000
"""A file opens at its top, so that comes first."""
_CHARACTERS_SORTED_TOGETHER = 5_000_000
"""Errors are shown down to the first unchecked body, which should move on every few seconds."""
_CHARACTERS_SAMPLED = 2000
_telling_op = re.compile(r'= "?(?!arith\.|builtin\.)([a-z_]++\.[\w.]++)').search


def like_ones_together(bodies: Iterable[Node], text: str) -> list[Node]:
    places: dict[Node, tuple[int, str]] = {}
    for body in pausing(bodies):
        if (start := body.start) < CHARACTERS_IN_ORDER:
            places[body] = -1, ""
        else:
            found = _telling_op(text, start, start + min(body.length, _CHARACTERS_SAMPLED))
            places[body] = start // _CHARACTERS_SORTED_TOGETHER, found[1] if found else ""
    return sorted(places, key=places.__getitem__)
