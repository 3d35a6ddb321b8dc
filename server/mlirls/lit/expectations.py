"""Lit tests: an error that an `expected-error` comment asks for is no mistake."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mlirls.analysis.diagnostics import REPORTED_BY_MLIR, Diagnostic, QuickFix, Related, TextEdit
from mlirls.analysis.splitting import SPLIT_FILE, named_parts
from mlirls.ir.problems import Code, Severity, Span
from mlirls.lit.designators import Expectation, expectations_in, verifying_commands
from mlirls.lit.model import LitTest
from mlirls.lit.shell import Command
from mlirls.text.buffer import TextBuffer

# With only these flags a tool parses, verifies and prints; any other may be a pass.
_PLAIN_FLAG = re.compile(
    r"--?(split-input-file|verify-diagnostics|allow-unregistered-dialect|mlir-print-[\w-]+|mlir-disable-threading)(=.*)?"
)
_FOUND_BY_THE_PARSER = frozenset(
    {
        Code.SYNTAX,
        Code.UNBALANCED_BRACE,
        Code.INVALID_TYPE,
        Code.INVALID_ATTRIBUTE,
        Code.UNKNOWN_OP,
        Code.UNDEFINED_ALIAS,
        Code.REDEFINITION,
    }
)
_FOUND_AFTER_PARSING = frozenset({Code.UNDEFINED_VALUE, Code.UNDEFINED_BLOCK})
_ALWAYS_ON_THEIR_OP = frozenset({Code.CONSTRAINT, Code.MISSING_ATTRIBUTE, Code.SEGMENT_SIZES})
_OUR_ADDITION = re.compile(r"; |, but found |, which is |(?<=SSA value name) |(?<=') or '|\{\{|[\r\n]")
_OP_OF_A_PARSER = re.compile(r"^custom op '[^']*' +(?!is unknown)")
_LONGEST_MATCHED = 500


def apply(
    test: LitTest,
    buffer: TextBuffer,
    diagnostics: Sequence[Diagnostic],
    chunk_starts: Sequence[int],
    is_fully_checked: Callable[[int], bool],
) -> list[Diagnostic]:
    """The diagnostics as the expectations of their chunks leave them, and one for each that cannot be met."""
    diagnostics = _in_mlir_parts(test, diagnostics)
    chunks: defaultdict[int, tuple[list[Expectation], list[Diagnostic]]] = defaultdict(lambda: ([], []))
    for expectation in expectations_in(test, buffer):
        chunks[bisect_right(chunk_starts, expectation.span.start)][0].append(expectation)
    for diagnostic in diagnostics:
        chunks[bisect_right(chunk_starts, diagnostic.span.start)][1].append(diagnostic)
    verifying = verifying_commands(test.script)
    if not verifying and not any(expected for expected, _ in chunks.values()):
        return list(diagnostics)
    only_verifies = bool(verifying) and all(map(_runs_no_pass, verifying))
    shown: list[Diagnostic] = []
    for expected, found in chunks.values():
        shown += _settle(buffer, expected, found, only_verifies)
        if only_verifies and not any(each.severity is Severity.ERROR or each.code is Code.UNKNOWN_OP for each in found):
            shown += _unmet(buffer, expected, found, is_fully_checked)
    return sorted(shown, key=lambda each: each.span)


def _in_mlir_parts(test: LitTest, diagnostics: Sequence[Diagnostic]) -> Sequence[Diagnostic]:
    """A test that `split-file` cuts up may hold files in other languages."""
    parts = named_parts(test.text) if diagnostics and any(SPLIT_FILE in run.text for run in test.script.runs) else []
    is_mlir = [True, *(name.endswith(".mlir") or "." not in name for name, _ in parts)]
    starts = [span.start for _, span in parts]
    return [each for each in diagnostics if is_mlir[bisect_right(starts, each.span.start)]]


def _runs_no_pass(command: Command) -> bool:
    flags = (word.text for word in command.arguments if word.text != "%s")
    return command.is_opt and command.reads_the_test and all(map(_PLAIN_FLAG.fullmatch, flags))


def _settle(
    buffer: TextBuffer, expected: list[Expectation], found: list[Diagnostic], only_verifies: bool
) -> Iterator[Diagnostic]:
    met = _pair(buffer, [each for each in expected if each.kind != "note"], found)
    stops = [found[index] for index, expectation in met.items() if expectation.kind == "error"]
    # With no pass to give it, an expected error may well be one of ours, which MLIR shows on another line.
    elsewhere = [each for each in expected if each.kind == "error" and only_verifies and not stops]
    if only_verifies and any(each.severity is Severity.ERROR for each in found):
        yield from _misplaced(buffer, expected, [(found[index], each) for index, each in met.items()])
    first_stop = min(map(_order_in_mlir, stops), default=None)
    for index, diagnostic in enumerate(found):
        if (expectation := met.get(index)) is not None:
            yield _as_expected(diagnostic, expectation)
        elif diagnostic.severity is not Severity.ERROR or diagnostic.code is Code.OPT_FAILURE:
            yield diagnostic
        elif first_stop is not None and _order_in_mlir(diagnostic) >= first_stop:
            message = f"{diagnostic.message} (MLIR stops at the expected error, and may not get here)"
            yield replace(diagnostic, severity=Severity.WARNING, message=message)
        elif rival := next((each for each in elsewhere if _may_mean(buffer, each, diagnostic)), None):
            related = (*diagnostic.related, Related(rival.span, "expected here"))
            message = f"{diagnostic.message} (an error is expected, but on another line)"
            yield replace(diagnostic, severity=Severity.WARNING, message=message, related=related)
        else:
            yield replace(diagnostic, fixes=(*diagnostic.fixes, _adding_an_expectation(buffer, diagnostic)))


def _misplaced(
    buffer: TextBuffer, expected: list[Expectation], met: list[tuple[Diagnostic, Expectation]]
) -> Iterator[Diagnostic]:
    """Those that we pair with an error, or might, but `--verify-diagnostics` surely does not."""
    taken = {expectation for _, expectation in met}
    for diagnostic, expectation in met:
        if expectation.kind != "error" or expectation.line is None or diagnostic.code in _FOUND_BY_THE_PARSER:
            continue
        lines = _lines(buffer, diagnostic)
        if min(lines) <= expectation.line <= max(lines):
            for twin in expected:
                if twin not in taken and twin.line == expectation.line and twin.kind == "error":
                    if _says(diagnostic.message, twin) and _says(diagnostic.message, expectation):
                        taken.add(twin)
                        # Removing the nearer one would move the line that the other counts to.
                        farther = max(twin, expectation, key=lambda each: abs(each.span.start - diagnostic.span.start))
                        yield _not_produced(buffer, farther, ": another expectation takes the one error")
            continue
        is_on_its_op = diagnostic.code in _ALWAYS_ON_THEIR_OP and "loc(" not in buffer.text
        if expectation.line >= 0 and (is_on_its_op or not _has_code(buffer, expectation.line)):
            line = _line_in_mlir(buffer, diagnostic)
            step = line - buffer.line_of(expectation.span.start)
            fix = QuickFix(
                "Point it at the error", (TextEdit(expectation.place_span, f" @{step:+} " if step else " "),)
            )
            message = f"the error is expected on line {expectation.line + 1}, but comes on line {line + 1}"
            yield Diagnostic(expectation.span, Code.EXPECTATION, message, Severity.WARNING, (fix,))
    if met and not any(diagnostic.code in _FOUND_BY_THE_PARSER for diagnostic, _ in met):
        for each in expected:
            if (
                each not in taken
                and each.kind == "error"
                and each.line is not None
                and not _has_code(buffer, each.line)
            ):
                yield _not_produced(buffer, each, f": line {each.line + 1} has no code")


def _has_code(buffer: TextBuffer, line: int) -> bool:
    return line >= 0 and bool(buffer.line(line).partition("//")[0].strip())


def _may_mean(buffer: TextBuffer, expectation: Expectation, diagnostic: Diagnostic) -> bool:
    if diagnostic.code not in _FOUND_BY_THE_PARSER or expectation.line is None:
        return True
    return abs(expectation.line - buffer.line_of(diagnostic.span.start)) <= 1


def _pair(buffer: TextBuffer, expected: list[Expectation], found: list[Diagnostic]) -> dict[int, Expectation]:
    """By line and words first; then by line alone; then by words alone, since MLIR may name another line than we do."""
    on_line: defaultdict[int | None, list[Expectation]] = defaultdict(list)
    for expectation in expected:
        on_line[expectation.line].append(expectation)
    met: dict[int, Expectation] = {}
    taken: set[Expectation] = set()
    for by_line, by_words in ((True, True), (True, False), (False, True)):
        for index, diagnostic in enumerate(found):
            if index in met or diagnostic.code is Code.OPT_FAILURE or (not by_line and len(taken) == len(expected)):
                continue
            candidates = (
                [each for line in _lines(buffer, diagnostic) for each in on_line[line]] if by_line else expected
            )
            for each in candidates:
                # Two of our errors on one line may be the one error of MLIR's.
                is_free = each not in taken or (by_line and not by_words)
                if is_free and _is_of_kind(diagnostic, each) and (not by_words or _says(diagnostic.message, each)):
                    met[index] = each
                    taken.add(each)
                    break
    return met


def _lines(buffer: TextBuffer, diagnostic: Diagnostic) -> list[int]:
    offsets = (diagnostic.op_start, *diagnostic.span, _start_in_mlir(diagnostic))
    return list(dict.fromkeys(buffer.line_of(offset) for offset in offsets if offset is not None))


def _start_in_mlir(diagnostic: Diagnostic) -> int:
    return next((each for each in diagnostic.related if each.message == REPORTED_BY_MLIR), diagnostic).span.start


def _is_of_kind(diagnostic: Diagnostic, expectation: Expectation) -> bool:
    """Some of MLIR's errors are only warnings here, such as an op that we do not know."""
    if diagnostic.severity is Severity.ERROR:
        return expectation.kind == "error"
    return expectation.kind != "remark" if diagnostic.severity is Severity.WARNING else expectation.kind == "remark"


def _says(message: str, expectation: Expectation) -> bool:
    if not expectation.is_pattern:
        return expectation.words in message
    pieces = re.split(r"\{\{(.*?\}*)\}\}", expectation.words[:_LONGEST_MATCHED])
    at = 0
    for literal in pieces[::2]:
        if (at := message.find(literal, at)) < 0:
            return False
        at += len(literal)
    # A pattern that could backtrack for long, or that Python reads otherwise than LLVM, is judged by its plain parts.
    patterns = "".join(pieces[1::2])
    if (
        len(message) > _LONGEST_MATCHED
        or len(re.findall(r"[*+?{|]", patterns)) > 2
        or re.search(r"\)[*+{]|\[\[", patterns)
    ):
        return True
    whole = "".join(f"(?:{piece})" if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
    try:
        return re.search(whole, message) is not None
    except (re.error, OverflowError):
        return True


def _order_in_mlir(diagnostic: Diagnostic) -> tuple[int, int]:
    """The parser goes from top to bottom and then looks for undefined names; the verifier comes last."""
    if diagnostic.code in _FOUND_BY_THE_PARSER:
        return 0, diagnostic.span.start
    return 1 if diagnostic.code in _FOUND_AFTER_PARSING else 2, 0


def _as_expected(diagnostic: Diagnostic, expectation: Expectation) -> Diagnostic:
    related = (*diagnostic.related, Related(expectation.span, "expected here"))
    if _says(diagnostic.message, expectation):
        return replace(
            diagnostic, severity=Severity.HINT, message=f"as expected: {diagnostic.message}", related=related
        )
    update = QuickFix("Update the expectation", (TextEdit(expectation.words_span, _words(diagnostic)),))
    message = f"expected in other words: {diagnostic.message}"
    fixes = (update, *diagnostic.fixes)
    return replace(diagnostic, severity=Severity.INFORMATION, message=message, related=related, fixes=fixes)


def _words(diagnostic: Diagnostic) -> str:
    """The part of the message that is surely MLIR's too."""
    return _OUR_ADDITION.split(_OP_OF_A_PARSER.sub("", diagnostic.message), maxsplit=1)[0]


def _line_in_mlir(buffer: TextBuffer, diagnostic: Diagnostic) -> int:
    by_parser = diagnostic.code in _FOUND_BY_THE_PARSER | _FOUND_AFTER_PARSING
    return buffer.line_of(_start_in_mlir(diagnostic)) if by_parser else _lines(buffer, diagnostic)[0]


def _adding_an_expectation(buffer: TextBuffer, diagnostic: Diagnostic) -> QuickFix:
    line = _line_in_mlir(buffer, diagnostic)
    start = buffer.line_start(line)
    line_break = buffer.text[buffer.line_end(0) : buffer.line_start(1)] or "\n"
    indent = buffer.text[start : _first_word(buffer, line)]
    comment = f"{indent}// expected-error @below {{{{{_words(diagnostic)}}}}}{line_break}"
    return QuickFix("Expect this error", (TextEdit(Span(start, start), comment),))


def _first_word(buffer: TextBuffer, line: int) -> int:
    at, end = buffer.line_start(line), buffer.line_end(line)
    while at < end and buffer.text[at] in " \t":
        at += 1
    return at


def _unmet(
    buffer: TextBuffer, expected: list[Expectation], found: list[Diagnostic], is_fully_checked: Callable[[int], bool]
) -> Iterator[Diagnostic]:
    doubted = {line for diagnostic in found for line in _lines(buffer, diagnostic)}
    for each in expected:
        if each.kind != "error" or each.line is None or each.line in doubted or not 0 <= each.line < buffer.line_count:
            continue
        if is_fully_checked(_first_word(buffer, each.line)):
            yield _not_produced(buffer, each)


def _not_produced(buffer: TextBuffer, expectation: Expectation, why: str = "") -> Diagnostic:
    message = f'expected error "{expectation.words[:_LONGEST_MATCHED]}" was not produced{why}'
    fix = QuickFix("Remove the expectation", (TextEdit(_comment_of(buffer, expectation), ""),))
    return Diagnostic(expectation.span, Code.EXPECTATION, message, Severity.WARNING, (fix,))


def _comment_of(buffer: TextBuffer, expectation: Expectation) -> Span:
    """The comment if it says nothing else, and its whole line if nothing else is on it."""
    line = buffer.line_of(expectation.span.start)
    start = buffer.line_start(line)
    before = buffer.text[start : expectation.span.start].rstrip()
    if not before.endswith("//") or buffer.text[expectation.span.end : buffer.line_end(line)].strip():
        return expectation.span
    if code := before.removesuffix("//").rstrip():
        return Span(start + len(code), buffer.line_end(line))
    return Span(start, buffer.line_start(line + 1))
