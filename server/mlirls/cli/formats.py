"""The output formats of `mlirls check`."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mlirls.cli import terminal
from mlirls.cli.findings import FileReport, Finding, Place
from mlirls.cli.outcome import version
from mlirls.ir.problems import Severity

JSON_VERSION = 1
_COLUMNS = ("complete", "recovered", "opaque", "undecided")
_COLOURS = {Severity.ERROR: terminal.RED, Severity.WARNING: terminal.MAGENTA}


def as_text(report: FileReport, colour: bool) -> Iterator[str]:
    def paint(style: str, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour else text

    def block(place: Place, label: str, message: str) -> Iterator[str]:
        where = terminal.printable(f"{report.name}:{place.line}:{place.column}:")
        before, marked, after = map(terminal.printable, place.excerpt)
        carets = " " * terminal.width(before) + paint(terminal.GREEN, "^".ljust(terminal.width(marked), "~"))
        number = f"{place.line:5}"
        yield f"{paint(terminal.BOLD, where)} {label} {message}"
        yield f"{paint(terminal.FAINT, number + ' |')} {before}{marked}{after}"
        yield f"{paint(terminal.FAINT, ' ' * len(number) + ' |')} {carets}"

    for each in _above_hints(report):
        label = paint(_COLOURS.get(each.severity, terminal.CYAN), f"{each.severity.name.lower()}:")
        message = paint(terminal.BOLD, terminal.printable(each.message.replace("\n", " ")))
        yield from block(each.place, label, f"{message} {paint(terminal.FAINT, f'[{each.code}]')}")
        for place, note in each.notes:
            yield from block(place, paint(terminal.CYAN, "note:"), terminal.printable(note))


def as_github(report: FileReport) -> Iterator[str]:
    def escaped(text: str, special: str = "") -> str:
        return "".join(f"%{ord(each):02X}" if each in f"%\r\n{special}" else each for each in text)

    file = escaped(report.name, ":,")
    for each in _above_hints(report):
        level, at = _level(each, lowest="notice"), each.place
        columns = f",col={at.column},endColumn={at.end_column}" if at.line == at.end_line else ""
        where = f"file={file},line={at.line},endLine={at.end_line}{columns}"
        yield f"::{level} {where},title={each.code}::{escaped(each.message)}"
    if report.trouble:
        yield f"::error file={file}::{escaped(report.trouble)}"


def as_json(reports: Sequence[FileReport], with_statistics: bool) -> str:
    def located(place: Place) -> dict[str, int]:
        return {"line": place.line, "column": place.column, "endLine": place.end_line, "endColumn": place.end_column}

    result: dict[str, Any] = {
        "version": JSON_VERSION,
        "files": sum(report.is_checked for report in reports),
        "diagnostics": [
            {
                "path": report.name,
                **located(each.place),
                "severity": each.severity.name.lower(),
                "code": each.code,
                "message": each.message,
                "related": [{**located(place), "message": note} for place, note in each.notes],
            }
            for report in reports
            for each in report.findings
        ],
        "failures": [{"path": report.name, "message": report.trouble} for report in reports if report.trouble],
    }
    if with_statistics:
        dialects = {name: {key: counts[key] for key in _COLUMNS} for name, counts in _by_dialect(reports).items()}
        result["stats"] = {"dialects": dialects, "hookFailures": hook_failures(reports)}
    return json.dumps(result, indent=2)


def as_sarif(reports: Sequence[FileReport]) -> str:
    def location(name: str, at: Place | None = None) -> dict[str, Any]:
        uri = Path(name).as_uri() if os.path.isabs(name) else quote(os.fsencode(name.replace(os.sep, "/")))
        physical: dict[str, Any] = {"artifactLocation": {"uri": uri}}
        if at:
            physical["region"] = dict(zip(("startLine", "startColumn", "endLine", "endColumn"), at[:4], strict=True))
        return {"physicalLocation": physical}

    results: list[dict[str, Any]] = [
        {
            "ruleId": each.code,
            "level": _level(each, lowest="note"),
            "message": {"text": each.message},
            "locations": [location(report.name, each.place)],
            "relatedLocations": [
                {"id": index, **location(report.name, place), "message": {"text": note}}
                for index, (place, note) in enumerate(each.notes)
            ],
        }
        for report in reports
        for each in _above_hints(report)
    ]
    troubles = [
        {"level": "error", "message": {"text": report.trouble}, "locations": [location(report.name)]}
        for report in reports
        if report.trouble
    ]
    rules = [{"id": code} for code in sorted({result["ruleId"] for result in results})]
    run = {
        "tool": {"driver": {"name": "mlirls", "version": version(), "rules": rules}},
        "invocations": [{"executionSuccessful": not troubles, "toolExecutionNotifications": troubles}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def statistics_table(reports: Sequence[FileReport]) -> Iterator[str]:
    dialects = _by_dialect(reports)
    rows = [(terminal.printable(name), counts) for name, counts in dialects.items()]
    rows.append(("total", sum(dialects.values(), Counter())))
    widest = max(len("dialect"), *(len(name) for name, _ in rows))
    yield "dialect".ljust(widest) + "".join(f"{key:>11}" for key in _COLUMNS)
    for name, counts in rows:
        yield name.ljust(widest) + "".join(f"{counts[key]:11}" for key in _COLUMNS)
    failures = hook_failures(reports)
    yield f"hook failures: {failures.total()}"
    yield from (f"  {terminal.printable(failure)} ({count})" for failure, count in sorted(failures.items()))


def hook_failures(reports: Sequence[FileReport]) -> Counter[str]:
    return sum((report.hook_failures for report in reports), Counter())


def _by_dialect(reports: Sequence[FileReport]) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = {}
    for report in reports:
        for dialect, counts in report.statistics.items():
            totals.setdefault(dialect, Counter()).update(counts)
    return dict(sorted(totals.items()))


def _above_hints(report: FileReport) -> list[Finding]:
    """A hint, such as an error that a lit test expects, asks for nothing."""
    return [each for each in report.findings if each.severity is not Severity.HINT]


def _level(finding: Finding, lowest: str) -> str:
    return finding.severity.name.lower() if finding.severity <= Severity.WARNING else lowest
