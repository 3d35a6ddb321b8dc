"""Completion in a test's comments: directives, prefixes, variables, symbols and op names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from mlirls.ide.checks.hover import MEANINGS
from mlirls.ide.checks.places import check_at, readings
from mlirls.ide.completion import Completions, names
from mlirls.ide.completion.names import Candidate
from mlirls.ide.matching import letters_in_order
from mlirls.ide.site import Site
from mlirls.ide.syntax_lines import op_line
from mlirls.ir.problems import Span
from mlirls.lit.bindings import Scope, in_matching_order
from mlirls.lit.directives import Kind
from mlirls.lit.model import Check, LitTest

_LIT_KEYWORDS = ("RUN", "COM", "DEFINE", "REDEFINE", "REQUIRES", "UNSUPPORTED", "XFAIL")
_LONGEST_LOOK_BACK = 200
_MOST_CANDIDATES = 300
_head = re.compile(r"[ \t]*+//+[ \t]*+([A-Za-z][\w-]*)").fullmatch
_prefix = re.compile(r"RUN:.*-check-prefix(?:es)?[= ]['\"]?(?:[\w-]+,)*([\w-]*)\Z").search
_variable = re.compile(r"\[\[(?P<numeric>#[^\[\]]*?)?(?P<word>\$?\w*)\Z", re.ASCII).search
_name = re.compile(r"(?<![\w.$%#!^\[])(@[\w$.]*|[a-z_][\w.]*)\Z", re.ASCII).search
_directive_word = re.compile(r"//+[ \t]*+([A-Z][\w-]*?)(?:-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-[0-9]+))?[:{]").search


def complete(test: LitTest, site: Site) -> Completions | None:
    """None if the place is not in a directive, nor where one or a prefix would be written."""
    offset = site.chunk.start + site.offset
    index = test.index_at(offset)
    if index is None:
        return None
    start = test.starts[index]
    before = test.text[start:offset]

    def word(typed: str, goes_on: str) -> Span:
        rest = re.compile(goes_on, re.ASCII).match(test.text, offset)
        return Span(offset - len(typed), rest.end() if rest else offset)

    if found := _head(before):
        heads = (each for each in _heads(test) if each.label.startswith(found[1]))
        return _offered(word(found[1], r"[\w-]*:?"), heads)
    if found := _prefix(before):
        return _offered(word(found[1], r"[\w-]*"), _prefixes(test, before), found[1])
    check = check_at(test, offset)
    if check is None or offset < start + check.directive.head.end:
        return None
    near = max(check.directive.head.end, len(before) - _LONGEST_LOOK_BACK)
    if (found := _variable(before, near)) and not check.directive.is_literal:
        span = word(found["word"], r"\w*")
        closer = "" if found["numeric"] or test.text.startswith(("]", ":"), span.end) else "]]"
        return _offered(span, _variables(test, check, span, bool(found["numeric"]), closer), found["word"])
    is_text = any(each.start <= len(before) <= each.end for each in check.directive.pattern.texts)
    if is_text and (found := _name(before, near)):
        span = word(found[1], r"[\w.]*")
        if found[1].startswith("@"):
            return _offered(span, names.symbols(site, span.shifted(-site.chunk.start), letters_in_order(found[1])))
        return _offered(span, _ops(site, found[1]), found[1])
    return _offered(Span(offset, offset), ())


def _offered(span: Span, candidates: Iterable[Candidate], typed: str = "") -> Completions:
    is_wanted = letters_in_order(typed)
    found = list({each.label: each for each in candidates if is_wanted(each.label)}.values())
    found.sort(key=lambda each: (each.label != typed, not each.label.startswith(typed)))
    is_complete = len(found) <= _MOST_CANDIDATES and all(each.kind != "dialect" for each in found)
    return Completions(span, found[:_MOST_CANDIDATES], is_complete)


def _heads(test: LitTest) -> Iterator[Candidate]:
    for prefix in sorted({prefix for each in readings(test) for prefix in each.prefixes.checks}):
        for kind, meaning in MEANINGS.items():
            if kind is Kind.COUNT:
                yield Candidate(f"{prefix}-COUNT-2:", "keyword", meaning, snippet=f"{prefix}-COUNT-${{1:2}}:")
            else:
                yield Candidate(f"{prefix}-{kind}:" if kind else f"{prefix}:", "keyword", meaning)
    yield from (Candidate(f"{keyword}:", "keyword") for keyword in _LIT_KEYWORDS)


def _prefixes(test: LitTest, before: str) -> Iterator[Candidate]:
    listed = re.split(r"[=,\s]", before.rpartition("-check-prefix")[2])[:-1]
    for found in filter(None, map(_directive_word, test.lines)):
        if found[1] not in (*_LIT_KEYWORDS, *listed, "TODO", "FIXME", "NOTE") and found[1].isupper():
            yield Candidate(found[1], "keyword")


def _variables(test: LitTest, check: Check, word: Span, is_numeric: bool, closer: str) -> Iterator[Candidate]:
    """Those that are defined when the line is matched, the latest first."""
    here = test.index_at(check.start)
    for reading in readings(test):
        if check.directive.prefix not in reading.prefixes.checks:
            continue
        scope = Scope((each.text for each in reading.definitions), reading.ends_at_labels)
        for line, directive in in_matching_order(test.directives(reading.prefixes)):
            variables = directive.pattern.variables
            if line == here:
                variables = [each for each in variables if check.start + each.block.end < word.start and not is_numeric]
            list(scope.read(line, Kind.PLAIN if line == here else directive.kind, variables))
            if line == here:
                break
        for key, mention in sorted(scope.defined.items(), key=lambda each: -each[1].line if each[1] else 0):
            if key.startswith("#") == is_numeric:
                name, where = key.lstrip("#"), test.lines[mention.line].partition(":")[2].strip() if mention else "-D"
                yield Candidate(name, "value", where[:80], name + closer)


def _ops(site: Site, typed: str) -> Iterator[Candidate]:
    engine = site.chunk.engine
    dialect, dot, _ = typed.partition(".")
    if not dot:
        dialects = (name for name in engine.catalog.dialect_names if name.startswith(typed))
        yield from (Candidate(name, "dialect", text=f"{name}.") for name in dialects)
        return
    is_wanted = letters_in_order(typed)
    for name in engine.catalog.op_names(dialect):
        if is_wanted(name) and (definition := engine.catalog.op(name)):
            yield Candidate(name, "op", op_line(engine, definition))
