"""Finds the extent, names and regions of an op whose syntax we lack, or that has a syntax error.

It goes by tokens and line ends, never by indentation.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from mlirls.ir.attributes import StringAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.tree import Argument
from mlirls.support.scanning import compiled_later
from mlirls.support.spelling import nearest
from mlirls.syntax import tokens
from mlirls.syntax.braces import Braces
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import ParseError
from mlirls.syntax.op_forms import MOST_RESULT_NAMES, Results
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.syntax.tokens import BARE_ID, BLOCK, SPACE, STRING, SUFFIX_ID, VALUE

_REGIONS_WITH_ALL_GUESSES = 8
_GUESSES_FOR_LATER_REGIONS = 200
_LONGEST_UNFINISHED_STRING = 2000
_RESULT = rf"{VALUE}(?:{SPACE}:{SPACE}[0-9]++)?"
_RESULTS = rf"{_RESULT}(?:{SPACE},{SPACE}{_RESULT}){{0,{MOST_RESULT_NAMES}}}+{SPACE}="
_GENERIC_NAME = rf"{STRING}{SPACE}\("
_DOTTED_NAME = r"[A-Za-z_]\w*+\.[\w$.]++"
_PARENTHESES = r"\((?:[^()^]++|\((?:[^()^]++|\((?:[^()^]++|\([^()^]*+\))*+\))*+\))*+\)"
_LABEL = rf"{BLOCK}{SPACE}(?:{_PARENTHESES}{SPACE})?:"
_NOT_A_KEY = rf"(?!{SPACE}[=,:])"

_sure_start = compiled_later(rf"{_RESULTS}{SPACE}(?:{_GENERIC_NAME}|{_DOTTED_NAME})")
_likely_start = compiled_later(rf"{_RESULTS}{SPACE}[A-Za-z_\"]|{_GENERIC_NAME}|{_DOTTED_NAME}{_NOT_A_KEY}|{_LABEL}")
_start_without_equals = compiled_later(rf"{_RESULT}(?:, *{_RESULT})*+ ++(?:{_GENERIC_NAME}|{_DOTTED_NAME})")
_stated_name = re.compile(rf"=?{SPACE}({STRING})").match
_long_rest_of_line = re.compile(rf"[^\r\n]{{{_LONGEST_UNFINISHED_STRING},}}").match
_top_level_start = re.compile(rf"[#!]{SUFFIX_ID}{SPACE}=|\{{-#").match
_word_that_is_no_key = re.compile(rf"{BARE_ID}(?!{SPACE}[=,:}}])").match
_is_key = re.compile(rf"{BARE_ID}{SPACE}[=,]").match
_lone_word = re.compile(rf"({BARE_ID}){SPACE}\}}").match
_result = re.compile(rf"({VALUE})(?:[ \t]*+:[ \t]*+([0-9]{{1,9}}+))?").match
_head = compiled_later(
    rf"""{SPACE}(?:{BLOCK}{SPACE}(?:{_PARENTHESES}|\([^^]*+)?|(?:{_RESULT}{SPACE},?{SPACE})*+=?{SPACE}
    (?:{STRING}|[#!]?{SUFFIX_ID})?){SPACE}""",
    re.VERBOSE,
)
_CONTINUES = frozenset((",", ":", "->", "=", "(", "[", "<", "+", "-"))


def head_end(text: str, position: int) -> int:
    """How far the parse of one op may look into the next, the first at or after `position`."""
    head = _head().match(text, position)
    assert head
    return head.end() + 3


def starts_line(text: str, position: int) -> bool:
    while position and text[position - 1] in " \t\ufeff":
        position -= 1
    return not position or text[position - 1] in "\r\n"


def is_continued(p: OpParser) -> bool:
    """Whether the last token asks for more."""
    return p.text[p.end - 1] in _CONTINUES or p.text.endswith("->", 0, p.end)


def at_next_op(p: OpParser, dialect: str | None, is_top_level: bool) -> bool:
    """For a position outside all brackets."""
    if starts_line(p.text, p.position):
        return _starts_op(p, p.peek(), dialect, is_top_level, 0)
    return bool(_sure_start().match(p.text, p.position))


def may_open_region(p: OpParser) -> bool:
    """Whether the `{` ahead holds ops, or nothing."""
    inside = Cursor(p.text, p.position + 1)
    if inside.at("}") or (_is_known_op(p, inside.peek()) and not _is_key(p.text, inside.position)):
        return not p.text.endswith("attributes", 0, p.end)
    return _opens_region(p, ()) and _may_be_own_region(p, p.definition, "")


def skim_results(p: OpParser) -> Results:
    """The names that an op starts with, whatever is wrong between them."""
    results: list[tuple[str, int]] = []
    while found := _result(p.text, p.position):
        if results and starts_line(p.text, p.position) and p.text[p.end - 1] != ",":
            break
        p.marks.append(("result", found.start(), found.end(1), found[1]))
        results.append((found[1], max(1, int(found[2] or 1))))
        p.advance(found.end())
        if not p.accept(","):
            p.accept("=")
            break
    return tuple(results)


def skim(
    p: OpParser,
    error: ParseError | None,
    dialect: str | None,
    is_top_level: bool,
    keys: Collection[int] = (),
    own: OpDef | None = None,
    whole: Braces | None = None,
) -> None:
    """Read to the end of the op. If it has an error, brackets need not match. `keys` are where attributes start.

    `own` is its definition, if that is the project's and so tells which braces can be no region.
    If the `whole` text lacks a `}`, an op does not run on into the next in search of one.
    """
    text, is_broken = p.text, error is not None
    # A line that the op's parser read to its end is part of the op, whatever it looks like.
    sure_until = text.rfind("\n", 0, error.start) if error else 0
    brackets = braces = opener = 0
    previous = ""
    may_have_lost_a_brace = is_broken and starts_line(text, p.start)
    while not p.at_end():
        start, token = p.position, p.peek()
        is_first = start == p.start
        on_new_line = not is_first and starts_line(text, start)
        if not is_first and (is_broken or not braces):
            may_start = on_new_line or not (brackets or braces)
            if token[0] == "%" and may_start and (is_broken or previous != ",") and _sure_start().match(text, start):
                return
            is_open = start < sure_until or start in keys if is_broken else brackets or previous in _CONTINUES
            if on_new_line and not is_open and _starts_op(p, token, dialect, is_top_level, braces):
                return
        elif whole and on_new_line and token[0] == "%" and _sure_start().match(text, start):
            p.has_counted_braces = True
            if whole.lack_closers:
                p.warnings.append(ParseError("expected '}' to close this brace", opener, opener + 1))
                return
        if token == "{" and _opens_region(p, keys) and (own is None or _may_be_own_region(p, own, previous)):
            uses = p.uses if len(p.regions) < _REGIONS_WITH_ALL_GUESSES else p.uses[-_GUESSES_FOR_LATER_REGIONS:]
            names = dict.fromkeys(use.name.partition("#")[0] for use in uses)
            p.regions.append(p.region([Argument(name, is_guess=True) for name in names]))
            if not p.regions[-1].is_closed:
                return
            previous = "}"
            continue
        if token == "}" and not braces and not is_first and (on_new_line or not may_have_lost_a_brace):
            return
        if token == '"' and (rest := _long_rest_of_line(text, start)):
            token = rest[0]  # each quote on the line would be searched for its end again
        p.advance(start + len(token))
        _note(p, token, start)
        brackets = max(0, brackets + (token in ("(", "[")) - (token in (")", "]")))
        opener = opener if braces else start
        braces = max(0, braces + (token == "{") - (token == "}"))
        previous = token


def _note(p: OpParser, token: str, start: int) -> None:
    if len(token) < 2:
        return
    if token[0] == "%":
        p.uses.append(Use(token, start))
        p.mark("use", start, token)
    elif token[0] == "^":
        p.successors.append(token)
        p.mark("successor", start, token)
    elif token == "sym_name" and (stated := _stated_name(p.text, p.position)):
        p.attributes[token] = StringAttr(tokens.symbol_name(f"@{stated[1]}"))
        p.marks.append(("attribute", *stated.span(1), token))
    elif token[0] == "@":
        name = tokens.symbol_name(token)
        p.mark("symbol", start, name)
        if "sym_name" not in p.attributes:
            p.set("sym_name", StringAttr(name), start)


def _starts_op(p: OpParser, token: str, dialect: str | None, is_top_level: bool, braces: int) -> bool:
    if braces and _is_last_key(p, p.position, dialect):
        return False
    if _likely_start().match(p.text, p.position) or (is_top_level and _top_level_start(p.text, p.position)):
        return True
    if token[0] == "%":
        return bool(_start_without_equals().match(p.text, p.position))
    return bool(dialect and token[0].isalpha() and p.target.catalog.op(f"{dialect}.{token}"))


def _is_last_key(p: OpParser, position: int, dialect: str | None) -> bool:
    """A word just before a `}` is a unit attribute, unless we know it as an op."""
    found = _lone_word(p.text, position)
    return found is not None and not p.target.catalog.op(found[1] if "." in found[1] else f"{dialect}.{found[1]}")


def _is_known_op(p: OpParser, word: str) -> bool:
    return p.target.catalog.op(word if "." in word else f"{p.region_dialect}.{word}") is not None


def _may_be_own_region(p: OpParser, own: OpDef, previous: str) -> bool:
    """A word that is no op may be a keyword of the op's, such as `case`, unless it is a slip for one that is."""
    word = Cursor(p.text, p.position + 1).peek()
    if not own.regions or previous == "attributes":
        return False
    if not word[:1].isalpha() or "." in word or _is_known_op(p, word):
        return True
    return bool(p.region_dialect and nearest(f"{p.region_dialect}.{word}", p.target.catalog.op_names(p.region_dialect)))


def _opens_region(p: OpParser, keys: Collection[int]) -> bool:
    """Whether the `{` ahead holds ops, and not attributes or the like."""
    space = tokens.space(p.text, p.position + 1)
    assert space
    first = space.end()
    if first in keys or (_is_last_key(p, first, p.region_dialect) and not starts_line(p.text, first)):
        return False
    if _likely_start().match(p.text, first) or p.text.startswith("^", first):
        return True
    return starts_line(p.text, first) and bool(_word_that_is_no_key(p.text, first))
