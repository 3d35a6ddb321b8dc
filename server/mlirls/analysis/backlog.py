"""The ops of a chunk that have no verdict yet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from operator import attrgetter

from mlirls.ir.tree import Node
from mlirls.support.tasks import checkpoint
from mlirls.verify.checker import Checker

Symbols = frozenset[str]
"""Those that the verdicts in a body depend on, each with its `@`."""

_OPS_BETWEEN_CHECKPOINTS = 16
_CHARACTERS_IN_AN_OP = 25
_identified = attrgetter("signature.identified")
_regions = attrgetter("regions")
_is_postponed = attrgetter("is_postponed")


class Backlog:
    """An op leaves it only once it is checked, so the work can be given up at any checkpoint."""

    def __init__(self, checker: Checker, hook_failures: Counter[str]) -> None:
        self.ops: dict[Node, None] = {}
        self.bodies: dict[Node, None] = {}
        """Ops with a postponed region. Each stands for all that is inside it."""
        self.revision = 0
        self._checker = checker
        self._hook_failures = hook_failures

    def __bool__(self) -> bool:
        return bool(self.ops or self.bodies)

    @property
    def size(self) -> int:
        """About as much work as reading and checking so many characters."""
        return _CHARACTERS_IN_AN_OP * len(self.ops) + sum(body.length for body in self.bodies)

    def add(self, node: Node) -> None:
        """For an op that has no verdict."""
        (self.bodies if any(map(_is_postponed, node.regions)) else self.ops)[node] = None

    def forget(self, node: Node) -> None:
        self._checker.forget(node)
        self.ops.pop(node, None)
        self.bodies.pop(node, None)

    def redo(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.forget(node)
            self.add(node)

    def check(self, nodes: list[Node]) -> None:
        """Those of them that wait for it."""
        check, waiting = self._checker.check, self.ops
        for first in range(0, len(nodes), _OPS_BETWEEN_CHECKPOINTS):
            for node in nodes[first : first + _OPS_BETWEEN_CHECKPOINTS]:
                if node in waiting:
                    check(node)
                    waiting.pop(node, None)
                    self.revision += 1
            checkpoint()

    def check_body(self, body: Node) -> Symbols | None:
        """Reads and checks it. Gives what `clear` needs, if it has no problem and is of no concern to other ops."""
        failures, checker = self._hook_failures.total(), self._checker
        nodes = list(body.walk())
        self.check(nodes)
        if self._hook_failures.total() != failures or not checker.problems.keys().isdisjoint(nodes):
            return None
        if any(map(_identified, nodes)):
            return None
        watched = checker.watched_by(nodes).difference(*filter(None, map(_regions, nodes)))
        names = [key for key in watched if isinstance(key, str)]
        return frozenset([name for name in names if name[0] == "@"]) if len(names) == len(watched) else None

    def clear(self, body: Node, symbols: Symbols) -> None:
        """It was checked elsewhere. It stays unread, and comes back here if one of the symbols changes."""
        if body in self.bodies and all(region.is_postponed or not region.length for region in body.regions):
            del self.bodies[body]
            self._checker.watch(body, symbols)
