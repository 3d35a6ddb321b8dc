"""A test that stands alone, from a log: the input of one run of a pass, and a RUN line that runs the pass again."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mlirls.analysis import logs
from mlirls.catalog.store import is_upstream_dialect
from mlirls.dumps.history import Unit
from mlirls.dumps.log import Dump
from mlirls.dumps.passes import Passes, Run
from mlirls.reproducers import Refusal
from mlirls.reproducers.definitions import (
    alias_defined_by,
    aliases_in,
    lacks_data,
    resources_for,
)
from mlirls.reproducers.flags import UNREGISTERED, heading
from mlirls.reproducers.outline import Op, Outline, ancestors, rows_of
from mlirls.reproducers.pipelines import entries, nested, options_at
from mlirls.reproducers.slicing import sliced
from mlirls.reproducers.surroundings import ADVICE, Input, Surroundings, header_op, pass_name
from mlirls.syntax.tokens import STRING

_pipeline_starts = re.compile(r"(?:Pass Manager with \d++ passes:|-pass-pipeline[= ]['\"]?)\s*+").finditer
_has_bare_quotes = re.compile(rf'(?:[^"]*+{STRING})+?\w').match
_dialects = re.compile(rf"{STRING}|[#!](\w++)[.<]").findall


class Extractor:
    def __init__(self, log: str, program: str = "", arguments: Sequence[str] = ()) -> None:
        self._log, self._passes = log, Passes(log)
        self._dumps = self._passes.dumps
        self._shown = Surroundings(log, self._dumps)
        is_iree = any(dump.header.argument.startswith("iree-") for dump in self._dumps)
        self._program, self._arguments = program or ("iree-opt" if is_iree else "mlir-opt"), arguments
        if not self._dumps:
            raise Refusal("no pass dumps; --mlir-print-ir-after-all prints them to standard error")

    def of_number(self, number: int) -> str:
        """As the list of passes counts them."""
        run = next((each for at, each in enumerate(self._passes, 1) if at == number), None)
        if run is None:
            raise Refusal(f"there is no pass number {number}")
        return self._of_run(run)

    def of_the_failure(self) -> str | None:
        """The first pass that failed, or the one that a log with dumps before and after ends in."""
        failed, last = [dump for dump in self._dumps if dump.header.has_failed], self._dumps[-1]
        return self._of_run(self._passes.run_of([*failed, last][0])) if failed or last.header.is_before else None

    def at(self, offset: int) -> str:
        """Of the pass that comes after the dump at this place; or of the dump's own, if that failed."""
        dump = next((each for each in reversed(self._dumps) if each.start <= offset), self._dumps[0])
        if dump.header.is_before or dump.header.has_failed:
            return self._of_run(self._passes.run_of(dump))
        unit = self._shown.seen(dump).unit
        if run := self._next_run(dump, unit, _symbols_around(dump, offset)):
            return self._of_run(run)
        notes = [f"The IR after {pass_name(dump)}. The log does not say which pass came next."]
        return self._file(self._shown.around(dump, unit.pieces(dump.index), notes), [], dump, notes)

    def _next_run(self, dump: Dump, unit: Unit, focus: set[str]) -> Run | None:
        """On the op, on one around it, or on a part of it; of the parts, on the one that the cursor is in."""
        first, state = None, unit.pieces(dump.index)
        for later in self._dumps[dump.index + 1 :]:
            if (seen := self._shown.sighting(later.index)) is None or _is_adaptor(later):
                continue
            is_around = seen.unit in unit.lineage or unit.lineage[0] in seen.adopted
            if not is_around and unit not in seen.unit.lineage:
                continue
            symbol = header_op(later)[1] or (None if is_around else seen.unit.identity.symbol)
            if symbol and focus and symbol not in focus:
                continue
            if later.header.is_before:
                return first or self._passes.run_of(later)
            if is_around and self._before(run := self._passes.run_of(later)) is None:
                # A pass that runs others is dumped after them, so it may have begun before these, or before ours.
                if first:
                    return run if run.before == state else first
                if seen.is_first or header_op(later)[0] or state[0] in (run.before or ()):
                    return run
            if not is_around and first is None:
                first = self._passes.run_of(later)
        return first

    def _before(self, run: Run) -> Dump | None:
        """The dump that was printed just before this run."""
        if run.dump.header.is_before:
            return run.dump
        earlier = (each for each in reversed(self._dumps[: run.dump.index]) if each.header.is_before)
        return next((each for each in earlier if run.before and each.source is run.before[0].source), None)

    def _of_run(self, run: Run) -> str:
        before, name = self._before(run), pass_name(run.dump)
        seen, notes = self._shown.seen(dump := before or run.dump), []
        if before is None and seen.rivals:
            notes.append("Several ops have this name, so the input was chosen by similarity.")
        if run.before and (before or not seen.is_first):
            given = self._shown.around(dump, run.before, notes, run.after)
        elif rebuilt := self._shown.module_before(seen, dump):
            given = rebuilt
            notes.append("The module is put together from the dumps of its functions, and lacks all else that it had.")
        else:
            raise Refusal(f"the log does not show the whole input of {name}; {ADVICE}")
        on = f" on @{symbol}" if (symbol := given.subject.symbol) else ""
        notes.insert(0, f"The input of {name}{on}, from line {self._shown.line(dump)} of the log.")
        if not run.dump.header.argument or _is_adaptor(run.dump):
            return self._file(given, [], dump, [*notes, "That pass has no name on the command line."])
        anchors = _anchors(given.subject)
        pipeline = nested(anchors, run.dump.header.argument + self._options(run.dump, anchors, notes))
        return self._file(given, [f"--pass-pipeline={pipeline}"], dump, notes)

    def _options(self, dump: Dump, anchors: Sequence[str], notes: list[str]) -> str:
        """Trunk prints them in the header. With an older MLIR, the log may have the pipeline."""
        title, argument = dump.header.title, dump.header.argument
        if (at := title.find(f": {argument}")) >= 0 and f"({argument})" not in title:
            return " ".join(options_at(title, at + 2 + len(argument)).split())
        prose = logs.undecorated(self._log[: self._dumps[0].start] + self._dumps[-1].written)
        listed = [each for start in _pipeline_starts(prose) for each in entries(prose[start.end() :])]
        same = (each for each in listed if each.name == argument and each.anchors[-1:] in ((anchors[-1],), ("any",)))
        options = sorted({" ".join(each.options.split()) for each in same})
        if len(options) == 1:
            return options[0]
        if options:
            notes.append(f"The pipeline has this pass with several sets of options: {' '.join(filter(None, options))}")
        else:
            notes.append("The log does not say which options the pass had.")
        return ""

    def _file(self, given: Input, flags: list[str], dump: Dump, notes: list[str]) -> str:
        outline = sliced(*given)
        text = outline.indented()
        if logs.is_for_reading_only(text):
            raise Refusal("MLIR cannot read what it prints with --mlir-pretty-debuginfo or --mlir-print-skip-regions")
        if broken := next((row for row in outline.rows if '"' in row and _has_bare_quotes(row)), None):
            advice = "--mlir-print-op-generic avoids that"
            raise Refusal(f"the compiler did not escape the quotes in '{broken[:40]}...', and cannot read it; {advice}")
        if missing := aliases_in(outline.rows).difference(map(alias_defined_by, outline.rows)):
            raise Refusal(f"the dump is cut off before it defines {min(missing)}")
        resources = self._shown.resources(dump) if "resource" in text else {}
        if lacks_data(text, resources):
            notes = [*notes, "The log lacks the data of some constants."]
        flags = [*[UNREGISTERED] * _may_need_unknown_dialects(outline, self._program), *self._arguments, *flags]
        return heading(self._program, flags, notes) + text + resources_for(text, resources)


def _is_adaptor(dump: Dump) -> bool:
    """It only runs the passes that are nested in it, but IREE's is dumped like a pass."""
    return dump.header.argument.endswith("pipeline-adaptor")


def _symbols_around(dump: Dump, offset: int) -> set[str]:
    end = dump.written.find("\n", max(0, offset - dump.start)) % (len(dump.written) + 1)
    ops = Outline(rows_of(logs.undecorated(dump.written[:end]))).ops
    around = [op.symbol for op in (ops[-1], *ancestors(ops[-1])) if op.regions and op.parent] if ops else []
    return set(filter(None, around)) or set(filter(None, header_op(dump)[1:]))


def _anchors(subject: Op) -> list[str]:
    """An op without a dialect's name is of the dialect around it."""
    names: list[str] = []
    for op in reversed([subject, *ancestors(subject)]):
        names.append(op.name if "." in op.name or not names else f"{names[-1].partition('.')[0]}.{op.name}")
    return names


def _may_need_unknown_dialects(outline: Outline, program: str) -> bool:
    """A tool prints in generic form what it does not know."""
    if any(op.is_generic and not is_upstream_dialect(op.name.partition(".")[0]) for op in outline.ops):
        return True
    named = set(_dialects("\n".join(outline.rows))) - {""}
    return program.startswith("mlir-opt") and not all(map(is_upstream_dialect, named))
