"""The Lark grammars, as LALR tables that read a value from the middle of a text.

Lark compiles each grammar. Its tables are cached as plain JSON, so a warm start neither imports Lark nor unpickles
anything. A value has no end marker, so the tables are run greedily: shift what the state can shift, else reduce.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Final, Generic, NoReturn, TypeVar

from mlirls.ir.problems import Code, Severity
from mlirls.syntax import tokens
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import ParseError

T = TypeVar("T", covariant=True)

DEEPEST_NESTING = 200
NO_MATCH: Final = object()
"""What the reader of a declared terminal returns, having consumed nothing, if the terminal is not there."""

_MOST_OPEN_SYMBOLS = 3 * DEEPEST_NESTING
_TABLE_VERSION = "1"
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
    message = f"nesting deeper than {DEEPEST_NESTING} levels is not checked"
    return ParseError(message, start, start + 1, Code.LIMIT, severity=Severity.WARNING)


class _State:
    __slots__ = ("declared", "expected", "gotos", "literals", "patterns", "reduction")
    literals: dict[str, _State]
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
            target = None
            if state.literals and (found := _literal(text, position)) and (target := state.literals.get(found[0])):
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
            elif state.reduction:
                name, length, build = state.reduction
                if not length:
                    stack.append((state, count, position))
                elif length > 1:
                    del stack[1 - length :]
                state, count, position = stack[-1]
                if build:
                    pieces[count:] = (Piece(build(builder, *pieces[count:]), position, cursor.end),)
                state = state.gotos[name]
            elif state is goal:
                return pieces[0].value
            else:
                builder.reject(cursor, state.expected)

    def _load(self) -> dict[str, tuple[_State, _State]]:
        tables = _tables(self._name, self._starts)
        patterns = {name: re.compile(pattern).match for name, pattern in tables["patterns"].items()}
        states = [_State() for _ in tables["states"]]
        for state, (literals, terminals, gotos, reduction) in zip(states, tables["states"], strict=True):
            state.literals = {literal: states[to] for literal, to in literals.items()}
            state.patterns = [(patterns[t], t[0] != "_", states[to]) for t, to in terminals.items() if t in patterns]
            state.declared = [
                (getattr(self._builder, t), states[to]) for t, to in terminals.items() if t not in patterns
            ]
            state.gotos = {rule: states[to] for rule, to in gotos.items()}
            state.expected = [*(f"'{literal}'" for literal in literals), *terminals]
            state.reduction = None
            if reduction:
                rule, length, method = reduction
                state.reduction = rule, length, getattr(self._builder, method) if method else None
        self._entries = {start: (states[first], states[last]) for start, (first, last) in tables["entries"].items()}
        return self._entries


@cache
def _sources() -> dict[str, str]:
    """The grammars are inside an installed package, and at the top of a checkout."""
    folder = _PACKAGE / "grammar" if (_PACKAGE / "grammar").is_dir() else _PACKAGE.parent.parent / "grammar"
    return {str(path): path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.lark"))}


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def _tables(name: str, starts: tuple[str, ...]) -> Any:
    """From the cache if it is intact. A cache that cannot be read or written only costs time."""
    key = _digest(_TABLE_VERSION, *starts, *_sources().values())[:16]
    path = None
    with contextlib.suppress(OSError, ValueError, RuntimeError):
        path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "mlirls", f"{name}-{key}.tables")
        checksum, _, text = path.read_text(encoding="utf-8").partition("\n")
        if checksum == _digest(text):
            return json.loads(text)
    text = json.dumps(_compile(name, starts))
    if path:
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_text(f"{_digest(text)}\n{text}", encoding="utf-8")
            draft.replace(path)
    return json.loads(text)


def _compile(name: str, starts: tuple[str, ...]) -> dict[str, Any]:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    path = next(path for path in _sources() if Path(path).stem == name)
    lark = Lark.open(path, parser="lalr", lexer="basic", start=list(starts))
    table = lark.parse_interactive("", starts[0]).parser_state.parse_conf.parse_table
    terminals = {terminal.name: terminal for terminal in lark.terminals}
    rules = {str(rule.origin.name) for rule in lark.rules}
    states = []
    for number in range(len(table.states)):
        actions: dict[str, Any] = table.states[number]
        shifts = {str(symbol): to for symbol, (action, to) in actions.items() if action is Shift}
        gotos = {symbol: shifts.pop(symbol) for symbol in sorted(shifts) if symbol in rules}
        literals = {
            terminals[symbol].pattern.value: shifts.pop(symbol)
            for symbol in sorted(shifts)
            if symbol in terminals and terminals[symbol].pattern.type == "str"
        }
        order = sorted(shifts, key=lambda symbol: (-terminals[symbol].priority if symbol in terminals else 0, symbol))
        reductions = [_reduction(rule) for rule in {rule for action, rule in actions.values() if action is not Shift}]
        if len(reductions) > 1:
            raise ValueError(f"{path} needs lookahead to choose between {reductions}")
        states.append([literals, {symbol: shifts[symbol] for symbol in order}, gotos, next(iter(reductions), None)])
    return {
        "patterns": {t.name: t.pattern.to_regexp() for t in lark.terminals if t.pattern.type == "re"},
        "states": states,
        "entries": {start: (table.start_states[start], table.end_states[start]) for start in starts},
    }


def _reduction(rule: Any) -> tuple[str, int, str | None]:
    """`_rule` and `?rule` build nothing: they pass their pieces on."""
    name = str(rule.origin.name)
    is_inline = name.startswith("_") or rule.options.expand1
    return name, len(rule.expansion), rule.alias or (None if is_inline else name)
