"""Comparing programs, and the passes of a log."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from mlirls.analysis import logs
from mlirls.dumps.comparison import compare
from mlirls.dumps.folders import in_order
from mlirls.dumps.folders import root_of as root_of
from mlirls.dumps.folding import is_whole_op
from mlirls.dumps.following import Tracer
from mlirls.dumps.log import Dump
from mlirls.dumps.passes import Passes
from mlirls.dumps.program import Piece, Source, op_names, read_program
from mlirls.dumps.story import story
from mlirls.facade import Analysis, Severity
from mlirls.project import walking
from mlirls.project.projects import Setup
from mlirls.support.memo import Memo

_NO_DUMP = "This part of the file is no pass dump.\n"
_MOST_COUNTS_KEPT = 50_000
_LONGEST_EXCERPT = 200


class Sides(NamedTuple):
    before: str
    after: str
    notes: list[str]


class Place(NamedTuple):
    file: str
    line: int
    """From 1."""


class Pass(NamedTuple):
    number: int
    """From 1."""
    name: str
    argument: str
    op: str
    place: Place
    """Of its dump's header."""
    has_failed: bool

    def as_json(self) -> dict[str, object]:
        named = {"number": self.number, "name": self.name, "argument": self.argument}
        return {**named, "op": self.op, "failed": self.has_failed}


class Counts(NamedTuple):
    has_changed: bool | None
    """None if the log does not tell."""
    added: dict[str, int]
    removed: dict[str, int]
    dialects: dict[str, int]
    """How many ops of each the dump has."""
    notes: list[str]

    def as_json(self) -> dict[str, object]:
        counts = {"added": self.added, "removed": self.removed, "dialects": self.dialects}
        return {"changed": self.has_changed, **counts, "notes": self.notes}


class Invalid(NamedTuple):
    """An error in a pass's dump."""

    number: int
    place: Place
    message: str


class Step(NamedTuple):
    """On an op's way."""

    kind: str
    title: str
    number: int
    """Of the pass."""
    place: Place
    """Of the op, or of the pass's dump once the op is gone."""
    text: str
    is_guess: bool

    def as_json(self) -> dict[str, object]:
        return {"kind": self.kind, "title": self.title, "pass": self.number, "text": self.text, "guess": self.is_guess}


def difference(old: str, new: str, titles: tuple[str, str], *, with_locations: bool = False) -> str:
    """A unified diff of two files, empty if they hold the same program."""
    sources = Source.of_file(old), Source.of_file(new)
    return compare(*(read_program([Piece(each, 0, len(each.text))], with_locations) for each in sources)).unified(
        *titles
    )


def dump_files(folder: Path, on_error: Callable[[OSError], None] | None = None) -> list[Path]:
    """Those that `--mlir-print-ir-tree-dir` wrote, in the order of their dumps."""
    files = (each / name for each, names in walking.folders(folder, lambda _: False, on_error) for name in names)
    return [file for file in in_order(files) if file.is_file()]


class PassLog:
    """A log, or the files of a folder of dumps by their names. It is read once; then several threads may ask it."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self._starts = dict(zip(texts, accumulate((len(text) + 1 for text in texts.values()), initial=0), strict=False))
        self._log = "\n".join(texts.values())
        self._passes = passes = Passes(self._log)
        self._places = list(self._places_of_dumps())
        self._numbers = {
            each: number for number, dump in enumerate(passes.listed, 1) for each in (dump, passes.partner_of(dump))
        }
        self._counted = Memo[int, Counter[str]](_MOST_COUNTS_KEPT)
        self._counts: dict[int, Counts] = {}
        if passes.dumps:
            passes.history.sighting(len(passes.dumps) - 1)  # it is read to its end, so that no question changes it
        self.passes = [self._pass(dump) for dump in passes.listed]

    def _places_of_dumps(self) -> Iterator[Place]:
        dumps = self._passes.dumps
        firsts = [bisect_right(dumps, start - 1, key=_start) for start in self._starts.values()]
        for (file, position), (first, end) in zip(self._starts.items(), pairwise([*firsts, len(dumps)]), strict=False):
            line = 1
            for dump in dumps[first:end]:
                line, position = line + _line_breaks(self._log[position : dump.start]), dump.start
                yield Place(file, line)

    def _pass(self, dump: Dump) -> Pass:
        header, op, place = dump.header, self._passes.path_of(dump), self._places[dump.index]
        return Pass(self._numbers[dump], header.pass_name, header.argument, op, place, header.has_failed)

    def _dump_at(self, file: str, offset: int) -> Dump | None:
        """A timestamp before a header belongs to that header's dump."""
        end = self._log.find("\n", self._starts[file] + offset) % (len(self._log) + 1)
        at = bisect_right(self._passes.dumps, end, key=_start)
        return self._passes.dumps[at - 1] if at else None

    # What a pass changed

    def report(self, number: int, *, with_locations: bool = False) -> str:
        return self._passes.run_of(self._passes.listed[number - 1]).report(with_locations)

    def changes(self, file: str, offset: int) -> str:
        return self._passes.run_of(dump).report() if (dump := self._dump_at(file, offset)) else _NO_DUMP

    def sides(self, file: str, offset: int) -> Sides | str:
        """For an editor's own diff view. A sentence, if the two would not differ."""
        if (dump := self._dump_at(file, offset)) is None:
            return _NO_DUMP
        run = self._passes.run_of(dump)
        if (comparison := run.comparison()) is None or not comparison.gaps:
            return run.report()
        before, after = ("".join(f"{line}\n" for line in side) for side in comparison.sides())
        return Sides(before, after, run.notes)

    def counts(self, number: int) -> Counts:
        if number not in self._counts:
            run = self._passes.run_of(self._passes.listed[number - 1])
            new = self._ops(run.after or run.before or [])
            old = self._ops(run.before) if run.before and run.after else new
            dialects: Counter[str] = Counter()
            for name, count in new.items():
                dialects[name.partition(".")[0]] += count
            added, removed, by_dialect = (dict(each.most_common()) for each in (new - old, old - new, dialects))
            self._counts[number] = Counts(run.has_changed(old != new), added, removed, by_dialect, run.notes)
        return self._counts[number]

    def _ops(self, pieces: list[Piece]) -> Counter[str]:
        """Function by function, since a pass leaves most of them as they were."""
        total: Counter[str] = Counter()
        for part in [
            *([each] for each in pieces if is_whole_op(each)),
            [each for each in pieces if not is_whole_op(each)],
        ]:
            key = hash("".join(piece.text for piece in part))
            if (counted := self._counted.get(key)) is None:
                counted = self._counted.keep(key, Counter(op_names(read_program(part)).values()))
            total.update(counted)
        return total

    # The first dump that does not verify

    def first_with_one_of(self, file: str, errors: Iterable[int]) -> int | None:
        """The number of the first pass whose dump has one of these offsets."""
        for offset in sorted(errors):
            dump = self._dump_at(file, offset)
            if dump and self._passes.listed[self._numbers[dump] - 1] is dump:
                if self._starts[file] + offset - dump.start < len(_without_result(dump)):
                    return self._numbers[dump]
        return None

    def first_invalid(self, setup: Setup, progress: Callable[[int], None]) -> Invalid | None:
        """No text is checked twice."""
        checked = set[tuple[str, str]]()
        for number, dump in enumerate(self._passes.listed, 1):
            progress(number)
            if (text := (dump.source.text, dump.source.definitions)) not in checked and dump.source.is_whole:
                checked.add(text)
                analysis = Analysis(_without_result(dump), setup)
                analysis.update()
                error = next((each for each in analysis.diagnostics() if each.severity is Severity.ERROR), None)
                analysis.close()
                if error:
                    return Invalid(number, self._place_in(dump, dump.written[: error.span.start]), error.message)
        return None

    # An op's way

    def follow(self, file: str, offset: int, is_cancelled: Callable[[], bool] = bool) -> list[Step]:
        """Of the op that the line at this offset belongs to. Empty if there is none."""
        if (dump := self._dump_at(file, offset)) is None:
            return []
        tracer = Tracer(self._passes, is_cancelled)
        return self._steps(
            tracer, tracer.op_around(dump, self._log.count("\n", dump.start, self._starts[file] + offset))
        )

    def follow_first(self, name: str) -> list[Step]:
        """Of the first op of that name. Empty if there is none."""
        tracer = Tracer(self._passes)
        return self._steps(tracer, tracer.first(name))

    def _steps(self, tracer: Tracer, start: Piece | None) -> list[Step]:
        steps = []
        for kind, title, dump, op, is_guess in story(tracer, start, self._name_of) if start else ():
            place, text = self._places[dump.index], ""
            if op:
                home, line = tracer.dump_of(op), op.source.first_line + op.source.text.count("\n", 0, op.start)
                place = self._place_in(home, "\n".join(home.written.split("\n", line)[:line]) + "\n")
                text = op.text.strip()[:_LONGEST_EXCERPT]
            steps.append(Step(kind, title, self._numbers[dump], place, text, is_guess))
        return steps

    def _name_of(self, dump: Dump) -> str:
        return f"pass {self._numbers[dump]} ({dump.header.argument or dump.header.pass_name})"

    def _place_in(self, dump: Dump, above: str) -> Place:
        file, line = self._places[dump.index]
        return Place(file, line + _line_breaks(above))


def _start(dump: Dump) -> int:
    return dump.start


def _without_result(dump: Dump) -> str:
    """The tool's own output may follow the last dump."""
    return dump.written[: logs.output_start(dump.written)]


def _line_breaks(text: str) -> int:
    """A progress bar leaves lone carriage returns in a log, and an editor breaks lines there."""
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)
