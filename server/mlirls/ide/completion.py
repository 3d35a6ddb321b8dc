"""What could be written at the cursor."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from mlirls.ide import completion_names as names
from mlirls.ide import completion_syntax as syntax
from mlirls.ide.completion_names import Candidate
from mlirls.ide.site import Site, line_start
from mlirls.ir.problems import Span
from mlirls.syntax.complaints import code_of_line

_MOST_CANDIDATES = 300
_word_before = re.compile(r"(?:[%^][\w$.\-]*|[@#!]?[\w$.]*)\Z", re.ASCII).search
_word_after = re.compile(r"[\w$.]*", re.ASCII).match
_sizes = re.compile(r"[0-9]*x(?:[0-9]+x)*").match
_is_before_op_name = re.compile(r'\ufeff?\s*(?:%[^="]*=\s*)?("?)|.*\{\s+()(?=$)').fullmatch
_LONGEST_WORD = 200


class Completions(NamedTuple):
    span: Span
    """The word that a candidate replaces, in the document."""
    candidates: list[Candidate]
    """The likeliest first."""
    is_complete: bool


def complete(site: Site) -> Completions:
    text, offset = site.text, site.offset
    first = line_start(text, offset)
    before, after = _word_before(text, max(first, offset - _LONGEST_WORD), offset), _word_after(text, offset)
    assert before and after
    word = Span(before.start(), after.end())
    if text[word.start - 1 : word.start] in ("<", "?", "]", "*") and (sizes := _sizes(text, word.start, offset)):
        word = Span(sizes.end(), word.end)
    prefix = text[word.start : offset]
    code = code_of_line(text, first, offset)
    if code and code.end() < offset:
        return Completions(site.in_document(word), [], True)
    matching = (each for each in _candidates(site, word, prefix) if _matches(prefix, each.label))
    candidates = list(islice(_distinct(matching), _MOST_CANDIDATES + 1))
    if not prefix.startswith("%"):
        candidates.sort(key=lambda each: not each.label.startswith(prefix))
    # The candidates for a dialect's name are not those for its ops, so the client must ask again.
    is_complete = len(candidates) <= _MOST_CANDIDATES and all(each.kind != "dialect" for each in candidates)
    return Completions(site.in_document(word), candidates[:_MOST_CANDIDATES], is_complete)


def _candidates(site: Site, word: Span, prefix: str) -> Iterable[Candidate]:
    sigil = prefix[:1]
    if sigil == "%":
        return names.values(site, word, lambda name: _matches(prefix, name))
    if sigil == "^":
        return names.blocks(site)
    if sigil == "@":
        return names.symbols(site, word)
    if sigil in ("!", "#"):
        return [*names.aliases(site, sigil), *syntax.dialect_values(site, prefix)]
    head = _is_before_op_name(site.text, line_start(site.text, word.start), word.start)
    node = site.typed_op
    starts_here = node is None or head is not None and node.start >= head.start() and node.start <= word.start
    if head and starts_here and (head[1] is not None or node is None):
        return syntax.ops(site, word, prefix, is_generic=bool(head[1]))
    inside = syntax.inside_op(site, node, word) if node else ()
    # A line after an unfinished op may go on with it, or start the next.
    is_continued = head and head[1] is not None and not syntax.is_in_brackets(site, node, word)
    return [*syntax.ops(site, word, prefix, is_generic=bool(head[1])), *inside] if head and is_continued else inside


def _matches(prefix: str, label: str) -> bool:
    """The letters typed come in this order."""
    letters = iter(label.lower())
    return all(letter in letters for letter in prefix.lower())


def _distinct(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    seen = set()
    for candidate in candidates:
        if candidate.label not in seen:
            seen.add(candidate.label)
            yield candidate
