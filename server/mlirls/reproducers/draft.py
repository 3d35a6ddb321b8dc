"""A program as it is being reduced. An edit may take a value's definition away: a stand-in then takes its place."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from mlirls.reproducers.outline import Op, Outline, Region, results_at, rows_of
from mlirls.reproducers.signatures import bracket_end, items, without_location, written_types
from mlirls.syntax.tokens import STRING, SUFFIX_ID

STAND_IN_NAME = "builtin.unrealized_conversion_cast"
STAND_IN = f'"{STAND_IN_NAME}"() : () -> '
ENTRY = "^entry"
"""The label that an edit gives a first block. No branch names it, so it need not be unique."""
_names = re.compile(rf"{STRING}|([%^]{SUFFIX_ID})")
_marks_of_scope = re.compile(rf"({STRING})|(?<=[%^])_\d++\.").sub
Edit = Mapping[int, str]
"""What takes the place of some rows: nothing, or any number of them."""


def names_in(text: str) -> list[str]:
    """Of values and blocks."""
    return [name for name in _names.findall(text) if name]


def renamed(row: str, names: Mapping[str, str]) -> str:
    return _names.sub(lambda found: names.get(found[0], found[0]), row)


def is_stand_in(op: Op) -> bool:
    return STAND_IN in op.head and not op.regions


def block_arguments(label: str) -> dict[str, str]:
    """Their types, by their names."""
    start = label.find("(")
    listed = items(label[start + 1 : bracket_end(label, start) - 1]) if start >= 0 else []
    return {name.strip(): without_location(kind) for name, _, kind in (each.partition(":") for each in listed)}


def _defined_by(row: str) -> list[str]:
    return names_in(row if row[0] == "^" else found[0] if (found := results_at(row)) else "")


class Draft(Outline):
    """No two of its values or blocks have the same name, so rows can be moved between regions."""

    @staticmethod
    def of(rows: Sequence[str]) -> Draft:
        outline = Outline(rows)
        own: dict[Region, dict[str, str]] = {region: {} for region in outline.regions}
        for row, region in zip(rows, outline.region_of, strict=True):
            own[region].update({name: f"{name[0]}_{region.opener + 1}.{name[1:]}" for name in _defined_by(row)})

        def visible(row: str, region: Region | None) -> dict[str, str]:
            wanted, found = set(names_in(row)), dict[str, str]()
            while region and wanted - found.keys():
                found = {name: own[region][name] for name in wanted if name in own[region]} | found
                region = region.owner.block.region if region.owner else None
            return found

        return Draft([renamed(row, visible(row, at)) for row, at in zip(rows, outline.region_of, strict=True)])

    def with_plain_names(self) -> str:
        """Which may clash."""
        return _marks_of_scope(r"\1", self.indented())

    @cached_property
    def _op_at(self) -> dict[int, Op]:
        return {op.rows.start: op for op in self.ops}

    def edited(self, edit: Edit) -> list[str] | None:
        """None if it leaves a name without a definition, and we know no type for it."""
        rows = [edit.get(at, row) for at, row in enumerate(self.rows)]
        moved = {name for text in edit.values() for row in text.split("\n") if row for name in _defined_by(row)}
        used = set(names_in("\n".join(rows))) - moved - {ENTRY}
        inserted: dict[int, list[str | None]] = {}
        for at in sorted(at for at, row in edit.items() if not row):
            if used.isdisjoint(_defined_by(self.rows[at])):
                continue
            if None in (stand_ins := list(self._stand_ins(at, used))):
                return None
            inserted.setdefault(self._place_for(at, rows), []).extend(stand_ins)
        for at, stand_ins in inserted.items():
            rows[at] = "\n".join([rows[at], *filter(None, stand_ins)])
        return [each for at, row in enumerate(rows) for each in (rows_of(row) if row is not self.rows[at] else [row])]

    def _stand_ins(self, at: int, used: set[str]) -> Iterator[str | None]:
        row = self.rows[at]
        if results := results_at(row):
            op = self._op_at[at]
            kinds = written_types(op.tail)[1] or written_types(op.head)[1]
            yield f"{results[0]}{STAND_IN}({', '.join(kinds)})" if kinds else None
        elif names_in(row)[0] in used:
            yield None
        else:
            yield from (f"{name} = {STAND_IN}({kind})" for name, kind in block_arguments(row).items() if name in used)

    def _place_for(self, at: int, rows: Sequence[str]) -> int:
        """The row to follow: the start of the nearest region that stays, which dominates all of it."""
        region = self.region_of[at]
        while region.owner and not rows[region.opener]:
            at, region = region.opener, region.owner.block.region
        if region.owner is None:
            return at
        label = region.blocks[0].label
        return region.opener if label is None else label
