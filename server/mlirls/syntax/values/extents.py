"""Finding where a value ends without parsing it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mlirls.syntax import tokens
from mlirls.syntax.errors import ParseError
from mlirls.syntax.grammars import DEEPEST_NESTING, too_deep

if TYPE_CHECKING:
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

_body_part = re.compile(r'[<>()\[\]{}"]|->|\n[ \t]*+(?:%[\w$.:\-, %]++=|\^\w)').search
_string = re.compile(tokens.STRING).match


def body_end(reader: Reader, start: int) -> int:
    """Past the bracket that closes the one at `start`, by the rules for the body of a dialect's type or attribute."""
    text, position = reader.text, start
    openers: list[int] = []
    while found := _body_part(text, position):
        part, position = found[0], found.end()
        if part in _CLOSERS:
            openers.append(found.start())
            if len(openers) > DEEPEST_NESTING:
                raise too_deep(start)
        elif part == '"':
            if not (string := _string(text, found.start())):
                reader.reach = max(reader.reach, text.find("\n", position) + 1 or len(text))
                raise ParseError("expected '\"' in string literal", found.start(), position)
            position = string.end()
        elif part != "->":
            if part != _CLOSERS[text[openers[-1]]]:
                break
            openers.pop()
            if not openers:
                return position
    reader.reach = max(reader.reach, position if found else len(text))
    blamed = openers[-1] if text.find("\n", start, openers[-1]) < 0 else start
    raise ParseError(f"unbalanced '{text[openers[-1]]}' character in pretty dialect name", blamed, blamed + 1)
