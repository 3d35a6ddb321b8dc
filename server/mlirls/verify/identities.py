"""An identified type or a distinct attribute has one body in a whole chunk, which no check of one op can see."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter

from mlirls.ir.attributes import Attribute, DistinctAttr
from mlirls.ir.interning import Interned
from mlirls.ir.problems import Code, Note, Part, Problem
from mlirls.ir.tree import Node, Signature
from mlirls.ir.types import IdentifiedType, Type

Identified = IdentifiedType | DistinctAttr

_holds_identified = attrgetter("holds_identified")


def _stated(signature: Signature) -> Iterator[tuple[Part, Type | Attribute]]:
    yield from ((Part("attribute", name), value) for name, value in signature.attributes.items())
    yield from ((Part("operand_type", at), type) for at, type in enumerate(signature.operand_types))
    yield from ((Part("result_type", at), type) for at, type in enumerate(signature.result_types))


def _bodies(value: Interned, seen: set[Interned]) -> list[Identified]:
    """Those not yet `seen`, inner ones first. One that is foreign cannot be compared."""
    found, pending = [], [value]
    while pending:
        if (outer := pending.pop()) not in seen and outer.holds_identified:
            seen.add(outer)
            pending += outer.children()
            if isinstance(outer, Identified) and not outer.is_foreign and not _holds_a_location(outer):
                found.append(outer)
    return found[::-1]


def _holds_a_location(body: Identified) -> bool:
    """We keep a location's text only, and one location has many spellings."""
    return isinstance(body, DistinctAttr) and "loc(" in str(body)


def _identity(body: Identified) -> object:
    return body.number if isinstance(body, DistinctAttr) else (body.name, body.identifier)


def _clash(first: Identified) -> str:
    if isinstance(first, DistinctAttr):
        return f"referenced attribute does not match previous definition: {first.value}"
    return f"identified type already used with a different body: '{first}'"


class Identities:
    """The ops of a chunk that state an identified type or a distinct attribute."""

    def __init__(self) -> None:
        self._users: dict[Type | Attribute, set[Node]] = {}
        self._has_clash: bool | None = False

    def add(self, node: Node) -> None:
        signature = node.signature
        if signature.identified is None:
            parts = (*signature.operand_types, *signature.result_types, *signature.attributes.values())
            stated = _stated(signature) if any(map(_holds_identified, parts)) else ()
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
            seen: set[Interned] = set()
            names = [_identity(body) for type in self._users for body in _bodies(type, seen)]
            self._has_clash = len(set(names)) < len(names)
        return self._has_clash

    def clashes(self) -> Iterator[tuple[Node, Problem]]:
        """The first body of a name stands. Each other one is an error where it is first stated."""
        if not self.has_clash:
            return
        start = attrgetter("start")
        seen: set[Interned] = set()
        firsts: dict[object, tuple[Identified, Note]] = {}
        for node in sorted({min(users, key=start) for users in self._users.values()}, key=start):
            problems = []
            for at, type in _stated(node.signature):
                for body in _bodies(type, seen):
                    first, note = firsts.setdefault(_identity(body), (body, Note("it is first defined here", node, at)))
                    if first is not body:
                        problems.append(Problem(Code.REDEFINITION, _clash(first), at, notes=(note,)))
            if problems:
                yield node, problems[0]
