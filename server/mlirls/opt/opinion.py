"""What the user's `*-opt` says about each chunk of a document."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from threading import Event
from typing import NamedTuple, Protocol

from mlirls.analysis import logs
from mlirls.analysis.diagnostics import Diagnostic, Related
from mlirls.ir.problems import Code, Severity, Span
from mlirls.opt import facts
from mlirls.opt.locations import without_locations
from mlirls.opt.tool import Tool, ToolError, encoded
from mlirls.text.buffer import Encoding, TextBuffer

SECONDS = 10.0
_MARKER = "// -----"
_BATCH = 50
_LONGEST_MESSAGE = 2000
_SEVERITIES = {"error": Severity.ERROR, "warning": Severity.WARNING, "remark": Severity.INFORMATION}
# Older versions count lines from the start of the chunk, and say where that is.
_REPORT = re.compile(
    r"^(?:(?:within split at <stdin>:(?P<split>\d+) offset |<stdin>):(?P<line>\d+):(?P<column>\d+)|\S+?:\d+(?::\d+)?)"
    r": (?P<kind>error|warning|remark|note): (?P<message>.*)",
    re.MULTILINE,
)
_WORD = re.compile(r'"[^"\r\n]*"|[%@^#!]?[\w.$-]+|\S')
_CODE_LINE = re.compile(r"^[ \t]*(?!//)(\S[^\r\n]{0,200})", re.MULTILINE)
_MODULE = re.compile(r'^(module|"builtin\.module")', re.MULTILINE)
_EXPECTATION = re.compile(r"expected-(?=error|warning|remark|note)")
_UNKNOWN_TO_THE_TOOL = re.compile(r"Dialect `.*' not found for custom op")


class Verdict(NamedTuple):
    findings: Sequence[Diagnostic]
    """With offsets from the start of the chunk."""
    dialects: frozenset[str] | None = None
    """If the tool accepts the chunk, those that it says it has."""


Verdicts = Mapping[str, Verdict]
"""By a chunk's text; so an edit asks again about its own chunk only."""


class Chunk(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def text(self) -> str: ...
    @property
    def is_dump(self) -> bool: ...


def questions(chunks: Iterable[Chunk]) -> list[str]:
    """The dump of a lone function is left out: it may name symbols that were not dumped."""
    return list(dict.fromkeys(chunk.text for chunk in chunks if not chunk.is_dump or _is_whole_module(chunk.text)))


def _is_whole_module(dump: str) -> bool:
    return bool(_MODULE.search(dump)) and not logs.is_for_reading_only(dump) and not logs.has_open_end(dump)


def ask(tool: Tool, texts: Sequence[str], cancel: Event | None = None) -> Verdicts:
    """Raises `ToolError` if the tool cannot be run as it is set up."""
    verdicts: dict[str, Verdict] = {}
    for at in range(0, len(texts), _BATCH):
        batch = texts[at : at + _BATCH]
        # One run serves many chunks, unless it leaves open which of them is at fault.
        found = _ask_together(tool, batch, cancel) or [(_ask_together(tool, [t], cancel) or [[]])[0] for t in batch]
        for text, findings in zip(batch, found, strict=True):
            kept = [] if _is_our_doing(tool, text, findings, cancel) else findings
            verdicts[text] = Verdict(kept, None if any(map(_is_refusal, kept)) else facts.dialects(tool))
    return verdicts


def placed(verdicts: Verdicts, chunks: Iterable[Chunk]) -> list[Diagnostic]:
    judged = (chunk for chunk in chunks if chunk.text in verdicts)
    return [_shifted(each, chunk.start) for chunk in judged for each in verdicts[chunk.text].findings]


def _is_refusal(finding: Diagnostic) -> bool:
    is_unknown = bool(_UNKNOWN_TO_THE_TOOL.match(finding.message))
    return finding.severity is Severity.ERROR or finding.code is Code.OPT_FAILURE or is_unknown


def _shifted(diagnostic: Diagnostic, by: int) -> Diagnostic:
    related = tuple(Related(each.span.shifted(by), each.message) for each in diagnostic.related)
    return replace(diagnostic, span=diagnostic.span.shifted(by), related=related)


def _ask_together(tool: Tool, texts: Sequence[str], cancel: Event | None) -> list[list[Diagnostic]] | None:
    separator = f"\n{_MARKER}\n"
    data = encoded(separator.join(_prepared(text) for text in texts))
    seconds = SECONDS + len(data) // 1_000_000
    outcome = tool.run(data, *(["--split-input-file"] if len(texts) > 1 else []), seconds=seconds, cancel=cancel)
    reports = list(_REPORT.finditer(outcome.log))
    failure = tool.failure(outcome, seconds)
    if not failure and outcome.status and not reports:
        words = " ".join(outcome.log.split())[:_LONGEST_MESSAGE]
        raise ToolError(f"{tool.name} failed: {words or 'it gave no reason'}")
    if len(texts) > 1 and (failure or any(not each["line"] and each["kind"] != "note" for each in reports)):
        return None
    if failure:
        severity = Severity.WARNING if outcome.status is None else Severity.ERROR
        return [[Diagnostic(_first_code(texts[0]), Code.OPT_FAILURE, f"{failure} on this chunk", severity)]]
    starts = [0, *accumulate(len(text) + len(separator) for text in texts)]
    found: list[list[Diagnostic]] = [[] for _ in texts]
    for diagnostic in _diagnostics(reports, TextBuffer(data.decode(), Encoding.UTF8)):
        index = min(bisect_right(starts, diagnostic.span.start), len(texts)) - 1
        diagnostic = _shifted(diagnostic, -starts[index])
        end = len(texts[index].rstrip())
        if diagnostic.span.start >= end:  # at the end of the input
            diagnostic = replace(diagnostic, span=Span(max(0, end - 1), end))
        found[index].append(diagnostic)
    return found


def _is_our_doing(tool: Tool, text: str, findings: list[Diagnostic], cancel: Event | None) -> bool:
    """What looked like an op's location may have been a part of its custom syntax."""
    if not any(each.code is Code.OPT and each.severity is Severity.ERROR for each in findings):
        return False
    return without_locations(text) != text and tool.run(encoded(text), seconds=SECONDS, cancel=cancel).status == 0


def _prepared(text: str) -> str:
    """MLIR 22 reports unmet expectations even without `--verify-diagnostics`, so it is not shown any."""
    text = _EXPECTATION.sub("expected_", without_locations(text))
    return text.replace(_MARKER, _MARKER.replace("-", "="))


def _diagnostics(reports: list[re.Match[str]], buffer: TextBuffer) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for report in reports:
        message, span = report["message"].rstrip()[:_LONGEST_MESSAGE], _span(report, buffer)
        if report["kind"] != "note":
            severity = Severity.WARNING if _UNKNOWN_TO_THE_TOOL.match(message) else _SEVERITIES[report["kind"]]
            found.append(Diagnostic(span or _first_code(buffer.text), Code.OPT, message, severity))
        elif found and span and not message.startswith("see current operation"):
            found[-1] = replace(found[-1], related=(*found[-1].related, Related(span, message)))
    return found


def _span(report: re.Match[str], buffer: TextBuffer) -> Span | None:
    if not report["line"]:
        return None
    start = buffer.offset(int(report["line"]) + int(report["split"] or 1) - 2, max(0, int(report["column"]) - 1))
    word = _WORD.match(buffer.text, start)
    return Span(start, word.end() if word else start)


def _first_code(text: str) -> Span:
    return Span(*line.span(1)) if (line := _CODE_LINE.search(text)) else Span(0, 0)
