"""A pass pipeline in MLIR's textual form."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_DEEPEST_INDENT = 50
_word = re.compile(r"[\s,]*+(?:(\))|([\w.$-]++)\s*+(\()?)").match
_braces = re.compile(r"""[{}]|"[^"]*+"|'[^']*+'""").finditer


class Entry(NamedTuple):
    anchors: tuple[str, ...]
    """The ops that it is nested in, from the outside in."""
    name: str
    options: str
    """With their braces, if it has any."""


def entries(pipeline: str) -> Iterator[Entry]:
    """Up to the bracket that closes the first, or to what is no pipeline."""
    anchors, position = list[str](), 0
    while word := _word(pipeline, position):
        position = word.end()
        if word[1]:
            del anchors[-1:]
            if not anchors:
                return
        elif word[3]:
            anchors.append(word[2])
        else:
            options = options_at(pipeline, position)
            position += len(options)
            yield Entry(tuple(anchors), word[2], options)


def options_at(text: str, start: int) -> str:
    depth = 0
    for mark in _braces(text, start) if text.startswith("{", start) else ():
        if not (depth := depth + (mark[0] == "{") - (mark[0] == "}")):
            return text[start : mark.end()]
    return ""


def nested(anchors: Sequence[str], passes: str) -> str:
    return "".join(f"{anchor}(" for anchor in anchors) + passes + ")" * len(anchors)


def listing(pipeline: str) -> Iterator[str]:
    """A pass a line, indented below the ops that it runs on."""
    shown: tuple[str, ...] = ()
    for anchors, name, options in entries(pipeline):
        for depth, anchor in enumerate(anchors):
            if shown[: depth + 1] != anchors[: depth + 1]:
                yield "  " * min(depth, _DEEPEST_INDENT) + anchor
        yield "  " * min(len(shown := anchors), _DEEPEST_INDENT) + " ".join([name, *options[1:-1].split()])
