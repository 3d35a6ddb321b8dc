"""Each run of a pass in a log, with the program before and after it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast

from mlirls.dumps.comparison import Comparison, compare
from mlirls.dumps.folding import folded
from mlirls.dumps.history import History, Sighting, Unit
from mlirls.dumps.log import Dump, read_dumps
from mlirls.dumps.program import Piece, is_same_text, op_names, read_program

_LONGEST_SHOWN_WHOLE = 250_000
INLINER, _INLINERS_PASS = "inline", "canonicalize"
# A log without dumps before the passes does not say which of them ran others, but their names and options often do.
_runs_passes = re.compile(r"pipeline|fixed-point|(?:configure|translate|serialize|lower|link)-[\w-]*?executable").search
# IREE's fixed-point iterator counts its rounds in the module, between the passes that it runs.
_without_rounds = re.compile(r"iree\.fixedpoint\.iteration = \d++ : index| attributes |[{}, ]").sub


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
    inliner: Dump | None = None
    """That of the inliner that seems to have run it."""

    def comparison(self, with_locations: bool = False) -> Comparison | None:
        if self.before is None or self.after is None:
            return None
        sides = self.before, self.after
        if not with_locations and sum(end - start for _, start, end in self.after) > _LONGEST_SHOWN_WHOLE:
            sides = folded(*sides)
        old, new = (read_program(side, with_locations) for side in sides)
        if old and new and "fixedpoint" in old[0].shape + new[0].shape:
            if _without_rounds("", old[0].shape) == _without_rounds("", new[0].shape):
                old[0] = new[0]
        return compare(old, new)

    def has_changed(self, has_other_ops: bool = False) -> bool | None:
        """None if the log does not tell. A caller that has counted the ops can spare it the comparison."""
        if self.before is None or self.after is None:
            return None
        if has_other_ops or not is_same_text(self.before, self.after) and cast(Comparison, self.comparison()).gaps:
            return None if self.inliner and _calls(self.before) != _calls(self.after) else True
        return None if self.is_partial else False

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
        if self.before and self.after and is_same_text(self.before, self.after):
            return False
        comparison = self.comparison(with_locations=True)
        return bool(comparison and comparison.gaps)


def _calls(pieces: list[Piece]) -> list[str]:
    lines = read_program(pieces)
    return [lines[at].shape for at, name in op_names(lines).items() if name.endswith("call")]


def _has_locations(pieces: list[Piece] | None) -> bool:
    return any(source.text.find("loc(", start, end) >= 0 for source, start, end in pieces or ())


class Passes:
    def __init__(self, log: str) -> None:
        self.dumps = read_dumps(log)
        self.history = History(self.dumps)
        self._partners = dict(self._pair_up())
        self.listed = [dump for dump in self.dumps if not (dump.header.is_before and dump in self._partners)]
        """A dump for each run of a pass: the one after it, if it has two."""

    def __iter__(self) -> Iterator[Run]:
        return map(self.run_of, self.listed)

    def partner_of(self, dump: Dump) -> Dump:
        """The pass's other dump, or else this one."""
        return self._partners.get(dump, dump)

    def path_of(self, dump: Dump) -> str:
        """Of the op that the pass ran on."""
        if symbol := dump.header.symbol:
            return f"@{symbol}"
        return seen.unit.path if (seen := self.history.sighting(dump.index)) else ""

    def run_of(self, dump: Dump) -> Run:
        first, last = sorted((dump, self.partner_of(dump)), key=lambda each: each.index)
        start, seen = self.history.sighting(first.index), self.history.sighting(last.index)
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
        run.is_partial |= seen.is_contested
        if seen.rivals:
            run.notes.append(
                f"Ambiguous: {seen.rivals + 1} ops have this name. {run.path} was chosen as the most similar; "
                "--mlir-print-ir-module-scope leaves no doubt."
            )
        return run

    def _dumps_from(self, index: int) -> Iterator[Dump]:
        return map(self.dumps.__getitem__, range(index, len(self.dumps)))

    def _pair_up(self) -> Iterator[tuple[Dump, Dump]]:
        waiting: dict[object, list[Dump]] = {}
        for dump in self.dumps:
            same = waiting.setdefault((dump.header.pass_name, self.history.subject(dump).op_name), [])
            if dump.header.is_before:
                same.append(dump)
            elif same:
                # Threads interleave the dumps of different functions.
                twins = (each for each in reversed(same) if self.history.subject(each) == self.history.subject(dump))
                same.remove(before := next(twins, same[-1]))
                yield from ((before, dump), (dump, before))

    def _look_back(self, run: Run, seen: Sighting) -> None:
        unit, now = seen.unit, run.dump.index
        run.after = unit.pieces(now)
        since = self._start_of_inliner(run.dump)
        if since == now and not seen.is_first and self._has_a_pipeline(run.dump):
            since = self._start_of_parts(unit, now)
            # Only an adaptor is known to run nothing on the op itself.
            if since == now or "adaptor" not in run.dump.header.argument:
                run.is_partial = True
                run.notes.append("This pass seems to run others, whose changes may be in dumps further up.")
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
        run.inliner = self.inliner_of(run.dump)
        if run.before and run.inliner:
            run.notes.append("The inliner seems to have run this pass, so calls that it inlined show here too.")

    def _has_a_pipeline(self, dump: Dump) -> bool:
        argument = dump.header.argument
        return argument != INLINER and bool(_runs_passes(argument))

    def _start_of_parts(self, unit: Unit, end: int) -> int:
        """Of the dumps of its parts that come right before a dump of an op."""
        start = end
        while start and (seen := self.history.sighting(start - 1)) and unit in seen.unit.lineage[:-1]:
            start -= 1
        return start

    def _start_of_inliner(self, dump: Dump) -> int:
        """The inliner has functions canonicalized as it goes, and those dumps come before its own."""
        start = dump.index
        while dump.header.argument == INLINER and start and self._may_be_inliners(self.dumps[start - 1]):
            start -= 1
        return start

    def inliner_of(self, dump: Dump) -> Dump | None:
        """The dump after the inliner, if that seems to have run this dump's pass."""
        following = next((each for each in self._dumps_from(dump.index) if not self._may_be_inliners(each)), dump)
        return following if following is not dump and following.header.argument == INLINER else None

    def _may_be_inliners(self, dump: Dump) -> bool:
        subject, header = self.history.subject(dump), dump.header
        if header.argument != _INLINERS_PASS or (subject.op_name == "module" and "func' op" not in header.title):
            return False
        # It is the end of the user's own pipeline if another pass has just run on the same function.
        previous = self.dumps[max(0, dump.index - 1)]
        return (
            previous.header.argument == _INLINERS_PASS
            or self.history.subject(previous) != subject
            or (subject.op_name == "module" and "func' op" not in previous.header.title)
        )

    def _look_ahead(self, run: Run, unit: Unit) -> None:
        now, lineage, between = run.dump.index, unit.lineage, 0
        run.before = unit.pieces(now)
        for later in self._dumps_from(now + 1):
            if (seen := self.history.sighting(later.index)) is None:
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
    counts, earlier = Counter(each.identity.name for each in units), {each.identity.name: each for each in seen.adopted}
    source, position, end = unit.at(now).piece
    pieces = []
    for part in units:
        place, name = part.at(now).piece, part.identity.name
        if name in earlier and counts[name] == 1 and place.start >= position:
            pieces += [Piece(source, position, place.start), *earlier[name].pieces(then)]
            position = place.end
    return [*pieces, Piece(source, position, end)]
