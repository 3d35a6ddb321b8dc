"""Starts the jobs that check documents, and tells the editor what they find: at the end, or as they go."""

from __future__ import annotations

import math
import time
from functools import partial

from mlirls.facade import Diagnostic
from mlirls.lsp.documents import OpenDocument
from mlirls.lsp.jobs import Job, Jobs
from mlirls.lsp.progress import Progress
from mlirls.lsp.workspace import Workspace
from mlirls.support.forks import cores
from mlirls.support.tasks import give_way

_LINES_FOR_PARTIAL_LISTS = 5000
_SECONDS_UNTIL_A_REPORT = 0.4
_SECONDS_BETWEEN_REPORTS = 1.0
_SECONDS_UNTIL_HELP_AFTER_AN_EDIT = 0.3
_MOST_TIME_FOR_REPORTS = 0.1
_MOST_FIRST_CHECKS_AT_ONCE = 2
_MOST_CHECKS_AT_ONCE = 12


class _Check:
    """The way of one document from a change to its whole list of diagnostics."""

    def __init__(self, *, follows_an_edit: bool) -> None:
        self.follows_an_edit = follows_an_edit
        self.job: Job | None = None
        self.report: Job | None = None
        self.report_is_due = time.monotonic() + _SECONDS_UNTIL_A_REPORT
        self.report_may_come = 0.0
        self.shown: list[Diagnostic] | None = None if follows_an_edit else []
        self.progress: Progress | None = None


class Checking:
    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        self._workspace = workspace
        self._jobs = jobs
        self._checks: dict[OpenDocument, _Check] = {}

    def prepare(self, document: OpenDocument) -> bool:
        """Whether a document can be asked. If not, it will be. A small one is first checked whole."""
        if document.is_settled or (document.is_large and not document.is_stale):
            return True
        self._start(document)
        return False

    def note_change(self, document: OpenDocument, *, is_edit: bool) -> None:
        """Its jobs have ended."""
        self._end(document)
        if is_edit:
            self._checks[document] = _Check(follows_an_edit=True)

    def note_answer(self, document: OpenDocument) -> None:
        """The request has had what it touched checked, and the user is looking there."""
        if check := self._checks.get(document):
            check.report_is_due = min(check.report_is_due, check.report_may_come)
        if document.is_settled:
            document.tidy()

    def start_what_is_due(self) -> None:
        running = {each: check for each, check in self._checks.items() if _is_running(check.job)}
        for document, check in running.items():
            if time.monotonic() > check.report_is_due and not document.is_stale and not _is_running(check.report):
                check.report = Job(partial(self._report, document, check), [document])
                self._jobs.start(check.report)
        first_checks = sum(each.is_large and not check.follows_an_edit for each, check in running.items())
        due = [
            each
            for each in self._workspace.documents.values()
            if not (each.is_published or each in running)
            and (first_checks < _MOST_FIRST_CHECKS_AT_ONCE or not self._awaits_a_long_check(each))
        ]
        if due and len(running) < _MOST_CHECKS_AT_ONCE:
            self._start(min(due, key=lambda each: each.work), is_needed=False)

    def _awaits_a_long_check(self, document: OpenDocument) -> bool:
        check = self._checks.get(document)
        return document.is_large and not document.is_settled and not (check and check.follows_an_edit)

    def _start(self, document: OpenDocument, is_needed: bool = True) -> None:
        check = self._checks.setdefault(document, _Check(follows_an_edit=False))
        if not _is_running(check.job):
            is_wanted = is_needed or not document.is_excluded
            check.job = Job(partial(self._check if is_wanted else self._publish, document, check), [document])
            check.job.is_catching_up = is_wanted and document.is_stale
            self._jobs.start(check.job)

    def _check(self, document: OpenDocument, check: _Check) -> None:
        assert check.job
        if document.is_stale:
            document.catch_up()
            check.job.is_catching_up = False
            if self._awaits_a_long_check(document):
                return  # it has to take its place in the line
        document.settle(cores(), _SECONDS_UNTIL_HELP_AFTER_AN_EDIT if check.follows_an_edit else 0)
        if document.is_settled:
            self._publish(document, check)

    def _publish(self, document: OpenDocument, check: _Check) -> None:
        if self._jobs.has_news():
            give_way()  # to an edit, which ends this job
        while _is_running(check.report):  # its list must not come last
            give_way()
        check.report_is_due = check.report_may_come = math.inf
        with document.asked():
            self._workspace.publish(document)
        self._end(document)

    def _report(self, document: OpenDocument, check: _Check) -> None:
        """How far the check is, and the errors so far in a long document."""
        start, percentage = time.monotonic(), int(100 * document.share_done)
        if check.progress is None:
            name = document.path.name if document.path else document.uri
            check.progress = Progress(self._workspace.server, f"Checking {name}", percentage)
        check.progress.report(percentage)
        if document.buffer.line_count > _LINES_FOR_PARTIAL_LISTS:
            with document.asked():
                found = document.diagnostics() if check.follows_an_edit else document.first_diagnostics()
            if found != check.shown:
                check.shown = found
                self._workspace.show(document, found)
        check.report_may_come = start + (time.monotonic() - start) / _MOST_TIME_FOR_REPORTS
        check.report_is_due = max(check.report_may_come, time.monotonic() + _SECONDS_BETWEEN_REPORTS)

    def _end(self, document: OpenDocument) -> None:
        if (check := self._checks.pop(document, None)) and check.progress:
            check.progress.end()


def _is_running(job: Job | None) -> bool:
    return job is not None and not job.is_done
