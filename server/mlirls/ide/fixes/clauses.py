"""Proposes how the attributes in an op's braces may be written as the clauses of a later format."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import combinations_with_replacement, groupby

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import TextEdit
from mlirls.analysis.layout import Layout
from mlirls.ide.fixes.plain_values import plain
from mlirls.ide.site import Token as Word
from mlirls.ide.site import outermost_tokens
from mlirls.ir.attributes import Attribute, DialectAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.formats.elements import (
    Directive,
    Element,
    FormatError,
    Group,
    Oilist,
    Token,
    Variable,
    is_directive,
    parse_format,
    walk,
    without_space,
)
from mlirls.syntax.formats.op_attributes import case_reader, is_unit, value_reader
from mlirls.syntax.formats.printing import body_of
from mlirls.syntax.formats.properties import has_place_for
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.tree_parser import TreeParser

_MOST_PLACES = 10
_MOST_RUNS = 4


class _Unspellable(Exception):
    pass


def out_of_braces(chunk: Chunk, node: Node, layout: Layout) -> Iterator[list[TextEdit]]:
    """Likeliest first. Where the clauses go is not worked out: the caller tries each proposal."""
    old, new = node.signature.definition, chunk.engine.target.first.catalog.op(node.signature.name)
    words = list(outermost_tokens(chunk.text, layout.name.start, node.start + node.length))
    entries = _entries(layout)
    braces = next((at for at, word in enumerate(words) if word.text[0] == "{" and _within(word, entries)), None)
    if not old or not new or not new.format or node.signature.is_generic or braces is None:
        return
    entries = _within(words[braces], entries)
    moved = {name: chunk.text[slice(*span)].partition("=")[2].strip() for name, span in entries.items()}
    moved = {name: text for name, text in moved.items() if has_place_for(new, name)}
    removals = _removals(words, braces, entries, moved)
    ends = (word.span.end for word in words if not any(start < word.span.end <= end for (start, end), _ in removals))
    places = sorted(sorted(ends, key=lambda end: abs(end - words[braces].span.start))[:_MOST_PLACES])
    try:
        groupings = _Speller(chunk, node, new, moved).runs(old)
    except _Unspellable:
        return
    for runs in (each for each in groupings if moved and len(each) <= _MOST_RUNS):
        choices = combinations_with_replacement(places, len(runs))
        for chosen in sorted(choices, key=lambda ends: sum(abs(end - words[braces].span.start) for end in ends)):
            insertions = [TextEdit(Span(end, end), run) for end, run in zip(chosen, runs, strict=True)]
            yield _joined(sorted([*insertions, *removals], key=lambda edit: edit.span))


def _entries(layout: Layout) -> dict[str, Span]:
    ends = {name: span.end for span, name in layout.of_kind("attribute")}
    return {name: Span(span.start, ends[name]) for span, name in layout.of_kind("attribute_name") if name in ends}


def _within(word: Word, entries: dict[str, Span]) -> dict[str, Span]:
    return {name: span for name, span in entries.items() if word.span.start < span.start < span.end < word.span.end}


def _removals(words: list[Word], braces: int, entries: dict[str, Span], moved: dict[str, str]) -> list[TextEdit]:
    if len(moved) == len(entries):
        before = words[braces - 1 - (words[braces - 1].text == "attributes")]
        return [TextEdit(Span(before.span.end, words[braces].span.end), "")]
    names, spans = list(entries), list(entries.values())
    first_kept = next(at for at, name in enumerate(names) if name not in moved)
    gaps = [Span(spans[at - 1].end, spans[at].end) for at in range(first_kept + 1, len(names)) if names[at] in moved]
    return [TextEdit(gap, "") for gap in (Span(spans[0].start, spans[first_kept].start), *gaps) if gap.start < gap.end]


def _joined(edits: list[TextEdit]) -> list[TextEdit]:
    """Editors need not agree on the order of edits that touch."""
    joined = edits[:1]
    for span, text in edits[1:]:
        if span.start == joined[-1].span.end:
            joined[-1] = TextEdit(Span(joined[-1].span.start, span.end), joined[-1].text + text)
        else:
            joined.append(TextEdit(span, text))
    return joined


def _spaced(words: Sequence[str]) -> str:
    text = ""
    for word in filter(None, words):
        is_tight = word[0] in ",)>]" or text.endswith(("(", "<", "[")) or (word[0] in "(<[" and text[-1:].isalnum())
        text += word if is_tight else f" {word.lstrip()}"
    return text


class _Speller:
    def __init__(self, chunk: Chunk, node: Node, definition: OpDef, written: dict[str, str]) -> None:
        self._language, self._aliases = chunk.engine.language, chunk.aliases_before(node.start)
        self._definition, self._op = definition, node.signature
        self._written = {name: text for name, text in written.items() if not self._is_flag_that_is_off(name)}
        self._elements = without_space(parse_format(definition.format or ""))

    def runs(self, old: OpDef) -> list[list[str]]:
        """The new texts in order: first as one wherever nothing need stand between them, then each by itself."""
        before = [*map(repr, without_space(parse_format(old.format or "")))]
        blocks = SequenceMatcher(None, before, [*map(repr, self._elements)], autojunk=False).get_matching_blocks()
        kept = {at for _, start, size in blocks for at in range(start, start + size)}
        pieces: list[tuple[bool, list[str] | None]] = []
        for at, element in enumerate(self._elements):
            is_new = self._has_moved(element) or (isinstance(element, Token) and at not in kept and bool(old.format))
            may_be_empty = isinstance(element, Group | Oilist) or str(getattr(element, "name", "")).endswith("-dict")
            pieces.append((may_be_empty, self._words(element) if is_new else None))
        coarse = [words for may_be_empty, words in pieces if words is not None or not may_be_empty]
        return [self._grouped(coarse), self._grouped([words for _, words in pieces])]

    @staticmethod
    def _grouped(pieces: list[list[str] | None]) -> list[str]:
        runs = (list(run) for is_new, run in groupby(pieces, key=lambda words: words is not None) if is_new)
        return [_spaced([word for words in run for word in words or ()]) for run in runs]

    def _is_flag_that_is_off(self, name: str) -> bool:
        return is_unit(self._definition.attributes[name]) and plain(self._op.attributes[name]) is False

    def _properties(self) -> list[str]:
        spelt = {each.name for each in walk(self._elements) if isinstance(each, Variable)}
        return [name for name in self._definition.attributes if name in self._written and name not in spelt]

    def _has_moved(self, *elements: Element) -> bool:
        return any(
            each.name in self._written
            if isinstance(each, Variable)
            else is_directive(each, "prop-dict") and bool(self._properties())
            for each in walk(elements)
        )

    def _sequence(self, elements: Sequence[Element]) -> list[str]:
        return [word for element in without_space(elements) for word in self._words(element)]

    def _words(self, element: Element) -> list[str]:
        match element:
            case Token(text):
                return [text]
            case Group(then, otherwise):
                return self._sequence(otherwise if element.is_inverted else then) if self._has_moved(element) else []
            case Oilist(clauses, separator):
                chosen = [self._sequence(clause) for clause in clauses if self._has_moved(*clause)]
                return [word for at, words in enumerate(chosen) for word in ((separator or "") * bool(at), *words)]
            case Directive("prop-dict"):
                entries = (f"{name} = {self._value(name)}".removesuffix(" = ") for name in self._properties())
                return [f" <{', '.join(entries)}>"]
            case Variable(name) if name in self._written:
                return [self._value(name)]
            case Directive("enum" | "qualified" as how, (Variable(name),)) if name in self._written:
                return [self._value(name, how)]
        raise _Unspellable

    def _value(self, name: str, how: str = "") -> str:
        """The first spelling that the new format reads as the same value."""
        attribute, value = self._definition.attributes[name], self._op.attributes[name]
        if is_unit(attribute):
            return ""
        meant = plain(value, self._op.definition.attributes.get(name) if self._op.definition else None)
        for text in _spellings(self._written[name], value, meant):
            p = OpParser(TreeParser(self._language, f"{text} ;", self._aliases), 0)
            with suppress(ParseError, Unreadable, FormatError):
                read = case_reader(attribute, False) if how == "enum" else value_reader(attribute, bool(how), False)
                if (found := read(p)) and p.at(";") and plain(found, attribute) == meant:
                    return text
        raise _Unspellable


def _spellings(written: str, value: Attribute, meant: object) -> Iterator[str]:
    """Shortest first, but an alias stays."""
    if re.fullmatch(r"#[\w$-]+", written):
        yield written
    if isinstance(value, DialectAttr):
        yield body_of(value).strip().removeprefix("<").removesuffix(">")
        yield body_of(value).strip()
    if isinstance(meant, frozenset):
        yield from sorted(meant)
        yield from (f"<{keyword}>" for keyword in sorted(meant))
    if isinstance(meant, tuple):
        yield f"[{', '.join(str(item).lower() for item in meant)}]"
    yield re.sub(r"\s*:\s*\w+$", "", written)
    yield written or "true"
    yield str(value)
