"""The POSIX extended regular expressions of LLVM, which differ from Python's in what they refuse."""

from __future__ import annotations

import re

_CLASSES = frozenset(
    ["alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "xdigit"]
)
_MOST_REPEATS = 255
_repetition = re.compile(r"[*+?]|\{(?=[0-9])").match
_bounds = re.compile(r"([0-9]{1,9})(?:,([0-9]{0,9}))?\}").match
_named = re.compile(r"\[([:=.])(.*?)\1\]").match
_NO_OPERAND = "repetition-operator operand invalid"
_UNBALANCED = "parentheses not balanced"
_EMPTY = "empty (sub)expression"
_OPEN_BRACKET = "brackets ([ ]) not balanced"


class BadRegex(Exception):
    """In LLVM's words."""


def count_groups(regex: str) -> int:
    """Raises `BadRegex`."""
    groups, open_groups, closed = 0, list[int](), set[int]()
    at, is_empty = 0, True
    while at < len(regex):
        character = regex[at]
        if _repetition(regex, at):
            raise BadRegex(_NO_OPERAND)
        at += 1
        if character == "|":
            if is_empty:
                raise BadRegex(_EMPTY)
            is_empty = True
            continue
        if character == "(":
            open_groups.append(groups := groups + 1)
            is_empty = not regex.startswith(")", at)
            continue
        if character == ")":
            if not open_groups or is_empty:
                raise BadRegex(_EMPTY if open_groups else _UNBALANCED)
            closed.add(open_groups.pop())
        elif character == "[":
            at = _after_brackets(regex, at)
        elif character == "\\":
            if at == len(regex):
                raise BadRegex("trailing backslash (\\)")
            if regex[at] in "123456789" and int(regex[at]) not in closed:
                raise BadRegex("invalid backreference number")
            at += 1
        is_empty = False
        if character != "^" and _repetition(regex, at):
            at = _after_bounds(regex, at + 1) if regex[at] == "{" else at + 1
    if open_groups or is_empty:
        raise BadRegex(_UNBALANCED if open_groups else _EMPTY)
    return groups


def _after_bounds(regex: str, at: int) -> int:
    found = _bounds(regex, at)
    if found is None and "}" not in regex[at:]:
        raise BadRegex("braces not balanced")
    if found is None or not int(found[1]) <= int(found[2] or found[1]) <= _MOST_REPEATS:
        raise BadRegex("invalid repetition count(s)")
    return found.end()


def _after_brackets(regex: str, at: int) -> int:
    if regex.startswith(("[:<:]]", "[:>:]]"), at):
        return at + 6
    at += regex.startswith("^", at)
    at += regex.startswith(("]", "-"), at)
    while at < len(regex) and not regex.startswith(("]", "-]"), at):
        if regex.startswith(("[:", "[=", "[."), at):
            named = _named(regex, at)
            if named is None:
                raise BadRegex(_OPEN_BRACKET)
            if named[1] == ":" and named[2] not in _CLASSES:
                raise BadRegex("invalid character class")
            at = named.end()
            at += named[1] == "." and regex.startswith("-", at) and not regex.startswith("-]", at)
            continue
        is_range = regex.startswith("-", at + 1) and regex[at + 2 : at + 3] not in ("", "]")
        if regex[at] == "-" or (is_range and regex[at] > regex[at + 2] and regex[at : at + 3].isascii()):
            raise BadRegex("invalid character range")
        at += 3 if is_range else 1
    at += regex.startswith("-", at)
    if at >= len(regex):
        raise BadRegex(_OPEN_BRACKET)
    return at + 1
