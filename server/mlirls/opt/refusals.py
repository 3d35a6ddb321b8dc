"""Turns the log of a tool that refused its input into a message. An editor may show only its first words."""

from __future__ import annotations

import re

STANDARD_INPUT = "<stdin>"
_LONGEST_MESSAGE = 2000
# The parser of pipelines puts its own report inside another.
_REPORT = re.compile(
    r"^(?P<place>\S.*?:\d+(?::\d+)?): (?P<kind>error|note): (?:.*Parser:\d+:\d+: error: |<Pass-Options-Parser>: )?"
    r"(?P<message>[^\r\n]*)",
    re.MULTILINE,
)
# MLIR 22 reports unmet expectations even without `--verify-diagnostics`.
_NOISE = re.compile(r'see current operation|expected \w+ ".*" was not produced')


def explained(log: str, tool: str, file: str) -> str:
    """The first error's words, then where it is, and then the further errors and notes, one a line."""
    reports = [each for each in _REPORT.finditer(log) if not _NOISE.match(each["message"])]
    while reports and reports[0]["kind"] == "note":  # of a warning
        del reports[0]
    if not reports:
        reason, _, rest = log.strip().partition("\n")
        lines = [f"{reason.strip().removeprefix(f'{tool}: ') or 'it gave no reason'} ({tool}, on {file})", rest]
    else:
        first, *others = reports
        lines = [f"{first['message']} ({tool}, on {_place(first, file)})"]
        lines += [f"{_place(each, file)}: {each['kind']}: {each['message']}" for each in others]
    return "\n".join(lines).strip().replace(STANDARD_INPUT, file)[:_LONGEST_MESSAGE]


def _place(report: re.Match[str], file: str) -> str:
    place = report["place"]
    if place in ("<unknown>:0", f"{STANDARD_INPUT}:0:0"):
        return file
    return place if STANDARD_INPUT in place else f"{file}, at {place}"
