"""Mends indentation and stray spaces. Tokens, comments, line ends and the number of lines stay."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import TextEdit
from mlirls.analysis.document import Document
from mlirls.ide.site import nodes_between
from mlirls.ir.problems import Code, Span
from mlirls.ir.tree import Node, Region
from mlirls.syntax.tokens import STRING
from mlirls.syntax.tree_parser import LABEL

INDENT = 2
_TAB_WIDTH = 8
_lines = re.compile(r"\ufeff?([ \t]*+)([^\r\n]*+)(?:\r\n?|\n|\Z)").finditer
_pieces = re.compile(rf'{STRING}|".*|//.*|->|[<>]=|[<>\[\]]|[ \t]++').finditer
_may_be_untidy = re.compile(r"\t| (?:[ ,)]|$)|\( ").search


def format_edits(document: Document, within: Span | None = None) -> list[TextEdit]:
    """`within` is made of whole lines. A chunk whose nesting is in doubt is left alone."""
    within = within or Span(0, len(document.text))
    edits: list[TextEdit] = []
    for chunk in document.chunks:
        start, end = within.shifted(-chunk.start)
        if end >= 0 and start <= len(chunk.text) and not _is_in_doubt(chunk):
            edits += (TextEdit(span.shifted(chunk.start), text) for span, text in _Formatter(chunk).edits(start, end))
    # A chunk's own text has spaces in place of a marker that is no comment.
    return [edit for edit in edits if not document.text[slice(*edit.span)].strip(" \t")]


def formatted(document: Document) -> str:
    pieces, position = [], 0
    for span, text in format_edits(document):
        pieces += [document.text[position : span.start], text]
        position = span.end
    return "".join(pieces) + document.text[position:]


def _is_in_doubt(chunk: Chunk) -> bool:
    problems = (problem for found in chunk.checker.problems.values() for problem in found)
    return any(problem.code in (Code.UNBALANCED_BRACE, Code.LIMIT) for problem in problems)


def _start_of_line(text: str, offset: int) -> int:
    start = text.rfind("\n", 0, offset) + 1
    return max(start, text.rfind("\r", start, offset) + 1)


class _Formatter:
    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk
        self._text = chunk.text
        self._moves: dict[Node, tuple[int, int]] = {}
        self._depth = 0
        """Of `<` and `[`, inside which spaces may line up a table, or be part of an unknown type."""
        self._unread = 0
        """Where the lines start whose brackets have not been counted, since they had nothing to mend."""

    def edits(self, start: int, end: int) -> Iterator[TextEdit]:
        text, root = self._text, self._chunk.root
        start, end = max(0, start), min(end, len(text))
        self._unread = node.start if (node := root.locate(start)[1]) else start
        starting = {node.start: node for node in nodes_between(root, start, end)}
        for line in _lines(text, start, end):
            old, code = line.groups()
            if code.startswith("//") or not (code or old):
                continue
            position = line.start(2)
            if node := starting.get(position):
                self._depth, self._unread = 0, position
            indent = " " * self._indent(position, old, node) if code else ""
            if old != indent:
                yield TextEdit(Span(*line.span(1)), indent)
            if _may_be_untidy(code):
                yield from self._stray_spaces(position, line.end(2))

    def _indent(self, position: int, old: str, starting: Node | None = None) -> int:
        """Of the line whose first token is at a position."""
        region, node = (starting.block.region, starting) if starting else self._chunk.root.locate(position)
        if node is None or starting or node.start == position:
            return self._indent_in(region, is_outdented=node is None or node.signature is LABEL)
        return max(0, len(old.expandtabs(_TAB_WIDTH)) + self._move_of(node)[1])

    def _indent_in(self, region: Region, is_outdented: bool) -> int:
        return self._move_of(region.owner)[0] + INDENT * (not is_outdented) if region.owner else 0

    def _move_of(self, node: Node) -> tuple[int, int]:
        """The new indent of the line that an op starts on, and how far that line moves."""
        if node not in self._moves:
            line = next(_lines(self._text, _start_of_line(self._text, node.start), node.start))
            indent = self._indent(line.start(2), line[1], node if line.start(2) == node.start else None)
            self._moves[node] = indent, indent - len(line[1].expandtabs(_TAB_WIDTH))
        return self._moves[node]

    def _stray_spaces(self, start: int, end: int) -> Iterator[TextEdit]:
        text, first, self._unread = self._text, self._unread, end
        for piece in _pieces(text, min(first, start), end):
            found = piece[0]
            if found[0] not in " \t":
                self._depth = max(0, self._depth + (found in ("<", "[")) - (found in (">", "]")))
            elif piece.start() < start:
                continue
            elif piece.end() == end:
                yield TextEdit(Span(*piece.span()), "")
            elif not self._depth and not text.startswith("//", piece.end()):
                is_needless = text[piece.end()] in ",)" or text[piece.start() - 1] == "("
                if is_needless or found != " ":
                    yield TextEdit(Span(*piece.span()), "" if is_needless else " ")
