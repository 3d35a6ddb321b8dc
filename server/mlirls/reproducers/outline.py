"""The ops, blocks and regions of a text in any dialect. It is exact for what MLIR prints, and a guess for all else."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mlirls.dumps.program import symbol_of
from mlirls.syntax.tokens import BARE_ID, STRING, SYMBOL, VALUE, symbol_name

MODULE = "builtin.module"
_DEEPEST_INDENT = 100
_comments = re.compile(rf"({STRING})|//[^\n]*+").sub
_strings = re.compile(STRING).sub
_symbols = re.compile(rf"{STRING}|({SYMBOL})").findall
results_at = re.compile(rf"{VALUE}(?::\d++)?(?:\s*+,\s*+{VALUE}(?::\d++)?)*+\s*+=\s*+").match
_name = re.compile(rf'"?({BARE_ID})').match
_CLAUSE = r"(?:ins|outs|case|default|else|do|attributes|iter_args|loc|to|into)\b(?!\.)"
_starts_row = re.compile(rf'[%^}}]|[#!][\w.$-]++\s*+=|"[^"]*+"\s*+\(|(?!{_CLAUSE}){BARE_ID}(?!\s*+=)').match
_is_unfinished = re.compile(r"(?:[,(\[=<:]|->)$").search


@dataclass(eq=False)
class Region:
    owner: Op | None
    opener: int
    """The row that ends with its `{`."""
    blocks: list[Block] = field(default_factory=list)


@dataclass(eq=False)
class Block:
    region: Region
    label: int | None
    ops: list[Op] = field(default_factory=list)

    @property
    def rows(self) -> range:
        first = self.ops[0].rows.start if self.label is None else self.label
        return range(first, self.ops[-1].rows.stop if self.ops else first + 1)

    @property
    def terminator(self) -> Op | None:
        last, owner = self.ops[-1] if self.ops else None, self.region.owner
        return None if not last or not owner or owner.name == MODULE or last.head[0] == "%" or last.symbol else last


@dataclass(eq=False)
class Op:
    """An alias's definition counts as one."""

    head: str
    block: Block
    depth: int
    own_rows: list[int]
    """Those that are outside its regions."""
    tail: str
    rows: range
    regions: list[Region] = field(default_factory=list)

    @property
    def parent(self) -> Op | None:
        return self.block.region.owner

    @property
    def is_generic(self) -> bool:
        return self._without_results.startswith('"')

    @property
    def name(self) -> str:
        name = found[1] if (found := _name(self._without_results)) else ""
        return MODULE if name == "module" else name

    @property
    def symbol(self) -> str | None:
        """In custom form, a call without results cannot be told from a definition."""
        return symbol_of(self.head) or (symbol_of(self.tail) if self.regions else None)

    @property
    def _without_results(self) -> str:
        return self.head[found.end() :] if (found := results_at(self.head)) else self.head


class Outline:
    def __init__(self, rows: Sequence[str]) -> None:
        """A row is a label, or an op's text up to its next region."""
        self.rows = rows
        self.top = region = Region(None, -1)
        self.ops: list[Op] = []
        self.regions = [region]
        self.region_of: list[Region] = []
        """For each row."""
        for at, row in enumerate(rows):
            op = None
            if row[0] == "}" and region.owner:
                op, region = region.owner, region.owner.block.region
                op.own_rows.append(at)
                op.tail, op.rows = row, range(op.rows.start, at + 1)
            elif row[0] == "^":
                region.blocks.append(Block(region, at))
            else:
                op = self._add(at, region)
            self.region_of.append(region)
            if op and row[-1] == "{":
                op.regions.append(region := Region(op, at))
                op.rows = range(op.rows.start, len(rows))  # until it is closed
                self.regions.append(region)

    def _add(self, at: int, region: Region) -> Op:
        if not region.blocks:
            region.blocks.append(Block(region, None))
        row, depth = self.rows[at], region.owner.depth + 1 if region.owner else 0
        self.ops.append(op := Op(row, region.blocks[-1], depth, [at], row, range(at, at + 1)))
        op.block.ops.append(op)
        return op

    def own_text(self, op: Op) -> str:
        return " ".join(self.rows[at] for at in op.own_rows)

    def op_on_line(self, line: int) -> Op | None:
        """From 1, in the rows joined by line breaks."""
        for at, row in enumerate(self.rows):
            if (line := line - 1 - row.count("\n")) <= 0:
                return next((op for op in self.ops if at in op.own_rows), None)
        return None

    def indented(self) -> str:
        lines = []
        for row, region in zip(self.rows, self.region_of, strict=True):
            depth = region.owner.depth + (row[0] != "^") if region.owner else 0
            indent = "  " * min(depth, _DEEPEST_INDENT)
            lines.append(indent + row.replace("\n", f"\n{indent}    ") + "\n")
        return "".join(lines)


def children(op: Op) -> Iterator[Op]:
    return (child for region in op.regions for block in region.blocks for child in block.ops)


def ancestors(op: Op) -> Iterator[Op]:
    """From the inside out."""
    while op.parent:
        yield (op := op.parent)


def symbols_in(text: str) -> set[str]:
    return {symbol_name(each) for each in _symbols(text) if each} if "@" in text else set()


def rows_of(text: str) -> list[str]:
    """Without comments and indentation."""
    rows: list[list[str]] = []
    open_braces = 0
    for line in filter(None, map(str.strip, (_comments(r"\1", text) if "//" in text else text).split("\n"))):
        if rows and _continues(line, rows[-1], open_braces):
            rows[-1].append(line)
        else:
            rows.append([line])
            line, open_braces = line.removeprefix("}"), 0
        if "{" in line or "}" in line:
            bare = _strings("", line)
            open_braces += bare.count("{") - bare.count("}")
    return ["\n".join(row) for row in rows]


def _continues(line: str, row: list[str], open_braces: int) -> bool:
    if row[0][0] == "^" and row[-1][-1] == ":":
        return False
    if line[0] == "}":
        return open_braces > 0 and row[-1][-1] != "{"
    return not _starts_row(line) or bool(_is_unfinished(row[-1][-2:]))
