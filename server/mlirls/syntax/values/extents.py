"""Finding where a value ends without parsing it."""

from __future__ import annotations

import re

from mlirls.syntax import tokens
from mlirls.syntax.errors import ParseError
from mlirls.syntax.grammars import DEEPEST_VALUE, too_deep
from mlirls.syntax.reader import Reader

_MEMOISED_BRACKET_DEPTH = 6
_CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}


def _bracketed(depth: int) -> str:
    inner = f"|{_bracketed(depth - 1)}" if depth > 1 else ""
    return rf'[<(\[{{](?:[^-<>()\[\]{{}}"/\n]++|->?+|"(?:[^"\\\n]++|\\.)*+"{inner})*+[>)\]}}]'


# These patterns make the memo's keys. They may match too much or too little, since a text is memoised only if the
# parser read exactly that. But they must see, past the match, whatever could make the parser read on.
_GROUP = _bracketed(_MEMOISED_BRACKET_DEPTH)
_NAME = r"[\w$.]++"
_TYPE = rf"(?:(?=\(){_GROUP} *+-> *+)?+(?:(?:![\w$.\-]++|{_NAME})(?=[^<])|(?:![\w$.\-]++|{_NAME})?+{_GROUP})"
_TAKES_TYPE = (
    rf"(?:-?+(?>{tokens.FLOAT}|{tokens.INTEGER})|{tokens.STRING}"
    rf"|(?:dense|sparse|dense_resource|#[\w$.\-]++)(?=<){_GROUP}|#[\w$\-]*+\.[\w$.\-]*+(?!<))"
)
_UNTYPED = (
    rf"(?:{tokens.SYMBOL}(?={tokens.SPACE}(?::\s[^:/\s]|[^:/]))|#[\w$\-]++(?=[^.<])"
    rf"|(?![0-9]|dense|sparse)(?:{_NAME}(?=[^<(\[])|(?:{_NAME})?+(?!\(.*?->){_GROUP}))"
)

type_extent = re.compile(_TYPE, re.ASCII).match
attribute_extent = re.compile(
    rf"{_TAKES_TYPE}(?: *+: *+{_TYPE}|(?={tokens.SPACE}[^:/]))|{_UNTYPED}",
    re.ASCII,
).match

_body_part = re.compile(r'[<>()\[\]{}"]|->|//|\n(?:[ \t]*+(?:%[\w$.:\-, %]++=|\^\w))?').search
_indents = re.compile(r"([ \t]*+).*+\n\s*?([ \t]*+)(\S)").match
_line_part = re.compile(rf'{tokens.STRING}|->|[<>()\[\]{{}}"]').finditer
_string = re.compile(tokens.STRING).match


def body_end(reader: Reader, start: int) -> int:
    """Past the bracket that closes the one at `start`, by the rules for the body of a dialect's type or attribute."""
    text, position = reader.text, start
    openers: list[int] = []
    left_open: list[int] = []  # closed, but on a later line
    line_start = start
    while found := _body_part(text, position):
        part, position = found[0], found.end()
        if part in _CLOSERS:
            openers.append(found.start())
            if len(openers) > DEEPEST_VALUE:
                raise too_deep(start)
        elif part == '"':
            if not (string := _string(text, found.start())):
                reader.reach = max(reader.reach, _line_end(text, position) + 1)
                raise ParseError("expected '\"' in string literal", found.start(), position)
            position = string.end()
        elif part == "//":
            line_end = _line_end(text, position)
            if line_start == start and (end := _end_on_line(text, start, line_end)):
                return end
            position = line_end
        elif part == "\n":
            line_start = position
        elif part != "->":
            if part != _CLOSERS[text[openers[-1]]]:
                break
            if (opener := openers.pop()) < line_start:
                left_open.append(opener)
            if not openers:
                return position
    reader.reach = max(reader.reach, position if found else len(text))
    closer = found.start() if found and found[0] in _CLOSERS.values() else None
    blamed = _culprit(text, openers[-1], closer, left_open + openers)
    raise ParseError(f"unbalanced '{text[openers[-1]]}' character in pretty dialect name", blamed, blamed + 1)


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _end_on_line(text: str, start: int, line_end: int) -> int | None:
    """In a body of one line, such as `<http://host>`, two slashes start no comment."""
    openers = []
    for found in _line_part(text, start, line_end):
        if found[0] in _CLOSERS:
            openers.append(found[0])
        elif len(found[0]) == 1 and found[0] != _CLOSERS[openers.pop()]:
            return None
        if not openers:
            return found.end()
    return None


def _culprit(text: str, opener: int, closer: int | None, spanning: list[int]) -> int:
    """The bracket most likely at fault. One that is left open is suspect if the next line is indented no further."""
    if closer is None or text.find("\n", opener, closer) < 0:
        return opener
    for suspect in sorted(spanning, reverse=True)[:DEEPEST_VALUE]:
        lines = _indents(text, text.rfind("\n", 0, suspect) + 1, closer + 1)
        if lines and len(lines[2]) <= len(lines[1]) and lines[3] != _CLOSERS[text[suspect]]:
            return suspect
    return closer
