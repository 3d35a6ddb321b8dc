"""Leaves out the bodies of the functions that two programs share, so that the work goes by what a pass changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mlirls.dumps.log import first_line
from mlirls.dumps.program import Piece, Source


def is_whole_op(piece: Piece) -> bool:
    """The other pieces of a program are what lies between those that a pass may run on."""
    text = piece.source.text
    return piece.start < piece.end and "\n" not in (text[piece.start], text[piece.end - 1])


def folded(old: Sequence[Piece], new: Sequence[Piece], spared: Piece | None = None) -> tuple[list[Piece], list[Piece]]:
    """Their first and last lines stay, so that a function that has moved still shows."""
    ours, theirs = _functions(old), _functions(new)
    short: dict[Piece, list[Piece]] = {}
    for head in ours.keys() & theirs.keys():
        pair = ours[head], theirs[head]
        if _body(pair[0]) == _body(pair[1]) and not (spared and any(_holds(each, spared) for each in pair)):
            short |= {each: _without_body(each) for each in pair}
    before, after = ([part for piece in side for part in short.get(piece, [piece])] for side in (old, new))
    return before, after


def _functions(pieces: Sequence[Piece]) -> dict[str, Piece]:
    """By their heads, but for namesakes."""
    heads = {piece: first_line(piece.text).strip().partition("(")[0] for piece in pieces if is_whole_op(piece)}
    counts = Counter(heads.values())
    return {head: piece for piece, head in heads.items() if counts[head] == 1 and piece.text.count("\n") > 2}


def _body(piece: Piece) -> list[str]:
    return [line.lstrip() for line in piece.source.spelled_out(piece.text).split("\n")[1:-1]]


def _holds(outer: Piece, inner: Piece) -> bool:
    return outer.source is inner.source and outer.start <= inner.start < outer.end


def _without_body(piece: Piece) -> list[Piece]:
    text = piece.text
    gap = Source(f"... {text.count(chr(10)) - 1} unchanged lines", "")
    head, tail = (
        piece._replace(end=piece.start + text.find("\n")),
        piece._replace(start=piece.start + text.rfind("\n") + 1),
    )
    return [head, Piece(gap, 0, len(gap.text)), tail]
