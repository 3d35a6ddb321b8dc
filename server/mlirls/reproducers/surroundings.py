"""The ops around a dumped op, as far as a log shows them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from mlirls.analysis import logs
from mlirls.dumps.alignment import loose
from mlirls.dumps.history import History, Sighting, Unit
from mlirls.dumps.log import Dump
from mlirls.dumps.program import Piece, read_program
from mlirls.reproducers import Refusal
from mlirls.reproducers.definitions import (
    Resources,
    alias_defined_by,
    split_resources,
)
from mlirls.reproducers.outline import Op, Outline, rows_of, symbols_in
from mlirls.reproducers.slicing import sliced, undefined_symbols
from mlirls.syntax.tokens import symbol_name

ADVICE = "--mlir-print-ir-before-all with --mlir-print-ir-module-scope prints all that is needed"
_NEED_A_PARENT = ("gpu.func", "spirv.func", "vm.func", "hal.executable.variant")
_scoped_op = re.compile(r"\('([\w.]++)' operation(?:: (@.*))?\)$").search
_distinct_numbers = re.compile(r"(?<=\bdistinct\[)\d++").sub


class Input(NamedTuple):
    outline: Outline
    subject: Op
    """The op that the pass runs on."""


class Surroundings:
    def __init__(self, log: str, dumps: Sequence[Dump]) -> None:
        self._log, self._dumps, self._history = log, dumps, History(dumps)
        self.sighting = self._history.sighting

    def seen(self, dump: Dump) -> Sighting:
        if (seen := self._history.sighting(dump.index)) is None:
            raise Refusal("the dump does not show its op in full")
        return seen

    def line(self, dump: Dump) -> int:
        return self._log.count("\n", 0, dump.start) + 1

    def around(self, dump: Dump, own: Sequence[Piece], notes: list[str], after: Sequence[Piece] | None = None) -> Input:
        """`own` takes the place of the dump's op, in all that the log has shown of the ops around it."""
        unit = self.seen(dump).unit
        given = _composed(unit, dump.index, own)
        root = unit.lineage[0]
        if root.identity.op_name != "module":
            return self._with_a_module(given, dump, own, notes)
        name, symbol = header_op(dump)
        if not name:
            # A pass on a function may have declared a symbol beside it.
            known = symbols_in(root.at(dump.index).piece.source.text)
            if missing := [each for each in undefined_symbols(sliced(*given)) if each not in known]:
                raise Refusal(_lacking(missing[0]))
            return given
        rivals = [op for op in given.outline.ops if op.name == name and op.symbol == symbol]
        if rivals[1:]:
            notes.append("Several ops have this name, and the log does not say which of them the pass ran on.")
            rivals = _around_the_changes(rivals, given.outline, after) or rivals
        if not rivals:
            raise Refusal(f"the dump before this one does not show the op that {pass_name(dump)} ran on; {ADVICE}")
        return Input(given.outline, rivals[0])

    def _with_a_module(self, alone: Input, dump: Dump, own: Sequence[Piece], notes: list[str]) -> Input:
        """For an op that was dumped before any module around it."""
        root = self.seen(dump).unit.lineage[0]
        if host := self._later_host(root, dump.index, own):
            later, twin = host
            notes.append(f"The ops around it are from line {self.line(later)}, a later dump.")
            grafted = _composed(twin, later.index, _pieces_with(self.seen(dump).unit, dump.index, own))
            return Input(grafted.outline, grafted.outline.ops[_index(grafted) + _index(alone)])
        if (name := alone.outline.ops[0].name) in _NEED_A_PARENT:
            raise Refusal(f"the log does not show the op around this '{name}'; {ADVICE}")
        rows, siblings = list(alone.outline.rows), self._lone_ops(dump)
        while missing := undefined_symbols(Outline(rows)):
            if (sibling := siblings.pop(missing[0], None)) is None:
                raise Refusal(_lacking(missing[0]))
            rows += _rows([Piece(sibling.source, 0, len(sibling.source.text))], sibling.index)
        outline = Outline(["module {", *rows, "}"])
        return Input(outline, outline.ops[1 + _index(alone)])

    def module_before(self, seen: Sighting, dump: Dump) -> Input | None:
        """Before the first dump of a module, if that shows no modules inside it and its functions need nothing else."""
        parts = list(seen.unit.walk(dump.index))
        if [each for each in parts if each.identity.op_name == "module"] != [seen.unit] or not seen.adopted:
            return None
        since_a_module = takewhile(self._is_lone, reversed(self._dumps[: dump.index]))
        earlier = [each for each in since_a_module if each.source.is_whole][::-1]
        latest = {self._history.subject(each): each.source for each in earlier}
        is_doubtful = any(seen.rivals or seen.unit.parent for seen in map(self.seen, earlier))
        if is_doubtful or not latest or any(op in _NEED_A_PARENT for op, _ in latest):
            return None
        outline = Outline(["module {", *_rows([Piece(each, 0, len(each.text)) for each in latest.values()], 0), "}"])
        return None if undefined_symbols(outline) else Input(outline, outline.ops[0])

    def _later_host(self, root: Unit, time: int, own: Sequence[Piece]) -> tuple[Dump, Unit] | None:
        """The first module that has the op, if it names the same symbols there in the same words. Then they fit."""
        for later in self._dumps[time + 1 :]:
            seen = self._history.sighting(later.index)
            if seen and seen.unit.identity.op_name == "module" and seen.unit.parent is None:
                twins = [each for each in seen.unit.walk(later.index) if each.identity == root.identity]
                wanted = _uses_of_symbols([*own, *root.pieces(time)[:1]] if root.at(time).parts else own)
                fitting = (each for each in twins if wanted <= _uses_of_symbols(each.pieces(later.index)))
                return next(((later, each) for each in fitting), None)
        return None

    def _lone_ops(self, near: Dump) -> dict[str | None, Dump]:
        """The nearest dump of each symbol, up to those of modules."""
        sides = reversed(self._dumps[: near.index]), self._dumps[near.index :]
        around = (each for side in sides for each in takewhile(self._is_lone, side))
        lone = [each for each in around if each.source.is_whole and not each.header.has_failed]
        lone.sort(key=lambda dump: -abs(dump.index - near.index))
        return {self._history.subject(dump).symbol: dump for dump in lone}

    def _is_lone(self, dump: Dump) -> bool:
        return self._history.subject(dump).op_name != "module"

    def resources(self, near: Dump) -> Resources:
        """They are printed with the outermost op only. The last one so far has its say, or else the next."""
        having = [dump for dump in self._dumps if "{-#" in dump.written]
        at = sum(each.index <= near.index for each in having)
        earlier, later = having[:at], having[at:]
        found = (split_resources(logs.undecorated(each.written))[1] for each in [*later[:1], *earlier[-2:]])
        return {key: value for resources in found for key, value in resources.items()}


def _lacking(symbol: str) -> str:
    return f"the op needs @{symbol}, which the log does not show as it was then; {ADVICE}"


def pass_name(dump: Dump) -> str:
    return dump.header.argument or dump.header.pass_name


def header_op(dump: Dump) -> tuple[str, str | None]:
    """With `--mlir-print-ir-module-scope`, only the header says which op the pass ran on."""
    found = _scoped_op(dump.header.title)
    return (found[1], found[2] and symbol_name(found[2])) if found else ("", None)


def _pieces_with(unit: Unit, time: int, own: Sequence[Piece]) -> list[Piece]:
    before, after = _pieces_around(unit, time)
    return [*before, *own, *after]


def _pieces_around(unit: Unit, time: int) -> tuple[list[Piece], list[Piece]]:
    whole, part = unit.lineage[0].pieces(time), unit.pieces(time)
    start = whole.index(part[0])
    return whole[:start], whole[start + len(part) :]


def _composed(unit: Unit, time: int, own: Sequence[Piece]) -> Input:
    before, after = _pieces_around(unit, time)
    pieces = [*before, *own, *after]
    aliases = rows_of(pieces[0].source.definitions)
    outline = Outline([*aliases, *_rows(pieces, 0)])
    start = len(aliases) + len(_rows(before, 0))
    return Input(outline, next(op for op in outline.ops if op.rows.start >= start))


def _rows(pieces: Sequence[Piece], salt: int) -> list[str]:
    """Each dump numbers its distinct attributes anew, and calls a module `module`, which is short only in another."""
    texts, sources = list[str](), list(dict.fromkeys(piece.source for piece in pieces))
    for source, start, end in pieces:
        text = source.text[start:end]
        if "distinct[" in text and (number := salt + sources.index(source)):
            text = _distinct_numbers(rf"{number}00000\g<0>", text)
        texts.append("builtin." * bool(texts and not start and text.startswith("module ")) + text)
    return rows_of("\n".join(texts))


def _index(given: Input) -> int:
    return given.outline.ops.index(given.subject)


def _uses_of_symbols(pieces: Sequence[Piece]) -> set[str]:
    return {loose(line.shape) for line in read_program(pieces) if symbols_in(line.shape)}


def _around_the_changes(rivals: list[Op], outline: Outline, after: Sequence[Piece] | None) -> list[Op]:
    """From the inside out."""
    first = next(at for at, row in enumerate(outline.rows) if not alias_defined_by(row))
    old, new = outline.rows[first:], _rows(after or (), 0)
    head = next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    tail = next((at for at, pair in enumerate(zip(old[::-1], new[::-1], strict=False)) if pair[0] != pair[1]), 0)
    changed = () if head is None else (first + head, max(first + head, len(outline.rows) - 1 - tail))
    return [op for op in reversed(rivals) if changed and all(at in op.rows for at in changed)]
