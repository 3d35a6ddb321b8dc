"""A page of a hover, as Markdown or as plain text. Whatever a file or a `.td` says stays text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlirls.ir.attributes import ElementsAttr

_MOST_ELEMENTS_PRINTED = 1000
_SPECIAL = re.compile(r"[\\`*\[\]<>|~&$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|^[-+=#]|:(?=//)")
_LONGEST_CODE = 2000
_LONGEST_LINE = 700
_WIDEST_PADDING = 44
_WIDEST_PAIRS = 100


class Code(NamedTuple):
    text: str
    language: str = "mlir"


class Link(NamedTuple):
    text: str
    url: str


class Paragraph(NamedTuple):
    """What stands between backticks is code."""

    text: str
    is_title: bool = False
    links: tuple[Link, ...] = ()
    """The text of each stands in the paragraph's, in square brackets."""


class Table(NamedTuple):
    """The first row is the heading. Cells are like paragraphs."""

    rows: Sequence[Sequence[str]]


Piece = Code | Paragraph | Table | Link


def code(text: object, longest: int = 120) -> str:
    """For use in a paragraph or a cell."""
    return f"`{brief(text, longest).replace('`', chr(0x2CB))}`"


def brief(value: object, longest: int) -> str:
    """A large constant is not printed at all, since that alone would take seconds."""
    if isinstance(value, ElementsAttr) and (value.type.element_count or 0) > _MOST_ELEMENTS_PRINTED:
        return _cut(f"dense<…> : {value.type}", longest)
    return _cut(str(value), longest)


def render(pieces: Sequence[Piece], as_markdown: bool) -> str:
    return "\n\n".join(map(_markdown if as_markdown else _plain, pieces))


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _markdown(piece: Piece) -> str:
    if isinstance(piece, Code):
        text = _cut(piece.text, _LONGEST_CODE)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}{piece.language}\n{text}\n{fence}"
    if isinstance(piece, Paragraph):
        text = _inline(piece.text)
        for link in piece.links:
            text = text.replace(_inline(f"[{link.text}]"), _markdown(link), 1)
        return f"**{text}**" if piece.is_title else text
    if isinstance(piece, Link):
        return f"[{_inline(piece.text)}]({piece.url})"
    if len(piece.rows[0]) == 2 and any(len("".join(row)) > _WIDEST_PAIRS for row in piece.rows):
        # In a terminal, a row that wraps is no longer a row.
        return "\n".join(f"- *{_inline(key)}*: {_inline(value)}" for key, value in piece.rows[1:])
    heading, *rows = _aligned([[_inline(cell, in_table=True) for cell in row] for row in piece.rows])
    rule = [":".ljust(max(2, _width(cell)), "-") for cell in heading]
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *rows))


def _inline(text: str, in_table: bool = False) -> str:
    parts = _cut(" ".join(text.split()), _LONGEST_LINE).split("`")

    def shown(index: int, part: str) -> str:
        if index % 2 and index < len(parts) - 1 and part:
            return "`" + (part.replace("|", "\\|") if in_table else part) + "`"
        return _SPECIAL.sub(r"\\\g<0>", part)

    return "".join(shown(index, part) for index, part in enumerate(parts))


def _plain(piece: Piece) -> str:
    if isinstance(piece, Code):
        return _cut(piece.text, _LONGEST_CODE)
    if isinstance(piece, Paragraph):
        text = piece.text
        for link in piece.links:
            text = text.replace(f"[{link.text}]", link.text, 1)
        return _cut(text.replace("`", ""), _LONGEST_LINE)
    if isinstance(piece, Link):
        return f"{piece.text}: {piece.url}"
    rows = _aligned([[cell.replace("`", "") for cell in row] for row in piece.rows])
    return "\n".join("  ".join(row).rstrip() for row in rows)


def _aligned(rows: list[list[str]]) -> list[list[str]]:
    """Some editors show a table's source."""
    widths = [min(_WIDEST_PADDING, max(2, *map(_width, column))) for column in zip(*rows, strict=False)]
    return [[cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=False)] for row in rows]


def _width(cell: str) -> int:
    """Those editors hide the backticks."""
    return len(cell) - cell.count("`")
