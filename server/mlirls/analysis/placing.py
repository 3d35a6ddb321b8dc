"""From a chunk's problems to its diagnostics: one for each mistake, placed in the text."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import (
    REPORTED_BY_MLIR,
    Diagnostic,
    Levels,
    QuickFix,
    Related,
    TextEdit,
    name_edit,
    rank,
)
from mlirls.analysis.layout import Layout, span_or_name
from mlirls.analysis.logs import with_timestamps_explained
from mlirls.ir.problems import NAME, Code, Fix, Note, OwnCode, Part, Place, Problem, Severity, Span
from mlirls.ir.tree import Node
from mlirls.support.spelling import did_you_mean, nearest
from mlirls.support.tasks import checkpoint, pausing
from mlirls.syntax.complaints import end_of_previous_token
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.tree_parser import UNCLOSED
from mlirls.verify.names import nearest_value

_MOST_SUGGESTIONS = 50
_MOST_REPEATS_LISTED = 5
_MOST_REPEATS_MENDED = 50
_MOST_DOUBTS = 100
_MOST_FIXES_FOR_AN_OP = 20
_MOST_ERRORS_WHILE_UNBALANCED = 2
_NEEDS_NO_NESTING = frozenset(
    (Code.INVALID_TYPE, Code.INVALID_ATTRIBUTE, Code.CONSTRAINT, Code.MISSING_ATTRIBUTE, Code.SEGMENT_SIZES)
) | {Code.UNKNOWN_PROPERTY, Code.UNKNOWN_DIALECT, Code.LIMIT}
_SYNTAX = frozenset((Code.SYNTAX, Code.UNKNOWN_OP, Code.UNDEFINED_ALIAS))


class _Finding(NamedTuple):
    start: int
    node: Node
    problem: Problem
    repeats: tuple[tuple[Node, Problem], ...] = ()
    """Later problems with the same cause."""


def place(chunk: Chunk, most: int | None, levels: Levels) -> list[Diagnostic]:
    """The `most` gravest, by the levels that they will be shown at, with offsets in the chunk."""
    findings = _one_for_each_mistake(_trusted(_findings(chunk)))
    if most is not None and len(findings) > most:
        findings = sorted(findings, key=lambda finding: rank(finding.problem, levels))[:most]
    layout = cache(lambda node: Layout(chunk, node))
    known, chunk.placed_parts = chunk.placed_parts, {}

    def find(node: Node, part: Part) -> Span | None:
        if node.regions:  # an edit inside one moves the parts below it
            return layout(node).span(part)
        if (key := (node, part)) not in known:
            found = layout(node).span(part)
            known[key] = found and found.shifted(-node.start)
        in_the_op = chunk.placed_parts[key] = known[key]
        return in_the_op and in_the_op.shifted(node.start)

    def span(node: Node, at: Place) -> Span:
        return at.shifted(node.start) if isinstance(at, Span) else find(node, at) or span_or_name(layout(node), at)

    def quick_fix(node: Node, fix: Fix) -> QuickFix | None:
        edits = []
        for at, text, word in fix.edits:
            if isinstance(at, Span):
                edits.append(TextEdit(at.shifted(node.start), text))
            elif at.kind == "properties" and (insertion := layout(node).inserted_property(text)):
                edits.append(TextEdit(*insertion))
            elif word and (found := layout(node).word_in(at, word)):
                edits.append(TextEdit(found, text))
            elif not word and (found := find(node, at)):
                edits.append(name_edit(chunk.text, found, text))
            else:
                return None
        return QuickFix(fix.title, tuple(edits))

    def mending_repeats(fix: QuickFix, repeats: tuple[tuple[Node, Problem], ...]) -> QuickFix:
        """One diagnostic stands for them all, so its fix does too."""
        edits = set(fix.edits)
        for node, problem in repeats:
            same = (each for each in _with_suggestion(chunk, node, problem).fixes if each.title == fix.title)
            if found := next((quick_fix(node, each) for each in same), None):
                edits.update(found.edits)
        return QuickFix(fix.title, tuple(sorted(edits))) if repeats else fix

    diagnostics = []
    shown_on: Counter[Node] = Counter()
    for count, (start, node, problem, repeats) in enumerate(findings):
        checkpoint()
        if count < _MOST_SUGGESTIONS:
            problem = _with_suggestion(chunk, node, problem)
        at = span(node, _above_the_regions(node, problem))
        related = [
            Related(span(*_written(note.node, note.at)), note.message) for note in problem.notes if _has_text(note.node)
        ]
        if problem is UNCLOSED:
            brace = start + node.regions[-1].offset
            end = end_of_previous_token(chunk.text, start + node.length, start)
            at, related = Span(end - 1, end), [Related(Span(brace, brace + 1), "it opens here")]
        elif problem.is_after_a_token and at.start == start:
            # MLIR blames the end of the token before, and `expected-error` lines stand by that.
            is_first = Cursor(chunk.text).position == start
            end = start if is_first else min(start, end_of_previous_token(chunk.text, start, 0))
            if "//" in chunk.text[end:start]:
                related = [Related(Span(end - 1, end), REPORTED_BY_MLIR)]
            else:
                at = Span(end, at.end)
        elif _spans_lines(chunk.text, node, problem, name := span(node, NAME), at):
            at, related = name, [Related(at, "about this part"), *related]
        shown_on[node] += 1
        offered = problem.fixes if shown_on[node] <= _MOST_FIXES_FOR_AN_OP else ()
        fixes = tuple(filter(None, (quick_fix(node, fix) for fix in offered)))
        if count < _MOST_SUGGESTIONS:
            fixes = tuple(mending_repeats(fix, repeats) for fix in fixes)
        diagnostics.append(
            Diagnostic(
                at,
                problem.code,
                problem.message + did_you_mean(problem.meant),
                problem.severity,
                fixes,
                tuple(related),
                start,
                problem.rule,
                problem.meant,
                problem.remedy,
                problem.is_beyond_mlir,
            )
        )
    diagnostics = with_timestamps_explained(chunk.text, diagnostics)
    return sorted(set(diagnostics), key=lambda diagnostic: (diagnostic.span, diagnostic.message))


def _spans_lines(text: str, node: Node, problem: Problem, name: Span, at: Span) -> bool:
    """Whether a rule blames a later line of its op. It relates several parts, so the mistake may be on any line."""
    is_guess = problem.code is Code.VERIFIER and not problem.fixes and not node.signature.is_generic
    is_on_a_result = isinstance(problem.at, Part) and problem.at.kind == "result_type"
    return is_guess and not is_on_a_result and text.find("\n", name.start, at.start) >= 0


def _above_the_regions(node: Node, problem: Problem) -> Place:
    """In generic form an op's types follow its regions, which may be pages long."""
    at = problem.at
    if node.regions and node.signature.is_generic and isinstance(at, Part) and at.kind == "operand_type":
        return Part("operand", at.key)
    return at


def _findings(chunk: Chunk) -> list[_Finding]:
    problems = chunk.checker.problems
    findings = [_Finding(node.start, node, problem) for node, problem in chunk.checker.identities.clashes()]
    for checked, found in pausing(list(problems.items())):
        for problem in found:
            if problem.blames and any(_is_own_error(each) for each in problems.get(problem.blames, ())):
                continue
            node = problem.node if problem.node and _has_text(problem.node) else checked
            if problem.node and (node is checked or not node.length):
                node, at = _written(node, NAME)
                problem = replace(problem, at=at, fixes=())
            findings.append(_Finding(node.start, node, problem))
    return sorted(findings, key=lambda finding: (finding.start, finding.problem.message))


def _is_own_error(problem: Problem) -> bool:
    """One that casts doubt on the op's result types."""
    return problem.severity is Severity.ERROR and problem.node is None and problem.code not in _ABOUT_NAMES


_ABOUT_NAMES = frozenset((Code.UNDEFINED_VALUE, Code.UNDEFINED_SYMBOL, Code.DOMINANCE, Code.ISOLATION, Code.STRUCTURE))


def _has_text(node: Node) -> bool:
    """The implicit module has no place."""
    return hasattr(node, "block")


def _written(node: Node, at: Place) -> tuple[Node, Place]:
    """An implicit terminator is shown on the op that implies it."""
    return (node.parent, NAME) if not node.length and node.parent else (node, at)


def _trusted(findings: list[_Finding]) -> list[_Finding]:
    """Where braces do not balance, we do not know which op is in which, so most verdicts mean nothing."""
    unbalanced = [finding for finding in findings if finding.problem.code is Code.UNBALANCED_BRACE]
    if not unbalanced:
        return findings
    # Regions that lack their `}` and end in one place are one mistake, and so are all stray braces.
    mistakes: dict[int | None, _Finding] = {}
    for finding in unbalanced:
        mistakes.setdefault(finding.start + finding.node.length if finding.problem is UNCLOSED else None, finding)
    last_stray = max((finding.start for finding in unbalanced if finding.problem is not UNCLOSED), default=-1)
    doubtful = [range(finding.start, end) if end else range(last_stray + 1) for end, finding in mistakes.items()]
    shown = {id(finding) for finding in mistakes.values()}
    kept, allowance = [], _MOST_ERRORS_WHILE_UNBALANCED * len(mistakes)
    for finding in findings:
        code = finding.problem.code
        if not any(finding.start in extent for extent in doubtful[:_MOST_DOUBTS]):
            is_kept = code is not Code.UNDEFINED_SYMBOL and (last_stray < 0 or code is not Code.VERIFIER)
        elif code in _SYNTAX:
            is_kept, allowance = allowance > 0, allowance - 1
        else:
            is_kept = (
                id(finding) in shown
                or code in _NEEDS_NO_NESTING
                or (isinstance(code, OwnCode) and not code.needs_nesting)
            )
        if is_kept:
            kept.append(finding)
    return kept


def _one_for_each_mistake(findings: list[_Finding]) -> list[_Finding]:
    """The first problem of a cause stands for the others, and lists them."""
    kept: list[_Finding] = []
    firsts: dict[object, int] = {}
    for finding in pausing(findings):
        problem = finding.problem
        index = len(kept) if problem.cause is None else firsts.setdefault((problem.code, problem.cause), len(kept))
        if index == len(kept):
            kept.append(finding)
        elif len(kept[index].repeats) < _MOST_REPEATS_MENDED:
            start, node, first, repeats = kept[index]
            if len(first.notes) < _MOST_REPEATS_LISTED:
                first = replace(first, notes=(*first.notes, Note("the same here", finding.node, problem.at)))
            kept[index] = _Finding(start, node, first, (*repeats, (finding.node, problem)))
    return kept


def _with_suggestion(chunk: Chunk, node: Node, problem: Problem) -> Problem:
    """It is made only now because it depends on every name in scope."""
    at = problem.at
    if problem.code is Code.UNDEFINED_ALIAS and isinstance(problem.cause, str):
        return replace(problem, meant=nearest(problem.cause, chunk.aliases))
    if problem.code is not Code.UNDEFINED_VALUE or problem.cause is None or not isinstance(at, Part):
        return problem
    name, hash_sign, number = node.operands[int(at.key)].partition("#")
    if (near := nearest_value(node, name)) is None:
        return problem
    fix = Fix.replace(at, near + hash_sign + number, f"Change to '{near}'")
    return replace(problem, meant=near, fixes=(fix,))
