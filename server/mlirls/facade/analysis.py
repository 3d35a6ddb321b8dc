"""One text under one project's set-up: its edits, its analysis, and its diagnostics as they are shown."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mlirls.analysis import ignoring, sectioned_text, statistics
from mlirls.analysis.diagnostics import Diagnostic, applied
from mlirls.analysis.document import Document
from mlirls.analysis.settling import Settling
from mlirls.analysis.splitting import HEAD
from mlirls.facade.review import MOST_DIAGNOSTICS, review
from mlirls.ir.problems import Code, Severity, Span
from mlirls.opt import opinion
from mlirls.project.kinds import is_firrtl
from mlirls.project.lit_config import filecheck_switches
from mlirls.project.projects import Setup
from mlirls.support.scanning import has_mark
from mlirls.syntax.postponing import Misjudged
from mlirls.text.buffer import Change, Encoding, TextBuffer

if TYPE_CHECKING:
    from mlirls.lit.model import LitTest
    from mlirls.lit.review import LitReview

LARGEST_TEXT = 400_000_000
TOO_LARGE = "it is larger than 400 MB"

_EXPECTATION = "expected-"
_ROUNDS_FOR_AN_OP = 16
_MARKS_OF_A_TEST = ("RUN:", _EXPECTATION, "// CHECK")
_NO_CHANGE = Change(0, 0, 0)
_FAR = 5000
_MOST_TEXT_KEPT = 50_000_000
_log = logging.getLogger(__name__)


class Analysis:
    """Edits only mark it as stale. `update` does the work, and the other methods want it done.

    A server does that in two steps: `catch_up`, after which it may ask, and `settle`, which finds all diagnostics. Both
    that and a question may then raise `Misjudged`, which leaves it stale.
    """

    def __init__(self, text: str, setup: Setup, path: Path | None = None, encoding: Encoding = Encoding.UTF32) -> None:
        self.path = path
        self.buffer = TextBuffer(text, encoding)
        self.setup = setup
        self.is_stale = True
        self.is_fresh = True
        """Nothing of it has been analysed yet."""
        self.failure = ""
        """Why it is not checked: the engine raised on this text, or it is too large."""
        self._document = Document(setup.engine)
        self._verdicts: opinion.Verdicts = {}
        self._change: Change | None = None
        self._earlier: list[tuple[str, Change]] = []
        """Edits far from the newest, each with the text after it. Made in turn, they spare what lies between."""
        self._lit: LitReview | None = None
        self._has_ignores = self._expects = False
        self._has_followed_edits = False
        self._is_excluded_by_settings = setup.settings.excludes(path)
        self._shown: list[Diagnostic] | None = None

    @property
    def is_large(self) -> bool:
        """If not, it is checked sooner than a person would notice."""
        return len(self.buffer) >= sectioned_text.LARGE

    @property
    def is_settled(self) -> bool:
        return not self.is_stale and not self._document.unsettled

    @property
    def share_done(self) -> float:
        return 0 if self.is_stale else self._document.share_done

    @property
    def is_firrtl(self) -> bool:
        return self.path is not None and is_firrtl(self.path, self.buffer.text)

    @property
    def is_excluded(self) -> bool:
        return self._is_excluded_by_settings or self.is_firrtl

    @property
    def lit_test(self) -> LitTest | None:
        return self._lit.test if self._lit else None

    @property
    def work(self) -> int:
        """How many characters the next update has to read at least."""
        return len(self.buffer) if self.is_fresh or not self._change else self._change.new_end - self._change.start

    # Changing it. None of these may be called during an update.

    def replace(self, span: Span, text: str) -> None:
        pending = self._change if self.is_stale else None
        is_far = pending and max(pending.start - span.end, span.start - pending.new_end) > _FAR
        if pending and is_far and not self.is_fresh and len(self._earlier) * len(self.buffer) < _MOST_TEXT_KEPT:
            self._earlier.append((self.buffer.text, pending))
            self._change = self.buffer.replace(*span, text)
            return
        change = self.buffer.replace(*span, text)
        self._change = (pending and pending.then(change)) if self.is_stale else change
        self.is_stale = True

    def set_text(self, text: str) -> None:
        self.buffer, self._change, self.is_stale = TextBuffer(text, self.buffer.encoding), None, True
        self._earlier = []

    def configure(self, setup: Setup) -> bool:
        """Whether that changes anything."""
        old, self.setup = self.setup, setup
        if setup.engine is not old.engine:
            self.start_over()
        if setup.settings != old.settings:
            self._verdicts, self._shown = {}, None
            self._is_excluded_by_settings = setup.settings.excludes(self.path)
            self._mark_stale()
        return (setup.engine, setup.settings) != (old.engine, old.settings)

    def start_over(self) -> None:
        self.close()
        self._document = Document(self.setup.engine)
        self.is_stale, self.is_fresh, self._change, self._earlier = True, True, None, []

    def close(self) -> None:
        """Frees the tree at once."""
        self._document.close()

    def update(self, cores: int = 1, report: Callable[[float], None] | None = None) -> None:
        """Long work tells `report` the share that is done."""
        while not self.is_settled:
            self.catch_up()
            with suppress(Misjudged):
                self.settle(cores, report=report and (lambda: report(self.share_done)))

    def catch_up(self) -> None:
        """It cannot be given up half way, but for `start_over`, and nothing else may be at work on it."""
        while self.is_stale:
            self.failure, self._shown = "", None
            if len(self.buffer) > LARGEST_TEXT:
                self.start_over()
                self._fail(TOO_LARGE)
                return
            try:
                self._follow_the_edits()
            except Exception as error:
                self._recover(error)

    def _follow_the_edits(self) -> None:
        self._document.drop_misjudged_trees()
        steps, self._earlier = [*self._earlier, (self.buffer.text, None if self.is_fresh else self._change)], []
        self._has_followed_edits = not self.is_fresh and (self._has_followed_edits or self._change != _NO_CHANGE)
        for text, change in steps:
            edited = (change.start, change.new_end) if change else (0, len(text))
            self._has_ignores = (self._has_ignores and bool(change)) or has_mark(ignoring.MARK, text, *edited)
            self._update_lit(text, change)
            if self._lit:
                self._expects = (self._expects and bool(change)) or has_mark(_EXPECTATION, text, *edited)
            self._document.follow(text, change)
        # Which errors are expected or ignored is known only once all are placed.
        most = None if self._expects or self._has_ignores else MOST_DIAGNOSTICS + 1
        self._document.want(most, self.setup.settings.severity)
        self.is_stale, self.is_fresh, self._change = False, False, None

    def settle(self, cores: int = 1, alone: float = 0, report: Callable[[], None] | None = None) -> None:
        """It may be given up at any checkpoint. For the first `alone` seconds it starts no helpers."""
        try:
            Settling(self._document, cores, alone, report).run()
        except Misjudged:
            self._mark_stale()
            raise
        except Exception as error:
            self._recover(error)

    @contextmanager
    def asked(self) -> Iterator[None]:
        """Around a question that other work may interleave with."""
        document = self._document
        document.readers += 1
        try:
            yield
        except Misjudged:
            self._mark_stale()
            raise
        finally:
            document.readers -= 1

    def tidy(self) -> None:
        """Frees the trees that questions have left over."""
        self._document.release_spare_trees()

    def look_at(self, within: Span) -> None:
        """Has that part checked before the rest."""
        self._document.look_at(within)

    def _mark_stale(self) -> None:
        """With no edit."""
        if not self.is_stale:
            self.is_stale, self._change = True, _NO_CHANGE

    def _recover(self, error: Exception) -> None:
        """A fault in following an edit need not be one in reading the text afresh."""
        _log.error("could not analyse %s", self.path or "the text", exc_info=error)
        self.start_over()
        if not self._has_followed_edits:
            self._fail(type(error).__name__)

    def _fail(self, why: str) -> None:
        self.failure, self.is_stale, self._shown = why, False, None

    def _update_lit(self, text: str, change: Change | None) -> None:
        edited = (change.start, change.new_end) if change else (0, min(len(text), HEAD))
        if self._lit and change:
            self._lit.test.update(text, change)
        elif any(has_mark(mark, text, *edited) for mark in _MARKS_OF_A_TEST):
            from mlirls.lit.model import LitTest  # slow to import, and a dump or a model needs none of it
            from mlirls.lit.review import LitReview

            self._lit = LitReview(LitTest(text, filecheck_switches(self.path)), self.setup.engine.target)
        else:
            self._lit = None

    # The user's own *-opt

    def questions(self) -> list[str]:
        """The texts that it has not yet been asked about."""
        texts = opinion.questions(self._document.passages())
        self._verdicts = {text: self._verdicts[text] for text in texts if text in self._verdicts}
        return [text for text in texts if text not in self._verdicts]

    def take_verdicts(self, verdicts: opinion.Verdicts) -> None:
        self._verdicts, self._shown = {**self._verdicts, **verdicts}, None

    # Asking it

    def diagnostics(self) -> list[Diagnostic]:
        """Until it is settled, those found so far."""
        if self.is_excluded:
            return []
        if self._shown is not None and self.is_settled:
            return self._shown
        is_whole = self.is_settled
        try:
            found = [self._unchecked(self.failure)] if self.failure else self._reviewed(self._lit)
        except Exception as error:
            _log.error("could not list the problems of %s", self.path or "the text", exc_info=error)
            return [self._unchecked(type(error).__name__)]
        self._shown = found if is_whole else None
        return found

    def first_diagnostics(self) -> list[Diagnostic]:
        """Those above all that is unchecked, and where the user looks. A body that is misjudged may undo the others."""
        places = [Span(0, self._document.checked_until), *self._document.looks]
        return [each for each in self.diagnostics() if any(start <= each.span.start < end for start, end in places)]

    def statistics(self) -> dict[str, Counter[str]]:
        return statistics.collect(self._document)

    @property
    def hook_failures(self) -> Counter[str]:
        """So far, in all texts that share its engine."""
        return self.setup.engine.registry.failures.copy()

    def formatted(self) -> str:
        from mlirls.ide.formatting import formatted  # slow to import, and a check does not need it

        return self.buffer.text if self.failure else formatted(self._document)

    def rewrite_for_its_version(self) -> int:
        """Makes every fix for the version of MLIR in use, and says how many."""
        total = 0
        for _ in range(_ROUNDS_FOR_AN_OP * (1 + self.buffer.line_count // MOST_DIAGNOSTICS)):
            if self.failure or not (count := self._rewrite_each_op_once()):
                break
            total += count
            self.update()
        return total

    def _rewrite_each_op_once(self) -> int:
        from mlirls.ide.fixes.versions import version_fix

        shown, fixes = set(self.diagnostics()), {}
        # An error that a lit test expects is shown in other words, and is there on purpose.
        for each in self._reviewed(lit=None):
            if each.op_start not in fixes and (each in shown or each.code is Code.VERSION):
                if fix := version_fix(self._document, each):
                    fixes[each.op_start] = fix
        if fixes:
            self.set_text(applied(self.buffer.text, sorted(edit for fix in fixes.values() for edit in fix.edits)))
        return len(fixes)

    def _reviewed(self, lit: LitReview | None) -> list[Diagnostic]:
        return review(
            self._document,
            self.buffer,
            self.setup.settings,
            lit=lit,
            has_ignores=self._has_ignores,
            verdicts=self._verdicts,
            is_partial=not self.is_settled,
        )

    def _unchecked(self, why: str) -> Diagnostic:
        reason = why if why == TOO_LARGE else f"of an internal error ({why}); the log has the details"
        message = f"this file was not checked, because {reason}"
        return Diagnostic(Span(0, min(self.buffer.line_end(0), 200)), Code.LIMIT, message, Severity.WARNING)
