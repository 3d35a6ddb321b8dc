"""What is at a place in a document."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.document import Document
from mlirls.analysis.layout import Layout
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node
from mlirls.support.memo import kept_property
from mlirls.syntax import tokens
from mlirls.verify.inspection import Inspection
from mlirls.verify.view import Op

_FURTHEST_LOOK_BACK = 20_000
_LONGEST_LINE_TOKENISED = 200
_strings_and_comments = re.compile(rf"@?{tokens.STRING}|//[^\r\n]*+").finditer


class Token(NamedTuple):
    text: str
    span: Span


def tokens_between(text: str, start: int, end: int) -> Iterator[Token]:
    """Those that start before `end`. `start` must not be inside a token or a comment."""
    while (space := tokens.space(text, start)) and space.end() < end and (found := tokens.token(text, space.end())):
        yield Token(found[0], Span(*found.span()))
        start = found.end()


def outermost_tokens(text: str, start: int, end: int) -> Iterator[Token]:
    """A pair of brackets, with all that is in it, counts as one."""
    depth, first = 0, start
    for token in tokens_between(text, start, end):
        first = first if depth else token.span.start
        depth = max(0, depth + (token.text in ("(", "[", "<", "{")) - (token.text in (")", "]", ">", "}")))
        if not depth:
            yield Token(text[first : token.span.end], Span(first, token.span.end))


def line_start(text: str, offset: int) -> int:
    first = max(0, offset - _FURTHEST_LOOK_BACK)
    return max(first - 1, text.rfind("\n", first, offset), text.rfind("\r", first, offset)) + 1


def indent_at(text: str, offset: int) -> str:
    line = text[line_start(text, offset) : offset].removeprefix("\ufeff")
    return line[: len(line) - len(line.lstrip(" \t"))]


def line_break(text: str) -> str:
    """The kind that ends the first line."""
    end = text.find("\n")
    return "\r\n" if text[end - 1 : end + 1] == "\r\n" else "\n"


def token_boundary(text: str, offset: int, first: int = 0) -> int:
    """A place shortly before an offset that is inside no token, string or comment. `first` is one such."""
    start = max(first - 1, text.rfind("\n", first, offset)) + 1
    start = max(start - 1, text.rfind("\r", start, offset)) + 1
    if offset - start <= _LONGEST_LINE_TOKENISED:
        return start
    limit = offset
    line_end = text.find("\n", offset)
    for found in _strings_and_comments(text, start, len(text) if line_end < 0 else line_end):
        if found.end() >= offset:
            limit = min(offset, found.start())
            break
        start = found.end()
    for separator in " ,":
        start = max(start, text.rfind(separator, start, limit))
    return start


def token_at(text: str, offset: int, first: int = 0) -> Token | None:
    """A name counts up to its end, so that a cursor just after it finds it. A comment has no tokens."""
    near = tokens_between(text, token_boundary(text, offset, first), offset + 1)
    touching = [token for token in near if token.span.end >= offset]
    return next((token for token in reversed(touching) if len(token.text) > 1 or token.text.isalnum()), None)


def open_brackets(written: Sequence[str]) -> list[int]:
    """Which of some tokens are brackets that are still open at their end."""
    stack: list[int] = []
    for index, token in enumerate(written):
        if token in ("(", "[", "<", "{"):
            stack.append(index)
        elif token in (")", "]", ">", "}") and stack:
            stack.pop()
    return stack


def view(chunk: Chunk, node: Node) -> Op:
    return Op(node, Inspection(node, chunk.checker.surroundings))


class Site:
    """Its offsets are in its chunk."""

    def __init__(self, chunk: Chunk, offset: int) -> None:
        self.chunk = chunk
        self.text = chunk.text
        self.offset = offset
        self.region, self.node = chunk.root.locate(offset)
        self.document: Document | None = None

    @staticmethod
    def at(document: Document, offset: int) -> Site:
        chunk = document.chunk_at(offset)
        site = Site(chunk, offset - chunk.start)
        site.document = document
        return site

    @kept_property
    def token(self) -> Token | None:
        start = self.node.start if self.node else self.region.start
        return token_at(self.text, self.offset, start if start < self.offset else 0)

    @kept_property
    def layout(self) -> Layout | None:
        return Layout(self.chunk, self.node) if self.node else None

    @kept_property
    def typed_op(self) -> Node | None:
        """The op that is being written here: the one at the offset, or one that ends earlier on the line."""
        if self.node:
            return self.node
        origin = self.region.start
        block = self.region.block_at(self.offset - origin)
        index = block.index_at(self.offset - origin) if block else -1
        if block is None or index < 0:
            return None
        node = block.nodes[index]
        return node if origin + node.offset + node.length >= line_start(self.text, self.offset) else None

    def tokens_of_op(self, node: Node, end: int) -> list[Token]:
        """An op's own tokens before `end`: none from inside its regions."""
        start = position = node.start
        found: list[Token] = []
        for region in sorted(node.regions, key=lambda region: region.offset):
            if region.length and start + region.offset + region.length <= end:
                found += tokens_between(self.text, position, start + region.offset)
                position = start + region.offset + region.length
        if end - position > _FURTHEST_LOOK_BACK:
            position = token_boundary(self.text, end - _FURTHEST_LOOK_BACK, position)
        return [*found, *tokens_between(self.text, position, end)]

    def text_around(self, reach: int) -> tuple[str, str]:
        """Before and after the offset, into the neighbouring chunks."""
        text, offset = (
            (self.document.text, self.chunk.start + self.offset) if self.document else (self.text, self.offset)
        )
        return text[max(0, offset - reach) : offset], text[offset : offset + reach]

    def in_document(self, span: Span) -> Span:
        return span.shifted(self.chunk.start)
