"""Where the parts of an op stand in its text.

The tree keeps no such positions, which keeps it small and an edit cheap. They are found when needed, by reading the
op's own text again.
"""

from __future__ import annotations

import re
from typing import Any

from mlirls.analysis.chunk import Chunk
from mlirls.ir.problems import Part, Place, Span
from mlirls.ir.tree import Node
from mlirls.ir.types import FunctionType, Type
from mlirls.syntax import tokens
from mlirls.syntax.op_parser import Mark, MarkKind, Use
from mlirls.syntax.own_text import OwnTextParser
from mlirls.syntax.tree_parser import TooDeep


class Layout:
    """Offsets are in the chunk."""

    def __init__(self, chunk: Chunk, node: Node) -> None:
        self.node = node
        self.start = node.start
        self.text = chunk.text
        self.marks: list[Mark] = []
        self._by_kind: dict[MarkKind, list[tuple[Span, Any]]] = {}
        self.uses: list[Use] = []
        """The operands, in the op's order."""
        parser = OwnTextParser(chunk.engine.language, chunk.text, chunk.aliases_before(self.start), node, chunk.braces)
        try:
            parser.read()
        except TooDeep:
            return
        self.marks, self.uses = parser.marks, parser.uses

    def of_kind(self, kind: MarkKind) -> list[tuple[Span, Any]]:
        """Ranges and payloads, in the order of the text."""
        if kind not in self._by_kind:
            found = {Span(start, end): payload for each, start, end, payload in self.marks if each == kind}
            self._by_kind[kind] = sorted(found.items(), key=lambda item: item[0])
        return self._by_kind[kind]

    def at(self, offset: int) -> list[Mark]:
        """The marks around an offset or ending at it, narrowest first."""
        around = (mark for mark in self.marks if mark[1] <= offset <= mark[2])
        return sorted(around, key=lambda mark: (mark[2] == offset, mark[2] - mark[1]))

    @property
    def name(self) -> Span:
        named = self.of_kind("name") or self.of_kind("label")
        return named[0][0] if named else Span(self.start, self.start + min(1, self.node.length))

    def span(self, place: Place) -> Span | None:
        """None if the op's text does not have that part."""
        if isinstance(place, Span):
            return place.shifted(self.start)
        kind, key = place
        if kind == "name":
            return self.name
        if kind in ("attribute", "attribute_name", "argument"):
            return next((span for span, name in reversed(self.of_kind(kind)) if name == key), None)
        assert isinstance(key, int)
        if kind == "operand":
            use = self.uses[key] if key < len(self.uses) else None
            return use and Span(use.start, use.start + len(use.name))
        if kind in ("operand_type", "result_type"):
            return self._type(kind == "result_type", key)
        if kind == "region":
            region = self.node.regions[key] if key < len(self.node.regions) else None
            return Span(region.offset, region.offset + 1).shifted(self.start) if region and region.length else None
        found = self.of_kind(kind)
        return found[key][0] if key < len(found) else None

    def word_in(self, part: Part, word: str) -> Span | None:
        """None unless the part has it just once. The name of an alias does not count."""
        whole = self.span(part)
        pattern = re.compile(rf"(?<![\w#!.$]){re.escape(word)}(?![\w.$])")
        found = list(pattern.finditer(self.text, *whole)) if whole else []
        return Span(*found[0].span()) if len(found) == 1 else None

    def inserted_property(self, entry: str) -> tuple[Span, str] | None:
        """The edit that adds `name = value` to a generic op's properties."""
        for span, state in self.of_kind("properties"):
            if state == "absent":
                return span, f" <{{{entry}}}>"
            return span, entry + ", " * bool(self.node.signature.property_names)
        return None

    def _type(self, is_result: bool, index: int) -> Span | None:
        signature = self.node.signature
        types = signature.result_types if is_result else signature.operand_types
        if index >= len(types):
            return None
        written = self.of_kind("type")
        if written and isinstance(function := written[-1][1], FunctionType):
            span = written[-1][0]
            listed = function.results if is_result else function.inputs
            if listed == types or types[index] in listed:
                position = index if listed == types else listed.index(types[index])
                return self._within_function_type(span, len(function.inputs) * is_result + position)
        return self._likeliest([span for span, type in written if type is types[index]], types, index, is_result)

    def _likeliest(self, spans: list[Span], types: tuple[Type, ...], index: int, is_result: bool) -> Span | None:
        """Equal types are mostly written in order: operands' first, results' last."""
        if not spans:
            return None
        if is_result:
            return spans[max(0, len(spans) - types[index:].count(types[index]))]
        return spans[min(len(spans) - 1, types[:index].count(types[index]))]

    def _within_function_type(self, whole: Span, index: int) -> Span:
        """The range of one of the inputs and results, counted together."""
        spans: list[Span] = []
        depth, position, start, is_bare = 0, whole.start, None, False
        while position < whole.end and len(spans) <= index + 1 and (token := tokens.token(self.text, position)):
            word = token[0]
            is_separator = not is_bare and ((depth == 0 and word in ("(", "->")) or (depth == 1 and word in (",", ")")))
            if is_separator:
                start = None
            elif start is None:
                start, is_bare = position, depth == 0
                spans.append(Span(start, token.end()))
            else:
                spans[-1] = Span(start, token.end())
            depth += (word in ("(", "[", "<", "{")) - (word in (")", "]", ">", "}"))
            space = tokens.space(self.text, token.end())
            position = space.end() if space else whole.end
        return spans[index] if index < len(spans) and self.text[whole.start] == "(" else whole


def span_or_name(layout: Layout, place: Place) -> Span:
    if (span := layout.span(place)) is None and isinstance(place, Part) and place.kind == "operand_type":
        span = layout.span(Part("operand", place.key))
    return span or layout.name
