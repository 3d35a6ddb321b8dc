"""Works off all that a document has not checked yet, with the help of the other cores where that pays."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import NamedTuple

from mlirls.analysis.backlog import Symbols
from mlirls.analysis.clearances import key_of
from mlirls.analysis.diagnostics import Diagnostic
from mlirls.analysis.sectioned_text import SectionedText
from mlirls.analysis.sections import Section
from mlirls.ir.tree import Node
from mlirls.support.forks import Forks
from mlirls.support.tasks import checkpoint
from mlirls.syntax.postponing import Misjudged

CHARACTERS_FOR_A_HELPER = 150_000
_MOST_HELPERS = 7
_FEWEST_JOBS = 16
_BODIES_BETWEEN_CHECKPOINTS = 4000
_SECONDS_BETWEEN_REPORTS = 0.2


class _Job(NamedTuple):
    """A body of a section that has its tree, or else all of it."""

    section: Section
    body: Node | None = None
    key: object = None


class Settling:
    """It may be given up at any checkpoint, and must be before the document is edited. What was found stays."""

    def __init__(
        self, document: SectionedText, cores: int = 1, alone: float = 0, report: Callable[[], None] | None = None
    ) -> None:
        """For the first `alone` seconds it takes no help."""
        self._document = document
        self._helpers = min(cores - 1, _MOST_HELPERS) if document.is_large else 0
        self._forks: Forks[_Job, Symbols | list[Diagnostic]] | None = None
        self._help_is_due = time.monotonic() + alone
        self._report = report
        self._report_is_due = 0.0

    def run(self) -> None:
        document = self._document
        try:
            while document.unsettled:
                self._work_off(next(iter(document.unsettled)), self._between_jobs)
                document.release_spare_trees()
        finally:
            if self._forks:
                self._forks.end()

    def _work_off(self, section: Section, between_jobs: Callable[[], None]) -> None:
        document = self._document
        chunk = document.read(section)
        backlog = chunk.backlog
        between_jobs()
        while backlog and section in document.unsettled:
            backlog.check(list(backlog.ops))
            for body in list(backlog.bodies):
                if body in backlog.bodies:
                    document.clearances.check(chunk, body)
                    between_jobs()
        document.unsettled.pop(section, None)

    def _between_jobs(self) -> None:
        now = time.monotonic()
        if self._report and now > self._report_is_due:
            self._report_is_due = now + _SECONDS_BETWEEN_REPORTS
            self._report()
        if self._helpers and now >= self._help_is_due:
            self._call_for_help()
        checkpoint()
        for (section, body, key), result in self._forks.results() if self._forks else ():
            if isinstance(result, list):
                self._document.take_verdict(section, result)
            elif body and section.chunk and body in section.chunk.backlog.bodies:
                section.chunk.backlog.clear(body, result)
                self._document.clearances.note(key, section.chunk, body, result)

    def _call_for_help(self) -> None:
        document, most, self._helpers = self._document, self._helpers, 0
        total = sum(section.length for section in document.unsettled)
        if total < CHARACTERS_FOR_A_HELPER:
            return
        distinct: dict[object, _Job] = {}
        for section in list(document.unsettled):
            if section.chunk or section.length * _FEWEST_JOBS > total:
                chunk = document.read(section)
                for count, body in enumerate(list(chunk.backlog.bodies), 1):
                    if not count % _BODIES_BETWEEN_CHECKPOINTS:
                        checkpoint()
                    distinct.setdefault(key := key_of(chunk, body), _Job(section, body, key))
            else:
                distinct[section] = _Job(section)
        jobs = list(distinct.values())
        sizes = [(body or section).length for section, body, _ in jobs]
        if count := min(most, (sum(sizes) - max(sizes, default=0)) // CHARACTERS_FOR_A_HELPER):
            self._forks = Forks(jobs, self._do, count)

    def _do(self, job: _Job) -> Symbols | list[Diagnostic] | None:
        """In a helper. What it has no result for is left to the parent."""
        document, (section, body, _) = self._document, job
        document.readers = 0  # they are in the parent
        failures = document.engine.registry.failures.total()
        try:
            if body:
                return document.clearances.check(document.read(section), body)
            self._work_off(section, checkpoint)
            verdict = document.release(section)
        except Misjudged:
            return None
        return verdict if document.engine.registry.failures.total() == failures else None
