"""Each run of a pass in a log, with the program before and after it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from mlirls.dumps.comparison import Comparison, compare
from mlirls.dumps.history import History, Sighting, Unit
from mlirls.dumps.log import Dump, read_dumps
from mlirls.dumps.program import Piece, read_program

_INLINER, _INLINERS_PASS = "inline", "canonicalize"
# A log without dumps before the passes does not say which of them ran others, but their names and options often do.
_runs_passes = re.compile(r"pipeline|fixed-point|(?:configure|translate|serialize|lower)-[\w-]*?executable").search


@dataclass
class Run:
    dump: Dump
    """The one after the pass, if there is one."""
    path: str = ""
    """Of the op that it ran on."""
    before: list[Piece] | None = None
    after: list[Piece] | None = None
    titles: tuple[str, str] = ("", "")
    notes: list[str] = field(default_factory=list)
    """What is missing or guessed, in sentences."""
    is_partial: bool = False
    """Whether it may have changed more than the two sides show."""

    def comparison(self, with_locations: bool = False) -> Comparison | None:
        if self.before is None or self.after is None:
            return None
        return compare(read_program(self.before, with_locations), read_program(self.after, with_locations))

    def report(self, with_locations: bool = False) -> str:
        """A unified diff, or a sentence in its place; then the notes."""
        notes = "".join(f"{note}\n" for note in self.notes)
        if (comparison := self.comparison(with_locations)) is None:
            return notes
        if comparison.gaps:
            return comparison.unified(*self.titles) + (notes and f"\n{notes}")
        if self.is_partial:
            return f"The log shows no change, but it does not show all that this pass did.\n{notes}"
        is_relocated = _has_locations(self.before) and _has_locations(self.after) and self._moves_locations()
        return f"The pass changed {'only locations' if is_relocated else 'nothing'}.\n{notes}"

    def _moves_locations(self) -> bool:
        comparison = self.comparison(with_locations=True)
        return bool(comparison and comparison.gaps)


def _has_locations(pieces: list[Piece] | None) -> bool:
    return any(source.text.find("loc(", start, end) >= 0 for source, start, end in pieces or ())


class Passes:
    def __init__(self, log: str) -> None:
        self.dumps = read_dumps(log)
        self._history = History(self.dumps)
        self._partners = dict(self._pair_up())

    def __iter__(self) -> Iterator[Run]:
        """A pass with a dump before it and one after it comes once."""
        return (self.run_of(dump) for dump in self.dumps if not (dump.header.is_before and dump in self._partners))

    def run_of(self, dump: Dump) -> Run:
        first, last = sorted((dump, self._partners.get(dump, dump)), key=lambda each: each.index)
        start, seen = self._history.sighting(first.index), self._history.sighting(last.index)
        if start is None or seen is None:
            return Run(last, notes=["The dump does not show its op in full, so there is nothing to compare."])
        run = Run(last, seen.unit.path)
        if first is not last:
            run.before, run.after = start.unit.pieces(first.index), seen.unit.pieces(last.index)
            run.titles = first.header.title, last.header.title
            return run
        if dump.header.is_before:
            self._look_ahead(run, seen.unit)
        else:
            self._look_back(run, seen)
        if seen.rivals:
            run.notes.append(
                f"Ambiguous: {seen.rivals + 1} ops have this name. {run.path} was chosen as the most similar; "
                "--mlir-print-ir-module-scope leaves no doubt."
            )
        return run

    def _pair_up(self) -> Iterator[tuple[Dump, Dump]]:
        waiting: dict[object, list[Dump]] = {}
        for dump in self.dumps:
            same = waiting.setdefault((dump.header.pass_name, self._history.subject(dump).op_name), [])
            if dump.header.is_before:
                same.append(dump)
            elif same:
                # Threads interleave the dumps of different functions.
                twins = (each for each in reversed(same) if self._history.subject(each) == self._history.subject(dump))
                same.remove(before := next(twins, same[-1]))
                yield from ((before, dump), (dump, before))

    def _look_back(self, run: Run, seen: Sighting) -> None:
        unit, now = seen.unit, run.dump.index
        run.after = unit.pieces(now)
        since = self._start_of_inliner(run.dump)
        if since == now and not seen.is_first and self._has_a_pipeline(run.dump):
            since = self._start_of_parts(unit, now)
            if since == now:
                run.is_partial = True
                run.notes.append("This pass seems to run others, whose changes are in the dumps above.")
        if not seen.is_first:
            run.before = unit.pieces(since - 1)
            shown = max(each.at(since - 1).time for each in unit.walk(since - 1))
            run.titles = self.dumps[shown].header.title, run.dump.header.title
        elif seen.adopted:
            run.before, run.is_partial = _with_parts(unit, now, seen, since - 1), True
            run.titles = "The last dumps of its functions", run.dump.header.title
            run.notes.append("Only the parts that were dumped earlier can be compared.")
        else:
            run.notes.append("The file has no earlier dump of this op to compare it with.")
        if run.before and since < now:
            run.notes.append(f"This includes the {now - since} dumps above, taken for passes that this one ran.")
        if run.before and self._is_run_by_inliner(run.dump):
            run.notes.append("The inliner seems to have run this pass, so calls that it inlined show here too.")

    def _has_a_pipeline(self, dump: Dump) -> bool:
        argument = dump.header.argument
        return argument != _INLINER and bool(_runs_passes(argument))

    def _start_of_parts(self, unit: Unit, end: int) -> int:
        """Of the dumps of its parts that come right before a dump of an op."""
        start = end
        while start and (seen := self._history.sighting(start - 1)) and unit in seen.unit.lineage[:-1]:
            start -= 1
        return start

    def _start_of_inliner(self, dump: Dump) -> int:
        """The inliner has functions canonicalized as it goes, and those dumps come before its own."""
        start = dump.index
        while dump.header.argument == _INLINER and start and self._may_be_inliners(self.dumps[start - 1]):
            start -= 1
        return start

    def _is_run_by_inliner(self, dump: Dump) -> bool:
        following = next((each for each in self.dumps[dump.index :] if not self._may_be_inliners(each)), dump)
        return following is not dump and following.header.argument == _INLINER

    def _may_be_inliners(self, dump: Dump) -> bool:
        subject, header = self._history.subject(dump), dump.header
        if header.argument != _INLINERS_PASS or (subject.op_name == "module" and "func' op" not in header.title):
            return False
        # It is the end of the user's own pipeline if another pass has just run on the same function.
        previous = self.dumps[max(0, dump.index - 1)]
        return (
            previous.header.argument == _INLINERS_PASS
            or self._history.subject(previous) != subject
            or (subject.op_name == "module" and "func' op" not in previous.header.title)
        )

    def _look_ahead(self, run: Run, unit: Unit) -> None:
        now, lineage, between = run.dump.index, unit.lineage, 0
        run.before = unit.pieces(now)
        for later in self.dumps[now + 1 :]:
            if (seen := self._history.sighting(later.index)) is None:
                continue
            if seen.unit in lineage or lineage[0] in seen.adopted:
                twins = [each for each in seen.unit.walk(later.index) if each is unit or each.identity == unit.identity]
                if not twins:
                    break
                twin = max(twins, key=lambda each: (each is unit, each.path == unit.path))
                run.after, run.titles = twin.pieces(later.index), (run.dump.header.title, later.header.title)
                run.notes += [f"This includes {between} later runs of passes on parts of the op."] * bool(between)
                return
            between += unit in seen.unit.lineage
        run.notes.append("The file has no later dump of this op to compare it with.")


def _with_parts(unit: Unit, now: int, seen: Sighting, then: int) -> list[Piece]:
    """The first dump of a module, with its functions as they were dumped earlier. Namesakes are left as they are."""
    units = list(unit.walk(now))[1:]
    counts, earlier = Counter(each.identity for each in units), {each.identity: each for each in seen.adopted}
    source, position, end = unit.at(now).piece
    pieces = []
    for part in units:
        place = part.at(now).piece
        if part.identity in earlier and counts[part.identity] == 1 and place.start >= position:
            pieces += [Piece(source, position, place.start), *earlier[part.identity].pieces(then)]
            position = place.end
    return [*pieces, Piece(source, position, end)]
