"""What could be written at the cursor."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mlirls.ide.completion import names, syntax, words
from mlirls.ide.completion.names import Candidate
from mlirls.ide.matching import letters_in_order
from mlirls.ide.site import Site, line_start
from mlirls.ir.problems import Span
from mlirls.syntax.complaints import code_of_line

_MOST_CANDIDATES = 300
_word_before = re.compile(r"(?:[%^][\w$.\-]*|[@#!]?[\w$.]*)\Z", re.ASCII).search
_word_after = re.compile(r"[\w$.]*", re.ASCII).match
_sizes = re.compile(r"[0-9]*x(?:[0-9]+x)*").match
_starts_its_line = re.compile(r'\ufeff?\s*(?:%[^="]*=\s*)?"?').fullmatch
_follows_a_brace = re.compile(r".*\{\s+").fullmatch
_is_integer_type = re.compile(r"[su]?i[0-9]+").fullmatch
_LONGEST_WORD = 200


class Completions(NamedTuple):
    span: Span
    """The word that a candidate replaces, in the document."""
    candidates: list[Candidate]
    """The likeliest first."""
    is_complete: bool


def complete(site: Site) -> Completions:
    text, offset = site.text, site.offset
    word = _word_at(text, offset)
    prefix = text[word.start : offset]
    code = code_of_line(text, line_start(text, offset), offset)
    if (code and code.end() < offset) or prefix[:1].isdigit():
        return Completions(site.in_document(word), [], True)
    is_wanted = letters_in_order(prefix)
    candidates = list(_distinct(each for each in _candidates(site, word, is_wanted) if is_wanted(each.label)))
    if not prefix.startswith("%"):
        candidates.sort(key=lambda each: not each.label.startswith(prefix))
    candidates = _with_the_typed_first(site, word, candidates)
    # The candidates for a dialect's name are not those for its ops, so the client must ask again.
    is_complete = len(candidates) <= _MOST_CANDIDATES and all(each.kind != "dialect" for each in candidates)
    return Completions(site.in_document(word), candidates[:_MOST_CANDIDATES], is_complete)


def _with_the_typed_first(site: Site, word: Span, candidates: list[Candidate]) -> list[Candidate]:
    """An editor takes the first candidate on Enter, and a word that is whole must survive that."""
    typed = site.text[word.start : site.offset]
    if _is_integer_type(typed) and any(_is_integer_type(each.label) for each in candidates):
        candidates = list(_distinct([Candidate(typed, "type"), *candidates]))
    # Any width is a type, so an editor that narrows this list by itself must not take `i4` for `i64`.
    candidates = [
        each._replace(matched_as=typed or "i") if _is_integer_type(each.label) else each for each in candidates
    ]
    same = next((each for each in candidates if each.label == typed), None)
    if same is None:
        return candidates
    others = [each for each in candidates if each is not same]
    if (same.snippet or same.text or typed) != typed or not syntax.ends_its_line(site.text, site.offset):
        return [same, *others]
    longer = [each for each in others if each.label.startswith(typed) and each.matched_as is None]
    return [same, *longer] if longer else []


def _word_at(text: str, offset: int) -> Span:
    before = _word_before(text, max(line_start(text, offset), offset - _LONGEST_WORD), offset)
    after = _word_after(text, offset)
    assert before and after
    is_in_shape = text[before.start() - 1 : before.start()] in ("<", "?", "]", "*")
    sizes = _sizes(text, before.start(), offset) if is_in_shape else None
    return Span(sizes.end() if sizes else before.start(), after.end())


def _candidates(site: Site, word: Span, is_wanted: Callable[[str], object]) -> Iterable[Candidate]:
    prefix = site.text[word.start : site.offset]
    sigil = prefix[:1]
    if sigil == "%":
        return names.values(site, word, is_wanted)
    if sigil == "^":
        return names.blocks(site)
    if sigil == "@":
        return names.symbols(site, word, is_wanted)
    if sigil in ("!", "#"):
        known = [*names.aliases(site, sigil, is_wanted), *syntax.dialect_values(site, prefix)]
        return [*known, *words.unknown_values(site, word, sigil)]
    node = site.typed_op
    inside = list(syntax.inside_op(site, node, word)) if node else []
    is_quoted = site.text[word.start - 1 : word.start] == '"'
    if _may_start_an_op(site, word):
        ops = [*syntax.ops(site, word, is_wanted, is_generic=is_quoted), *words.unknown_ops(site, word)]
        # A line after an unfinished op may go on with it, or start the next.
        is_own = node is None or line_start(site.text, word.start) <= node.start
        return ops if is_own else [*ops, *inside]
    return [*inside, *words.nearby(site, word, is_quoted)] if prefix else inside


def _may_start_an_op(site: Site, word: Span) -> bool:
    node, first = site.typed_op, line_start(site.text, word.start)
    if _starts_its_line(site.text, first, word.start):
        return node is None or first <= node.start or not syntax.is_in_brackets(site, node, word)
    return (node is None or node.start == word.start) and bool(_follows_a_brace(site.text, first, word.start))


def _distinct(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    seen = set()
    for candidate in candidates:
        if candidate.label not in seen:
            seen.add(candidate.label)
            yield candidate
