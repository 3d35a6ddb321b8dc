"""Mends indentation and stray spaces. Tokens, comments, line ends and the number of lines stay."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import TextEdit
from mlirls.analysis.document import Document
from mlirls.ir.problems import Code, Span
from mlirls.ir.tree import Node, Region
from mlirls.syntax.tokens import STRING
from mlirls.syntax.tree_parser import LABEL

INDENT = 2
_TAB_WIDTH = 8
_lines = re.compile(r"\ufeff?([ \t]*+)([^\r\n]*+)(?:\r\n?|\n|\Z)").finditer
_pieces = re.compile(rf'{STRING}|".*|//.*|->|[<>]=|[<>\[\]]|[ \t]++').finditer


def format_edits(document: Document) -> list[TextEdit]:
    """A chunk whose nesting is in doubt is left alone."""
    return [
        TextEdit(span.shifted(chunk.start), text)
        for chunk in document.chunks
        if not _is_in_doubt(chunk)
        for span, text in _Formatter(chunk).edits()
        if document.text[chunk.start + span.start : chunk.start + span.end].strip(" \t") == ""
    ]


def formatted(document: Document) -> str:
    pieces, position = [], 0
    for span, text in format_edits(document):
        pieces += [document.text[position : span.start], text]
        position = span.end
    return "".join(pieces) + document.text[position:]


def _is_in_doubt(chunk: Chunk) -> bool:
    problems = (problem for found in chunk.checker.problems.values() for problem in found)
    return any(problem.code in (Code.UNBALANCED_BRACE, Code.LIMIT) for problem in problems)


class _Formatter:
    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk
        self._lines: dict[Node, tuple[int, int]] = {}
        """For each op met: the new indent of the line that it starts on, and how far that line moved."""
        self._depth = 0
        """Of `<` and `[`, inside which spaces may line up a table, or be part of an unknown type."""

    def edits(self) -> Iterator[TextEdit]:
        text = self._chunk.text
        starts = ((node.start, node) for top in self._chunk.root.nodes() for node in top.walk())
        upcoming = sorted(starts, key=lambda pair: -pair[0])
        for line in _lines(text):
            old, code = line.groups()
            if code.startswith("//") or (not code and line.end() == line.start(2)):
                continue
            width = len(old.expandtabs(_TAB_WIDTH))
            indent = self._indent(line.start(2), width) if code else 0
            while upcoming and upcoming[-1][0] < line.end():
                self._lines[upcoming.pop()[1]] = indent, indent - width
            if old != " " * indent:
                yield TextEdit(Span(*line.span(1)), " " * indent)
            yield from self._stray_spaces(*line.span(2))

    def _indent(self, position: int, width: int) -> int:
        region, node = self._chunk.root.locate(position)
        if node is None or node.start == position:
            self._depth = 0
            is_outdented = node is None or node.signature is LABEL
            return self._indent_of(region) + INDENT * (not is_outdented) if region.owner else 0
        return max(0, width + self._lines[node][1])

    def _indent_of(self, region: Region) -> int:
        assert region.owner
        return self._lines[region.owner][0]

    def _stray_spaces(self, start: int, end: int) -> Iterator[TextEdit]:
        text = self._chunk.text
        for piece in _pieces(text, start, end):
            found = piece[0]
            if found[0] not in " \t":
                self._depth = max(0, self._depth + (found in ("<", "[")) - (found in (">", "]")))
            elif piece.end() == end:
                yield TextEdit(Span(*piece.span()), "")
            elif not self._depth and not text.startswith("//", piece.end()):
                is_needless = text[piece.end()] in ",)" or text[piece.start() - 1] == "("
                if is_needless or found != " ":
                    yield TextEdit(Span(*piece.span()), "" if is_needless else " ")
