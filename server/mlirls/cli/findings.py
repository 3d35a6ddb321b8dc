"""Checks one file, and gives what was found in a form that can leave the process."""

from __future__ import annotations

import gc
import logging
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from mlirls.cli import inputs
from mlirls.facade import LARGEST_TEXT, TOO_LARGE, Analysis, Severity, Span
from mlirls.opt import opinion
from mlirls.opt.tool import Tool, ToolError
from mlirls.project.mlir_version import InUse
from mlirls.project.projects import Project
from mlirls.support.files import BYTE_ORDER_MARK, FileError
from mlirls.text.buffer import TextBuffer

_EXCERPT_WIDTH = 160
_log = logging.getLogger(__name__)


class Place(NamedTuple):
    """Lines and columns count from 1, columns in code points; the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    excerpt: tuple[str, str, str]
    """The first line: before, in and after the place, and cut short if it is long."""


class Finding(NamedTuple):
    place: Place
    severity: Severity
    code: str
    rule: str
    """The code again, unless a dialect's rule found it."""
    message: str
    notes: tuple[tuple[Place, str], ...]

    def level(self, lowest: str) -> str:
        """For a format that has errors, warnings and one level below them."""
        return self.severity.name.lower() if self.severity <= Severity.WARNING else lowest


@dataclass
class FileReport:
    name: str
    version: InUse
    findings: list[Finding] = field(default_factory=list)
    trouble: str = ""
    """Why the file was not checked, or not by the user's tool."""
    is_checked: bool = False
    statistics: dict[str, Counter[str]] = field(default_factory=dict)
    hook_failures: Counter[str] = field(default_factory=Counter)

    def above_hints(self) -> list[Finding]:
        """A hint, such as an error that a lit test expects, asks for nothing."""
        return [each for each in self.findings if each.severity is not Severity.HINT]


class Job(NamedTuple):
    """What the command line asks for each file."""

    tool: Tool | None
    with_statistics: bool
    tblgen: str
    stated_version: InUse | None
    version_of_tool: InUse | None
    cores: int = 1
    """For one file."""


def version_for(name: str, project: Project, job: Job) -> InUse:
    return job.stated_version or project.version_in(inputs.folder_of(name)) or job.version_of_tool or InUse()


def check_file(name: str, project: Project, job: Job, progress: Callable[[float], None] | None = None) -> FileReport:
    report = FileReport(inputs.shown_name(name), version_for(name, project, job))
    if os.path.isfile(name) and os.path.getsize(name) > LARGEST_TEXT:
        report.trouble = _why_not_checked(TOO_LARGE)
        return report
    gc.disable()  # a tree only grows while it is built, and each collection would walk all of it
    try:
        _check(report, inputs.read(name).removeprefix(BYTE_ORDER_MARK), project, job, progress)
    except FileError as error:
        report.trouble = str(error)
    except Exception as error:
        _log.error("could not check %r", name, exc_info=error)
        report.trouble = _why_not_checked(type(error).__name__)
    finally:
        gc.enable()
    return report


def _check(
    report: FileReport,
    text: str,
    project: Project,
    job: Job,
    progress: Callable[[float], None] | None,
) -> None:
    analysis = Analysis(text, project.setup(version=report.version))
    earlier_failures = analysis.hook_failures
    # Statistics need every op read here.
    analysis.update(1 if job.with_statistics else job.cores, progress)
    if analysis.failure:
        report.trouble = _why_not_checked(analysis.failure)
        return
    if job.tool:
        try:
            analysis.take_verdicts(opinion.ask(job.tool, analysis.questions()))
        except ToolError as error:
            report.trouble = str(error)
    buffer = analysis.buffer
    for each in analysis.diagnostics():
        notes = tuple((_place(buffer, note.span), note.message) for note in each.related)
        code, rule = str(each.code), each.rule or str(each.code)
        report.findings.append(Finding(_place(buffer, each.span), each.severity, code, rule, each.message, notes))
    if job.with_statistics:
        report.statistics = analysis.statistics()
    report.hook_failures = analysis.hook_failures - earlier_failures
    report.is_checked = True
    analysis.close()


def _why_not_checked(failure: str) -> str:
    if failure == TOO_LARGE:
        return f"not checked: {TOO_LARGE}"
    if failure == MemoryError.__name__:
        return "not checked: out of memory"
    return f"not checked, because of an internal error ({failure}); --stats has the details"


def _place(buffer: TextBuffer, span: Span) -> Place:
    (line, column), (end_line, end_column) = buffer.position(span.start), buffer.position(span.end)
    first, last = buffer.line_start(line), buffer.line_end(line)
    start = min(span.start, last)
    left = first if last - first <= _EXCERPT_WIDTH else max(first, start - _EXCERPT_WIDTH // 2)
    right = min(last, left + _EXCERPT_WIDTH)
    end = min(span.end, right)
    before = ("..." if left > first else "") + buffer.text[left:start]
    after = buffer.text[end:right] + ("..." if right < last else "")
    return Place(line + 1, column + 1, end_line + 1, end_column + 1, (before, buffer.text[start:end], after))
