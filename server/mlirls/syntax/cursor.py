"""Reading tokens from a text: the base of every hand-written parser."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from typing import NoReturn, TypeVar

from mlirls.ir.problems import AnyCode, Code
from mlirls.support.spelling import nearest
from mlirls.syntax import tokens
from mlirls.syntax.errors import NO_KIND, Kind, ParseError

T = TypeVar("T")

_CLOSERS = {"(": ")", "[": "]", "<": ">", "{": "}"}
_MOST_DIGITS = 4000
_MOST_CHOICES_LISTED = 12
_quotes_punctuation = re.compile(r"'[^\w@]").match
_space = tokens.space
_keyword = re.compile(tokens.BARE_ID).match
_string = re.compile(tokens.STRING).match
_symbol = re.compile(tokens.SYMBOL).match
_integer = re.compile(rf"(-?){tokens.SPACE}({tokens.INTEGER})(?!\.)").match
_float = re.compile(rf"(-?){tokens.SPACE}({tokens.FLOAT})").match
_WORD_CHARACTERS = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_$.")
_WHOLE_TOKENS = frozenset(",:=()[]<>{}")
"""No longer token starts with one of these, as far as `sees` cares."""
_SPACE_STARTS = frozenset(" \t\r\n\0\ufeff/")


class Cursor:
    """`position` is always at the start of the next token, and `end` at the end of the last one.

    `initial` is that token's first character, or empty at the end. Most questions need no more, and it is quick to ask.

    `accept...` and `optional_...` consume nothing when they do not match; the others raise `ParseError`.
    """

    __slots__ = ("end", "initial", "position", "text")

    def __init__(self, text: str, position: int = 0) -> None:
        self.text = text
        self.advance(position)

    def advance(self, end: int) -> None:
        """Consume the text up to `end`, and the space after it."""
        self.end = end
        try:
            initial = self.text[end]
            if initial in _SPACE_STARTS:
                text = self.text
                if initial == " ":
                    end += 1
                    initial = text[end]
                if initial in _SPACE_STARTS:
                    end = _space(text, end).end()  # type: ignore[union-attr]
                    initial = text[end]
        except IndexError:
            initial = ""
        self.position = end
        self.initial = initial

    def save(self) -> tuple[int, int]:
        return self.position, self.end

    def restore(self, saved: tuple[int, int]) -> None:
        self.position, self.end = saved
        self.initial = self.text[self.position : self.position + 1]

    def at_end(self) -> bool:
        return not self.initial

    def peek(self) -> str:
        """The next token, or an empty string at the end."""
        found = tokens.token(self.text, self.position)
        return found[0] if found else ""

    def at(self, prefix: str) -> bool:
        """Whether the next token starts so, as in `at("%")`."""
        if self.initial == prefix:
            return prefix != "{" or not self.text.startswith("{-#", self.position)
        return self.initial == prefix[0] and self.text.startswith(prefix, self.position)

    def sees(self, literal: str) -> bool:
        """Whether the next token is this keyword or punctuation."""
        if not self.text.startswith(literal, self.position):
            return False
        end = self.position + len(literal)
        following = self.text[end : end + 1]
        if literal[-1] in _WORD_CHARACTERS:
            return following not in _WORD_CHARACTERS
        return not (literal == "-" and following == ">")

    def accept(self, literal: str) -> bool:
        if self.initial != literal[0] or not (literal in _WHOLE_TOKENS or self.sees(literal)):
            return False
        self.advance(self.position + len(literal))
        return True

    def expect(self, *literals: str) -> None:
        """Keywords or punctuation, in this order."""
        for literal in literals:
            if not self.accept(literal):
                self.expected(f"'{literal}'", (literal,))

    def fail(
        self,
        message: str,
        start: int | None = None,
        code: AnyCode = Code.SYNTAX,
        *,
        meant: str | None = None,
        kind: Kind = NO_KIND,
    ) -> NoReturn:
        """Blame the next token or, given `start`, the text from there to the last token read."""
        if start is not None and start < self.end:
            raise ParseError(message, start, self.end, code, meant=meant).of_kind(kind)
        error = ParseError(message, self.position, self.position + len(self.peek()), code, meant=meant)
        raise error.of_kind(kind | Kind.MISSING if code is Code.SYNTAX else kind)

    def expected(self, what: str, candidates: Collection[str] = (), kind: Kind = NO_KIND) -> NoReturn:
        """Fail on the next token, and suggest the candidate that it may misspell. `what` may quote punctuation."""
        found = self.peek()
        meant = nearest(found, candidates) if found[:1].isalpha() else None
        if _quotes_punctuation(what):
            kind |= Kind.SHARED
        if not any(each[:1].isalnum() for each in candidates):
            kind |= Kind.MISSING
        end = self.position + len(found)
        raise ParseError(f"expected {what}", self.position, end, replacement=meant, meant=meant).of_kind(kind)

    def match(self, pattern: Callable[[str, int], re.Match[str] | None]) -> re.Match[str] | None:
        """Consume what a compiled pattern's `match` method matches."""
        if found := pattern(self.text, self.position):
            self.advance(found.end())
        return found

    def optional_keyword(self, choices: Collection[str] | None = None) -> str | None:
        found = _keyword(self.text, self.position)
        if not found or (choices is not None and found[0] not in choices):
            return None
        self.advance(found.end())
        return found[0]

    def keyword(self, choices: Collection[str] | None = None) -> str:
        found = self.optional_keyword(choices)
        if found is None:
            self.expected("valid keyword" if choices is None else one_of(choices), choices or ())
        return found

    def optional_string(self) -> str | None:
        if self.initial != '"':
            return None
        start = self.position
        if not (found := self.match(_string)):
            self.fail("expected '\"' in string literal")
        try:
            return tokens.unquote(found[0])
        except ValueError:
            self.fail("unknown escape in string literal", start, kind=Kind.SHARED)

    def string(self) -> str:
        found = self.optional_string()
        return self.fail("expected string") if found is None else found

    def keyword_or_string(self) -> str:
        return self.string() if self.at('"') else self.optional_keyword() or self.expected("valid keyword or string")

    def optional_integer(self) -> int | None:
        """An integer with its sign; also `true` and `false`, as in MLIR."""
        start = self.position
        if not (found := self.match(_integer)):
            word = self.optional_keyword(("true", "false"))
            return None if word is None else int(word == "true")
        if len(found[2]) > _MOST_DIGITS:
            self.fail("integer value too large", start)
        value = int(found[2], 16 if found[2].startswith("0x") else 10)
        return -value if found[1] else value

    def integer(self, width: int = 64) -> int:
        """An integer that fits `width` bits, signed or not."""
        start = self.position
        value = self.optional_integer()
        if value is None:
            self.fail("expected integer value")
        if not -(1 << (width - 1)) <= value < 1 << width:
            self.fail("integer value too large", start)
        return value

    def optional_float(self) -> float | None:
        found = self.match(_float)
        return float(found[1] + found[2]) if found else None

    def optional_symbol_name(self) -> str | None:
        found = self.match(_symbol)
        return tokens.symbol_name(found[0]) if found else None

    def symbol_name(self) -> str:
        """`@name`, without the `@`."""
        found = self.optional_symbol_name()
        return self.fail("expected valid '@'-identifier for symbol name") if found is None else found

    def separated(self, item: Callable[[], T]) -> list[T]:
        """One or more items between commas."""
        items = [item()]
        while self.initial == ",":
            self.advance(self.position + 1)
            items.append(item())
        return items

    def enclosed(self, opener: str, item: Callable[[], T]) -> list[T]:
        """Any number of items between commas, in `(`, `[`, `<` or `{` and its closer."""
        closer = _CLOSERS[opener]
        if self.initial != opener:
            self.expected(f"'{opener}'")
        self.advance(self.position + 1)
        items = [] if self.initial == closer else self.separated(item)
        if self.initial != closer:
            self.expected(f"'{closer}' or ','")
        self.advance(self.position + 1)
        return items

    def optional_enclosed(self, opener: str, item: Callable[[], T]) -> list[T]:
        return self.enclosed(opener, item) if self.at(opener) else []


def one_of(choices: Collection[str]) -> str:
    listed = [f"'{choice}'" for choice, _ in zip(choices, range(_MOST_CHOICES_LISTED), strict=False)]
    return listed[0] if len(listed) == 1 else f"one of {', '.join(listed)}{', ...' * (len(listed) < len(choices))}"
