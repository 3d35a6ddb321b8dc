"""Fixes for a syntax error. Small edits near it are tried, and those after which the op parses are offered."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import TextEdit
from mlirls.ide.completion.syntax import inside_op
from mlirls.ide.fixes.trial import own_text, parsed_after
from mlirls.ide.site import Site, Token, tokens_between
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node, Status
from mlirls.support.spelling import distance
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.tree_parser import LABEL

_PUNCTUATION = {"=": " =", ":": " :", ",": ",", "->": " ->", **{each: each for each in ")]>}(<["}, "{": " {"}
"""Each with the space that goes before it. Where several would do, as in `{size 4}`, the first is the likeliest."""
_MOST_FIXES = 3
_LONGEST_OP_TRIED = 2000

Mend = tuple[str, TextEdit]


def syntax_fixes(chunk: Chunk, node: Node, error: Span) -> Iterator[Mend]:
    end = min(len(chunk.text), node.start + node.length)
    if not (node.syntax and node.syntax.problems) or len(own_text(chunk, node, node.start, end)) > _LONGEST_OP_TRIED:
        return
    site = Site(chunk, node.start)
    before = site.tokens_of_op(node, error.start + 1)[-3:]
    after = tokens_between(chunk.text, before[-1].span.end, end) if before else ()
    near = [*reversed(before), *islice(after, 1)]
    insertions = _insertions(chunk.text, near, is_label=node.signature is LABEL)
    for kind in (_respellings(chunk, node, near), insertions, _removals(near), _exchanges(near)):
        working = (mend for mend in kind if _works(chunk, node, mend[1]))
        if found := dict(islice(working, _MOST_FIXES)):
            yield from found.items()
            return


def _respellings(chunk: Chunk, node: Node, near: list[Token]) -> Iterator[Mend]:
    """Words that completion would offer there; first those that the text around has most."""
    for token in near:
        if not (token.text[0].isalpha() and len(token.text) > 1):
            continue
        is_element = token.text[0] == "x" and chunk.text[token.span.start - 1] in "0123456789?]*"
        word = token.text.lstrip("x0123456789") if is_element else token.text
        span = Span(token.span.end - len(word), token.span.end)
        site, most = Site(chunk, span.start), 1 if len(word) < 5 else 2
        offered = {each.label for each in inside_op(site, node, span)}
        around = "".join(site.text_around(_LONGEST_OP_TRIED))
        ranked = sorted((distance(word, label, most), -around.count(label), label) for label in offered)
        yield from ((f"Change to '{label}'", TextEdit(span, label)) for far, _, label in ranked if 0 < far <= most)


def _insertions(source: str, near: list[Token], is_label: bool) -> Iterator[Mend]:
    for mark in _PUNCTUATION:
        for token in chain(near[1:2], near[:1], near[2:]):
            text = mark if is_label else _PUNCTUATION[mark]
            if not (mark == "{" and mark in (token.text, Cursor(source, token.span.end).peek())):
                yield f"Insert '{mark}'", TextEdit(Span(token.span.end, token.span.end), text)


def _removals(near: list[Token]) -> Iterator[Mend]:
    return ((f"Remove the '{token.text}'", TextEdit(token.span, "")) for token in near if _is_mark(token))


def _exchanges(near: list[Token]) -> Iterator[Mend]:
    for token in filter(_is_mark, near[:1]):
        yield from ((f"Change to '{mark}'", TextEdit(token.span, mark)) for mark in _PUNCTUATION if mark != token.text)


def _is_mark(token: Token) -> bool:
    return token.text in _PUNCTUATION or token.text in (";", ".")


def _works(chunk: Chunk, node: Node, edit: TextEdit) -> bool:
    """An op that becomes opaque proves nothing."""
    mended = parsed_after(chunk, node, [edit])
    return mended is not None and (
        mended.signature.status is not Status.OPAQUE or _only_lacked_its_equals_sign(mended, edit)
    )


def _only_lacked_its_equals_sign(mended: Node, edit: TextEdit) -> bool:
    """That is the one mistake that we can tell in an op whose syntax we lack."""
    return edit.text == _PUNCTUATION["="] and bool(mended.results)
