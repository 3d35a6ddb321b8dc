"""Going over the part of an op whose syntax we lack, token by token."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from mlirls.syntax.errors import Unreadable
from mlirls.syntax.guessing import Guesser
from mlirls.syntax.skimming import is_continued, starts_line

END = "<end>"
ANYTHING = "<anything>"
"""These two may stand among the tokens that follow a part, beside literals and the sigils `%`, `@` and `^`."""

_MOST_TOKENS = 4000
_OPENER_OF = {")": "(", "]": "[", "}": "{", ">": "<"}
_OPENERS = frozenset(_OPENER_OF.values())


def own_tokens(p: Guesser) -> Iterator[tuple[str, int]]:
    """Each token and its depth in brackets, up to a region, a location or the op's end.

    The caller may read something whole at a token. If it does not, the token is passed over.
    """
    opened: list[str] = []
    for _ in range(_MOST_TOKENS):
        start, token = p.position, p.peek()
        if not opened and (token in _OPENER_OF or token == "loc" or _is_beyond(p, token)):
            return
        if not token:
            break
        yield token, len(opened)
        if p.position != start:
            continue
        p.advance(start + len(token))
        if token in _OPENERS:
            opened.append(token)
        elif token in _OPENER_OF and (token != ">" or opened[-1] == "<") and opened.pop() != _OPENER_OF[token]:
            break
    raise Unreadable


def _is_beyond(p: Guesser, token: str) -> bool:
    """A word that starts a line may be an op that we do not know."""
    if not token or p.at_region():
        return True
    return starts_line(p.text, p.position) and not is_continued(p) and (token[0].isalpha() or p.at_next_op())


def choose_end(p: Guesser, followers: Collection[str], takes_values: bool = False) -> int:
    """A position at which the part ahead may end, the nearest first. It reads nothing."""

    def may_follow(token: str) -> bool:
        return ANYTHING in followers or token in followers or (token[:1] in "%@^" and token[:1] in followers)

    saved, ends = p.save(), []
    for token, depth in own_tokens(p):
        if not depth and may_follow(token):
            ends.append(p.position)
        if token[0] == "^" or (token[0] == "%" and not takes_values):
            break
    else:
        ends += [p.position] if END in followers or may_follow(p.peek()) else []
    p.reach = max(p.reach, p.position)
    p.restore(saved)
    return p.choose(ends)


def tokens_until(p: Guesser, end: int) -> Iterator[tuple[str, int]]:
    for each in own_tokens(p):
        if p.position >= end:
            break
        yield each
    if p.position != end:
        raise Unreadable


def skip(p: Guesser, followers: Collection[str]) -> bool:
    """Passes over a part that names no value and no block, and says whether it has any text."""
    return bool(list(tokens_until(p, choose_end(p, followers))))


def read_dictionary(p: Guesser) -> None:
    """The op's attributes, if they come next, with or without `attributes` before them."""
    if p.sees("attributes") or not p.at_region():
        p.attr_dict(keyword=p.sees("attributes"))
