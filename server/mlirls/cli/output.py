"""The output formats of `mlirls check`."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from mlirls.cli import terminal
from mlirls.cli.findings import FileReport, Place
from mlirls.facade import Severity
from mlirls.project.mlir_version import InUse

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

    for each in report.above_hints():
        label = paint(_COLOURS.get(each.severity, terminal.CYAN), f"{each.severity.name.lower()}:")
        message = paint(terminal.BOLD, terminal.printable(each.message.replace("\n", " ")))
        yield from block(each.place, label, f"{message} {paint(terminal.FAINT, f'[{each.code}]')}")
        for place, note in each.notes:
            yield from block(place, paint(terminal.CYAN, "note:"), terminal.printable(note))


def as_github(report: FileReport) -> Iterator[str]:
    def escaped(text: str, special: str = "") -> str:
        return terminal.harmless("".join(f"%{ord(each):02X}" if each in f"%\r\n{special}" else each for each in text))

    file = escaped(report.name.replace(os.sep, "/").removeprefix("./"), ":,")
    for each in report.above_hints():
        level, at = each.level(lowest="notice"), each.place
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
                "rule": each.rule,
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
        if known := {version: count for version, count in _versions(reports).items() if version.name}:
            result["stats"]["mlirVersions"] = [
                {"version": version.name, "reason": version.reason, "files": count} for version, count in known.items()
            ]
    return json.dumps(result, indent=2)


def statistics_table(reports: Sequence[FileReport]) -> Iterator[str]:
    dialects = _by_dialect(reports)
    rows = [(terminal.printable(name), counts) for name, counts in dialects.items()]
    rows.append(("total", sum(dialects.values(), Counter())))
    widest = max(len("dialect"), *(len(name) for name, _ in rows))
    yield "dialect".ljust(widest) + "".join(f"{key:>11}" for key in _COLUMNS)
    for name, counts in rows:
        yield name.ljust(widest) + "".join(f"{counts[key]:11}" for key in _COLUMNS)
    for version, count in _versions(reports).items():
        yield terminal.printable(f"{terminal.counted(count, 'file')} judged as {version.summary}")
    failures = hook_failures(reports)
    yield f"hook failures: {failures.total()}"
    yield from (f"  {terminal.printable(failure)} ({count})" for failure, count in sorted(failures.items()))


def hook_failures(reports: Sequence[FileReport]) -> Counter[str]:
    return sum((report.hook_failures for report in reports), Counter())


def _versions(reports: Sequence[FileReport]) -> Counter[InUse]:
    return Counter(report.version for report in reports if report.is_checked)


def _by_dialect(reports: Sequence[FileReport]) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = {}
    for report in reports:
        for dialect, counts in report.statistics.items():
            totals.setdefault(dialect, Counter()).update(counts)
    return dict(sorted(totals.items()))
