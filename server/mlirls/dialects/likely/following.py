"""Which tokens can follow each element of a format."""

from __future__ import annotations

from collections.abc import Sequence

from mlirls.dialects.likely.scanning import ANYTHING, END
from mlirls.ir.definitions import OpDef
from mlirls.syntax.formats.elements import Directive, Element, Group, Oilist, Token, Variable, without_space

_STARTS = {
    "attr-dict": "{",
    "attr-dict-with-keyword": "attributes",
    "prop-dict": "<",
    "operands": "%",
    "regions": "{",
    "successors": "^",
}


class Followers:
    def __init__(self, definition: OpDef, elements: Sequence[Element]) -> None:
        self._definition = definition
        self._by_identity: dict[int, frozenset[str]] = {}
        self._starts(elements, frozenset((END,)))

    def of(self, element: Element) -> frozenset[str]:
        return self._by_identity[id(element)]

    def _starts(self, elements: Sequence[Element], after: frozenset[str]) -> frozenset[str]:
        for element in reversed(without_space(elements)):
            self._by_identity[id(element)] = after
            after = self._starts_of(element, after)
        return after

    def _starts_of(self, element: Element, after: frozenset[str]) -> frozenset[str]:
        match element:
            case Token(text):
                return frozenset((text,))
            case Group(then, otherwise):
                return self._starts(then, after) | self._starts(otherwise, after)
            case Oilist(clauses, separator):
                again = after.union(*(self._starts(clause, after) for clause in clauses), [separator or END])
                return after.union(*(self._starts(clause, again) for clause in clauses))
            case Directive(name) if name in _STARTS:
                return after | {_STARTS[name]}
            case Variable(name):
                return after | {self._start_of_variable(name)}
        return after | {ANYTHING}

    def _start_of_variable(self, name: str) -> str:
        definition = self._definition
        if attribute := definition.attributes.get(name):
            return "@" if attribute.constraint.is_symbol_name else ANYTHING
        if any(region.name == name for region in definition.regions):
            return "{"
        return "%" if any(group.name == name and group.arity != "nested" for group in definition.operands) else ANYTHING
