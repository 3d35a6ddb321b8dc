"""Warnings: comments that are written as checks, but that no FileCheck reads."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, Related, TextEdit
from mlirls.ir.problems import Code, Severity, Span
from mlirls.lit.calls import DEFAULT_PREFIX, Prefixes
from mlirls.lit.directives import Kind
from mlirls.lit.lint.prose import has_markup, is_pattern, is_prose
from mlirls.lit.model import LitTest
from mlirls.lit.pages import Page
from mlirls.lit.script import find_keyword
from mlirls.support.spelling import did_you_mean, nearest
from mlirls.syntax.tokens import STRING

_SUFFIXES = [kind.value for kind in Kind if kind not in (Kind.PLAIN, Kind.COUNT)]
_code = re.compile(rf'(?:[^"/]++|{STRING}|/(?!/))*+(?=//)').match
_first_word = re.compile(
    r"/[/ \t]*+(?P<word>[A-Za-z][\w-]{0,99}+)(?P<modifier>[ \t]?\{[A-Za-z]+\})?(?P<colon>[ \t]*+[:;](?!:))?", re.ASCII
).match
_split_suffix = re.compile(rf"(.+?)(-(?:{'|'.join(_SUFFIXES)}|COUNT-[0-9]+))?").fullmatch
_are_suffixes = re.compile(rf"(?:-(?:{'|'.join(_SUFFIXES)}|LITERAL|COUNT(?:-[0-9]+)?))+").fullmatch
_loose_count = re.compile(r"[ =:]++([1-9][0-9]*)(?=:)").match
_second_word = re.compile(r"[ \t]*+[-_]?[ \t]*+([A-Z]+(?:-[0-9]+)?):").match
_is_set_aside = re.compile(
    r"(?:^|[-_])(?:TODO|FIXME|XXX|NOTE|NB|HACK|WARNING|DISABLED?|SKIP(?:PED)?|IGNORED?|BROKEN|OFF|COM|RUN)(?:$|[-_])"
    r"|^(?:X|NO|NOT|DONT|UN)[-_]?CHECK|^XX+$|^(?:C[-_]HECK|CH[-_]ECK|CHE[-_]CK|CHEC[-_]K)"
).search
_MOST_RELATED = 10


class _Stray(NamedTuple):
    """A line with a prefix that nothing enables."""

    prefix: str
    span: Span
    is_sure: bool
    """That it is a directive, and not a word with a colon."""


def ignored_checks(test: LitTest) -> Iterator[Diagnostic]:
    readings = {call.prefixes for call in test.script.calls} or {Prefixes(frozenset())}
    prefixes = tuple(
        sorted({prefix for each in readings for prefix in each.checks}, key=lambda each: (-len(each), each))
    )
    strays: defaultdict[str, list[tuple[int, _Stray]]] = defaultdict(list)
    for first, *unread in zip(test.page_starts, *(test.facts(_unread, each) for each in readings), strict=False):
        for line in sorted(frozenset.intersection(*unread)) if unread[0] else ():
            found, start = _read(test.lines[first + line], prefixes), test.starts[first + line]
            if isinstance(found, Diagnostic):
                yield found.shifted(start)
            elif found:
                strays[found.prefix].append((start, found))
    for prefix, lines in strays.items():
        if any(stray.is_sure for _, stray in lines) and _may_blame(test, prefix):
            yield _not_enabled(test, prefixes, prefix, [stray.span.shifted(start) for start, stray in lines])


def _unread(page: Page, prefixes: Prefixes) -> frozenset[int]:
    """The comments that are no directive, but start with a word that is not plain English."""
    lines = (at for at, each in enumerate(page.directives(prefixes)) if each is None)
    words = ((at, _start_of_comment(page.lines[at])) for at in lines if not find_keyword(page.lines[at]))
    return frozenset(
        at
        for at, found in words
        if found and found["word"] not in prefixes.comments
        if found["colon"] or not found["word"][1:].islower() or found["word"] in prefixes.checks
    )


def _start_of_comment(line: str) -> re.Match[str] | None:
    code = _code(line)
    return _first_word(line, code.end()) if code else None


@lru_cache(maxsize=1 << 13)
def _read(line: str, prefixes: tuple[str, ...]) -> Diagnostic | _Stray | None:
    """`prefixes` are those that are enabled, the longest first."""
    found = _start_of_comment(line)
    assert found
    word, rest = found["word"], line[found.end() :]
    parts = _split_suffix(word)
    assert parts
    prefix, suffix = parts[1], parts[2] or ""
    if word in prefixes or prefix in prefixes:
        return _without_its_colon(found, bool(suffix) or prefix == DEFAULT_PREFIX)
    has_colon = found["colon"] == ":"
    is_directive = ((suffix or word.endswith("-COUNT")) and not is_prose(rest)) or is_pattern(rest)
    is_shouted = 2 * sum(map(str.isupper, word)) > sum(map(str.isalpha, word))
    if _is_set_aside(prefix) or not (has_colon or is_directive):
        return None
    if not (is_shouted or suffix or (has_colon and has_markup(rest) and is_pattern(rest))):
        return None
    if meant := _meant(word, prefix, suffix, prefixes):
        return _misspelt(found, meant)
    if joined := next((each for each in prefixes if _are_suffixes(word.removeprefix(each))), None):
        return _with_suffixes_joined(found, joined)
    if has_colon and (prefix.isupper() or suffix) and len(prefix) > 1:
        is_in_a_doc_comment = found[0].startswith("///") and not suffix
        is_sure = (bool(is_directive) and not is_in_a_doc_comment) or (DEFAULT_PREFIX in prefix and not is_prose(rest))
        return _Stray(prefix, Span(found.start("word"), found.start("word") + len(prefix)), is_sure)
    return None


def _meant(word: str, prefix: str, suffix: str, prefixes: tuple[str, ...]) -> str | None:
    """The directive that a word misspells. `CHECK-64` beside `CHECK-32` is a prefix of its own."""
    upper = word.upper()
    for enabled in prefixes:
        if upper.startswith(enabled.upper()):
            tail = upper[len(enabled) :].strip("-_")
            if count := re.fullmatch(r"([A-Z]+)[-_]?([0-9]+)", tail):
                if count[1] == "COUNT" or nearest(count[1], ["COUNT"]):
                    return f"{enabled}-COUNT-{count[2]}"
            elif not tail:
                return enabled
            elif near := tail if tail in _SUFFIXES else not suffix and _suffix_like(tail):
                return f"{enabled}-{near}"
    near = nearest(prefix, prefixes, most=1) if len(prefix) > 3 else None
    is_sibling = near and (re.sub(r"[0-9]", "", near) == re.sub(r"[0-9]", "", prefix) or near[:-1] == prefix[:-1])
    return near + suffix if near and (near == DEFAULT_PREFIX or not is_sibling) else None


def _may_blame(test: LitTest, prefix: str) -> bool:
    """Not if something that we cannot see into may read it, or if a RUN line for it was put aside."""
    is_off = all(command.tool == "true" for command in test.script.commands)
    if is_off or not all(call.is_understood for call in test.script.calls):
        return False
    for command in test.script.commands:
        is_script = command.tool in ("sh", "bash") or "python" in command.tool.lower()
        words = [word.text for word in (command.program, *command.arguments)]
        is_wrapper = any("filecheck" in word.lower() or "check-prefix" in word for word in words)
        if not command.is_filecheck and not command.is_opt and (is_script or is_wrapper or words[0][:1] == "%"):
            return False
    call = r"\| *FileCheck" if prefix == DEFAULT_PREFIX else rf"-check-prefix(?:es)?[= ][\w,-]*?\b{prefix}(?![\w-])"
    mentions = test.where(Page.having, "FileCheck" if prefix == DEFAULT_PREFIX else "-check-prefix")
    return not any(re.search(call, test.lines[index]) and not find_keyword(test.lines[index]) for index in mentions)


def _not_enabled(test: LitTest, prefixes: tuple[str, ...], prefix: str, spans: list[Span]) -> Diagnostic:
    calls = test.calls
    lines = "this line checks" if len(spans) == 1 else f"its {len(spans)} lines check"
    why = f"enables the prefix '{prefix}'" if test.script.calls else f"calls FileCheck to read '{prefix}'"
    related = tuple(Related(span, "not read either") for span in spans[1 : 1 + _MOST_RELATED])
    fixes = [_adding_a_call(test, prefix)] if not test.script.calls else []
    if len(calls) == 1:
        fixes.append(_enabling(test, prefix))
    if len(prefixes) == 1:
        edits = tuple(TextEdit(span, prefixes[0]) for span in spans)
        fixes.append(QuickFix(f"Change to '{prefixes[0]}'", edits))
    message = f"no RUN line {why}, so {lines} nothing"
    return Diagnostic(spans[0], Code.IGNORED_CHECK, message, Severity.WARNING, tuple(filter(None, fixes)), related)


def _suffix_like(tail: str) -> str | None:
    return nearest(tail, _SUFFIXES, most=1 if len(tail) < 5 else 2) or {"NXT": "NEXT", "LBL": "LABEL"}.get(tail)


def _warning(span: Span, message: str, title: str, edit: TextEdit) -> Diagnostic:
    return Diagnostic(span, Code.IGNORED_CHECK, message, Severity.WARNING, (QuickFix(title, (edit,)),))


def _without_its_colon(found: re.Match[str], is_no_english: bool) -> Diagnostic | None:
    word, rest = found["word"], found.string[found.end() :]
    if not found["colon"] and not found["modifier"] and (second := _second_word(rest)):
        meant = second[1] if second[1] in _SUFFIXES or second[1].startswith("COUNT-") else _suffix_like(second[1])
        if meant:
            span = Span(found.start("word"), found.end() + second.end(1))
            return _changing(span, found.string[slice(*span)], f"{word}-{meant}", "")
    if found["modifier"] and not found["colon"] and (late := re.match(r"(-[A-Z]+(?:-[0-9]+)?):", rest)):
        span = Span(found.start("word"), found.end() + late.end(1))
        return _changing(span, found.string[slice(*span)], word + late[1] + "{LITERAL}", "")
    if found["modifier"] and found["colon"]:
        span = Span(found.start("word"), found.end("modifier"))
        if found["modifier"] != "{LITERAL}":
            return _changing(span, found.string[slice(*span)], word + "{LITERAL}", "")
    if not found["colon"] and (is_prose(rest) or not (is_no_english or is_pattern(rest))):
        return None
    end = found.end("modifier" if found["modifier"] == "{LITERAL}" else "word")
    message = f"FileCheck skips this line, since no colon follows '{word}' directly"
    edit = TextEdit(Span(end, found.end() if found["colon"] else end), ":")
    return _warning(Span(*found.span("word")), message, "Add the colon", edit)


def _with_suffixes_joined(found: re.Match[str], prefix: str) -> Diagnostic:
    word, span = found["word"], Span(*found.span("word"))
    if word == f"{prefix}-COUNT" and (count := _loose_count(found.string, span.end)):
        span = Span(span.start, count.end())
        return _changing(span, found.string[slice(*span)], f"{word}-{count[1]}", "")
    colon = "" if found["colon"] or found["modifier"] else ":"
    if "-LITERAL" in word and (rest := word.replace("-LITERAL", "")).count("-", len(prefix)) <= 1:
        return _changing(span, word, rest + "{LITERAL}", colon)
    why = "lacks its number" if word == f"{prefix}-COUNT" else "has more than one suffix"
    names = [prefix + each for each in re.findall(r"-COUNT-[0-9]+|-(?!COUNT|LITERAL)[A-Z]+", word[len(prefix) :])]
    fixes = tuple(QuickFix(f"Change to '{name}'", (TextEdit(span, name + colon),)) for name in names or [prefix])
    return Diagnostic(
        span, Code.IGNORED_CHECK, f"FileCheck skips this line, since '{word}' {why}", Severity.WARNING, fixes
    )


def _misspelt(found: re.Match[str], meant: str) -> Diagnostic:
    return _changing(
        Span(*found.span("word")), found["word"], meant, "" if found["colon"] or found["modifier"] else ":"
    )


def _changing(span: Span, written: str, meant: str, colon: str) -> Diagnostic:
    message = f"FileCheck skips this line, since '{written}' is no directive{did_you_mean(meant)}"
    return _warning(span, message, f"Change to '{meant}'", TextEdit(span, meant + colon))


def _enabling(test: LitTest, prefix: str) -> QuickFix:
    [call] = test.calls
    end = call.command.arguments[-1].span.end
    new = f" --check-prefix={prefix}" if call.named_prefixes else f" --check-prefixes={DEFAULT_PREFIX},{prefix}"
    if not call.named_prefixes and not any(test.directives(call.prefixes)):
        new = f" --check-prefix={prefix}"
    return QuickFix(f"Enable '{prefix}' on the RUN line", (TextEdit(Span(end, end), new),))


def _adding_a_call(test: LitTest, prefix: str) -> QuickFix | None:
    run = test.script.runs[-1]
    if len(test.script.runs) > 1 or not run.is_complete or not run.commands or run.commands[-1].redirections:
        return None
    flag = "" if prefix == DEFAULT_PREFIX else f" --check-prefix={prefix}"
    edit = TextEdit(Span(run.span.end, run.span.end), f" | FileCheck %s{flag}")
    return QuickFix("Pipe the output to FileCheck", (edit,))
