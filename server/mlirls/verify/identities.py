"""An identified type has one body in a whole chunk, which no check of a single op can see."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter

from mlirls.ir.attributes import TypeAttr
from mlirls.ir.problems import Code, Note, Part, Problem
from mlirls.ir.tree import Node, Signature
from mlirls.ir.types import IdentifiedType, Type

_holds_identified = attrgetter("holds_identified")


def _stated_types(signature: Signature) -> Iterator[tuple[Part, Type]]:
    for name, value in signature.attributes.items():
        if isinstance(value, TypeAttr):
            yield Part("attribute", name), value.value
    yield from ((Part("operand_type", at), type) for at, type in enumerate(signature.operand_types))
    yield from ((Part("result_type", at), type) for at, type in enumerate(signature.result_types))


def _bodies(type: Type, seen: set[Type]) -> list[IdentifiedType]:
    """Those not yet `seen`, inner ones first. One that is foreign cannot be compared."""
    found, pending = [], [type]
    while pending:
        if (outer := pending.pop()) not in seen and outer.holds_identified:
            seen.add(outer)
            pending += [child for child in outer.children() if isinstance(child, Type)]
            if isinstance(outer, IdentifiedType) and not outer.is_foreign:
                found.append(outer)
    return found[::-1]


class Identities:
    """The ops of a chunk that state an identified type."""

    def __init__(self) -> None:
        self._users: dict[Type, set[Node]] = {}
        self._has_clash: bool | None = False

    def add(self, node: Node) -> None:
        signature = node.signature
        if signature.identified is None:
            parts = (*signature.operand_types, *signature.result_types, *signature.attributes.values())
            stated = _stated_types(signature) if any(map(_holds_identified, parts)) else ()
            signature.identified = tuple({type for _, type in stated if type.holds_identified}) if stated else ()
        for type in signature.identified:
            if type not in self._users:
                self._users[type], self._has_clash = set(), None
            self._users[type].add(node)

    def remove(self, node: Node) -> None:
        for type in node.signature.identified or ():
            if users := self._users.get(type):
                users.discard(node)
                if not users:
                    del self._users[type]
                    self._has_clash = None

    @property
    def has_clash(self) -> bool:
        if self._has_clash is None:
            seen: set[Type] = set()
            names = [(body.name, body.identifier) for type in self._users for body in _bodies(type, seen)]
            self._has_clash = len(set(names)) < len(names)
        return self._has_clash

    def clashes(self) -> Iterator[tuple[Node, Problem]]:
        """The first body of a name stands. Each other one is an error where it is first stated."""
        if not self.has_clash:
            return
        start = attrgetter("start")
        seen: set[Type] = set()
        firsts: dict[tuple[str, str], tuple[IdentifiedType, Note]] = {}
        for node in sorted({min(users, key=start) for users in self._users.values()}, key=start):
            problems = []
            for at, type in _stated_types(node.signature):
                for body in _bodies(type, seen):
                    first, note = firsts.setdefault(
                        (body.name, body.identifier), (body, Note("it is first defined here", node, at))
                    )
                    if first is not body:
                        message = f"identified type already used with a different body: '{first}'"
                        problems.append(Problem(Code.REDEFINITION, message, at, notes=(note,)))
            if problems:
                yield node, problems[0]
