"""The Lark grammars, as LALR tables that read a value from the middle of a text.

Lark compiles each grammar. Its tables are cached as plain JSON, so a warm start neither imports Lark nor unpickles
anything. A value has no end marker, so the tables are run greedily: shift what the state can shift, else reduce.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, Generic, NoReturn, TypeVar

from mlirls.ir.problems import Code, Severity
from mlirls.support import cache
from mlirls.syntax import tokens
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import ParseError

T = TypeVar("T", covariant=True)

DEEPEST_VALUE = 200
NO_MATCH: Final = object()
"""What the reader of a declared terminal returns, having consumed nothing, if the terminal is not there."""

_MOST_OPEN_SYMBOLS = 3 * DEEPEST_VALUE
_TABLE_VERSION = "1"
_ALWAYS_ALONE = frozenset("<>()[],:=?*^|}")
_PACKAGE = Path(__file__).resolve().parent.parent
_literal = re.compile(rf"{tokens.BARE_ID}|->|\{{-#|#-\}}|[^\"]").match


class Piece(Generic[T]):
    """A token's text, or what a rule built, with its place."""

    __slots__ = ("end", "start", "value")

    def __init__(self, value: T, start: int, end: int) -> None:
        self.value = value
        self.start = start
        self.end = end

    def fail(self, message: str, code: Code = Code.SYNTAX) -> NoReturn:
        raise ParseError(message, self.start, self.end, code)


class Builder:
    """Has a method for each named rule, which gets the rule's pieces, and one for each declared terminal."""

    def reject(self, cursor: Cursor, expected: list[str]) -> NoReturn:
        """`expected` holds quoted literals and the names of other terminals."""
        wrong_token(cursor, f"expected {' or '.join(expected)}")


def wrong_token(cursor: Cursor, message: str) -> NoReturn:
    """Blame the next token or, if that is on another line, the end of the last one."""
    if cursor.at('"') and cursor.peek() == '"':
        cursor.fail("expected '\"' in string literal")
    if cursor.end and (cursor.at_end() or cursor.text.find("\n", cursor.end, cursor.position) >= 0):
        raise ParseError(message, cursor.end - 1, cursor.end)
    cursor.fail(message)


def too_deep(start: int) -> ParseError:
    message = f"nesting deeper than {DEEPEST_VALUE} levels is not checked"
    return ParseError(message, start, start + 1, Code.LIMIT, severity=Severity.WARNING)


class _State:
    __slots__ = (
        "declared",
        "expected",
        "gotos",
        "initials",
        "literals",
        "must_reduce",
        "patterns",
        "punctuation",
        "reduction",
    )
    literals: dict[str, _State]
    initials: set[str]
    punctuation: dict[str, _State]
    """The literals that their one character tells."""
    must_reduce: bool
    patterns: list[tuple[Callable[[str, int], re.Match[str] | None], bool, _State]]
    declared: list[tuple[Callable[[Any], Any], _State]]
    gotos: dict[str, _State]
    reduction: tuple[str, int, Callable[..., Any] | None] | None
    expected: list[str]


class Grammar:
    """`grammar/<name>.lark`, bound to the class that builds its values. It is loaded on first use."""

    def __init__(self, name: str, builder: type[Builder], *starts: str) -> None:
        self._name = name
        self._builder = builder
        self._starts = starts
        self._entries: dict[str, tuple[_State, _State]] = {}

    def read(self, start: str, cursor: Cursor, builder: Builder) -> Any:
        """Consume the longest `start` at the cursor, and return what was built of it."""
        state, goal = (self._entries or self._load())[start]
        text = cursor.text
        pieces: list[Piece[Any]] = []
        # For each symbol read: the state before it, where its pieces begin, and where its text does.
        stack: list[tuple[_State, int, int]] = []
        while True:
            position, count = cursor.position, len(pieces)
            if target := state.punctuation.get(cursor.initial):
                cursor.advance(position + 1)
            elif (
                cursor.initial in state.initials
                and (found := _literal(text, position))
                and (target := state.literals.get(found[0]))
            ):
                cursor.advance(found.end())
            else:
                for pattern, is_kept, following in state.patterns:
                    if found := pattern(text, position):
                        cursor.advance(found.end())
                        if is_kept:
                            pieces.append(Piece(found[0], position, cursor.end))
                        target = following
                        break
                else:
                    for read, following in state.declared:
                        if (value := read(builder)) is not NO_MATCH:
                            pieces.append(Piece(value, position, cursor.end))
                            target = following
                            break
            if target:
                stack.append((state, count, position))
                state = target
                if len(stack) > _MOST_OPEN_SYMBOLS:
                    raise too_deep(stack[0][2])
                if not state.must_reduce:
                    continue
            elif not state.reduction:
                if state is goal:
                    return pieces[0].value
                builder.reject(cursor, state.expected)
            while reduction := state.reduction:
                name, length, build = reduction
                if not length:
                    stack.append((state, len(pieces), cursor.position))
                elif length > 1:
                    del stack[1 - length :]
                state, count, position = stack[-1]
                if build:
                    pieces[count:] = (Piece(build(builder, *pieces[count:]), position, cursor.end),)
                state = state.gotos[name]
                if not state.must_reduce:
                    break

    def _load(self) -> dict[str, tuple[_State, _State]]:
        tables = _tables(self._name, self._starts)
        patterns = {name: re.compile(pattern).match for name, pattern in tables["patterns"].items()}
        states = [_State() for _ in tables["states"]]
        for state, (literals, terminals, gotos, reduction) in zip(states, tables["states"], strict=True):
            state.literals = {literal: states[to] for literal, to in literals.items()}
            state.initials = {literal[0] for literal in literals}
            state.punctuation = {each: state.literals[each] for each in literals.keys() & _ALWAYS_ALONE}
            state.patterns = [(patterns[t], t[0] != "_", states[to]) for t, to in terminals.items() if t in patterns]
            state.declared = [
                (getattr(self._builder, t), states[to]) for t, to in terminals.items() if t not in patterns
            ]
            state.gotos = {rule: states[to] for rule, to in gotos.items()}
            state.expected = [*(f"'{literal}'" for literal in literals), *terminals]
            state.must_reduce = not literals and not terminals
            state.reduction = None
            if reduction:
                rule, length, method = reduction
                state.reduction = rule, length, getattr(self._builder, method) if method else None
        self._entries = {start: (states[first], states[last]) for start, (first, last) in tables["entries"].items()}
        return self._entries


@functools.cache
def _sources() -> dict[str, str]:
    """The grammars are inside an installed package, and at the top of a checkout."""
    folder = _PACKAGE / "grammar" if (_PACKAGE / "grammar").is_dir() else _PACKAGE.parent.parent / "grammar"
    return {str(path): path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.lark"))}


def _tables(name: str, starts: tuple[str, ...]) -> Any:
    cached = f"{name}-{cache.digest(_TABLE_VERSION, *starts, *_sources().values())[:16]}.tables"
    if (tables := cache.read(cached)) is None:
        from mlirls.syntax import lark_adapter  # Lark is slow to import

        tables = lark_adapter.compile_grammar(next(path for path in _sources() if Path(path).stem == name), starts)
        cache.write(cached, tables)
    return tables
