"""Mends indentation and stray spaces. Tokens, comments, line ends and the number of lines stay."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import TextEdit, applied
from mlirls.analysis.document import Document
from mlirls.analysis.logs import is_for_reading_only
from mlirls.analysis.splitting import named_parts
from mlirls.ide.formatting.comments import directive_matcher
from mlirls.ir.problems import Code, Span
from mlirls.ir.tree import Node, Region, nodes_between
from mlirls.support.tasks import pausing
from mlirls.syntax.complaints import code_of_line
from mlirls.syntax.skimming import starts_line
from mlirls.syntax.tokens import STRING, space
from mlirls.syntax.tree_parser import LABEL

INDENT = 2
_TAB_WIDTH = 8
_lines = re.compile(r"\ufeff?([ \t]*+)([^\r\n]*+)(?:\r\n?|\n|\Z)").finditer
_pieces = re.compile(rf'{STRING}|".*|//.*|->|[<>]=|[<>\[\]]|[ \t]++').finditer
_may_be_untidy = re.compile(r"\t| (?:[ ,)]|$)|\( ").search


def format_edits(document: Document, within: Span | None = None) -> list[TextEdit]:
    """`within` is made of whole lines. A chunk whose nesting is in doubt, or that may be no MLIR, is left alone."""
    within = within or Span(0, len(document.text))
    edits: list[TextEdit] = []
    is_directive = directive_matcher(document.text)
    parts = named_parts(document.text)
    part_starts = [span.start for _, span in parts]
    is_mlir = [True, *(name.endswith(".mlir") for name, _ in parts)]
    for chunk in document.each_chunk(within):
        start, end = within.shifted(-chunk.start)
        if end < 0 or start > len(chunk.text) or not is_mlir[bisect_right(part_starts, chunk.start)]:
            continue
        found = _Formatter(chunk, is_directive).edits(start, end)
        edits += (TextEdit(span.shifted(chunk.start), text) for span, text in found) if chunk.start else found
    # A marker may follow code, and then what looks like a chunk's trailing space is none.
    mid_line = {each.start for each in document.sections if not starts_line(document.text, each.start)}
    edits = [edit for edit in edits if edit.span.end not in mid_line] if mid_line else edits
    # A chunk's own text has spaces in place of a marker that is no comment.
    return [edit for edit in pausing(edits) if not document.text[slice(*edit.span)].strip(" \t")]


def formatted(document: Document) -> str:
    return applied(document.text, format_edits(document))


def _width(text: str) -> int:
    return len(text.expandtabs(_TAB_WIDTH))


def _is_in_doubt(chunk: Chunk) -> bool:
    """It needs no verdicts, and a body that is still unread has its braces in pairs."""
    nodes = pausing([*chunk.checker.problems, *chunk.backlog.ops, *chunk.backlog.bodies])
    problems = (problem for node in nodes if node.syntax for problem in node.syntax.problems)
    return any(problem.code in (Code.UNBALANCED_BRACE, Code.LIMIT) for problem in problems)


def _is_no_mlir(chunk: Chunk) -> bool:
    if not is_for_reading_only(chunk.text):
        return False
    chunk.check_all()
    return bool(chunk.checker.problems)


def _start_of_line(text: str, offset: int) -> int:
    start = text.rfind("\n", 0, offset) + 1
    return max(start, text.rfind("\r", start, offset) + 1)


def _start_of_code_above(text: str, start: int) -> int:
    """A comment line may continue a comment that follows the code above it, so that line is read too."""
    while start and next(_lines(text, start))[2].startswith("//"):
        start = _start_of_line(text, start - 1 - text.startswith("\r\n", start - 2))
    return start


class _Formatter:
    def __init__(self, chunk: Chunk, is_directive: Callable[[str], object]) -> None:
        self._chunk = chunk
        self._is_directive = is_directive
        self._below = (-1, 0)
        """Where the code below the last comment line starts, and the indent that it gives a comment."""
        self._aside: tuple[int, int] | None = None
        """The old and new column of a comment that follows code on the line above, or that continues such a one."""
        self._text = chunk.text
        self._moves: dict[Node, tuple[int, int]] = {}
        self._depth = 0
        """Of `<` and `[`, inside which spaces may line up a table, or be part of an unknown type."""
        self._unread = 0
        """Where the lines start whose brackets have not been counted, since they had nothing to mend."""

    def edits(self, start: int, end: int) -> Iterator[TextEdit]:
        text, root = self._text, self._chunk.root
        wanted, end = max(0, start), min(end, len(text))
        start = _start_of_code_above(text, wanted)
        self._unread = node.start if (node := root.locate(start)[1]) else start
        starting = {node.start: node for node in pausing(nodes_between(root, start, end))}
        if _is_in_doubt(self._chunk) or _is_no_mlir(self._chunk):
            return
        for line in pausing(_lines(text, start, end)):
            edits = self._comment_line(line) if line[2].startswith("//") else self._code_line(line, starting)
            if edits and line.start() >= wanted:
                yield from edits

    def _code_line(self, line: re.Match[str], starting: dict[int, Node]) -> list[TextEdit]:
        old, code = line.groups()
        position, self._aside = line.start(2), None
        if code.startswith(("#", ";")) and self._is_directive(code):
            return []
        if node := starting.get(position):
            self._depth, self._unread = 0, position
        indent = " " * self._indent(position, old, node) if code else ""
        edits = [TextEdit(Span(*line.span(1)), indent)] if old != indent else []
        if _may_be_untidy(code):
            edits += self._stray_spaces(position, line.end(2))
        if "//" in code and (before := code_of_line(code)) and before.end() < len(code):
            head = Span(line.start(1), position + before.end())
            self._aside = _width(self._text[slice(*head)]), _width(applied(self._text, edits, head))
        return edits

    def _comment_line(self, line: re.Match[str]) -> list[TextEdit]:
        old, comment = line.groups()
        if self._aside and self._aside[0] != _width(old):
            self._aside = None
        if self._is_directive(comment):
            self._aside = None
            return []
        indent = " " * (self._aside[1] if self._aside else self._indent_of_comment(line.start(2)))
        return [TextEdit(Span(*line.span(1)), indent)] if old != indent else []

    def _indent_of_comment(self, position: int) -> int:
        """That of the code below it. Above a region's `}`, it still belongs inside."""
        if position > self._below[0]:
            text, skipped = self._text, space(self._text, position)
            assert skipped
            below = skipped.end()
            region, node = self._chunk.root.locate(below)
            if below == len(text) or (node is None and text[below] == "}"):
                self._below = below, self._indent_in(region, is_outdented=False)
            else:
                self._below = below, self._indent(below, text[_start_of_line(text, below) : below])
        return self._below[1]

    def _indent(self, position: int, old: str, starting: Node | None = None) -> int:
        """Of the line whose first token is at a position."""
        region, node = (starting.block.region, starting) if starting else self._chunk.root.locate(position)
        if node is None or starting or node.start == position:
            return self._indent_in(region, is_outdented=node is None or node.signature is LABEL)
        return max(0, _width(old) + self._move_of(node)[1])

    def _indent_in(self, region: Region, is_outdented: bool) -> int:
        return self._move_of(region.owner)[0] + INDENT * (not is_outdented) if region.owner else 0

    def _move_of(self, node: Node) -> tuple[int, int]:
        """The new indent of the line that an op starts on, and how far that line moves."""
        if node not in self._moves:
            line = next(_lines(self._text, _start_of_line(self._text, node.start), node.start))
            indent = self._indent(line.start(2), line[1], node if line.start(2) == node.start else None)
            self._moves[node] = indent, indent - _width(line[1])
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
