"""Faults in the `assemblyFormat`s of imported definitions, which `llvm-tblgen` does not look at."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from mlirls.catalog.store import Json
from mlirls.project.dialect_sources import text_of
from mlirls.project.format_slips import Slip, slips_in, variables_of
from mlirls.project.td_faults import Fault
from mlirls.project.td_mending import code_of, statements_of

_FIELD = re.compile(r"\bassemblyFormat\b")


def format_faults(dialects: Mapping[str, Json]) -> Iterator[Fault]:
    source_of = cache(_Source)
    for data in dialects.values():
        for section in ("ops", "types", "attributes"):
            for name, definition in data[section].items():
                record, file, line = definition["source"]
                for slip in _slips(section, definition) if file and definition.get("format") else ():
                    place = source_of(file).place(record, line, slip.variable)
                    yield Fault(file, *place, f"the assemblyFormat of '{name}': {slip.words}")


def _slips(section: str, definition: Json) -> Iterator[Slip]:
    """A format that we cannot read may be in a newer MLIR's language."""
    variables = variables_of(section, definition)
    if section != "ops":
        variables["self"] = [each["name"] for each in definition.get("params", ()) if each["kind"] == "self_type"]
        variables["params"] = [name for name in variables["params"] if name not in variables["self"]]
    required = ("operands", "regions", "successors", "params")
    return (slip for slip in slips_in(definition["format"], variables, required) if not slip.is_malformed)


class _Source:
    def __init__(self, file: str) -> None:
        self._text = text_of(Path(file))
        self._code = code_of(self._text)
        self._statements = list(statements_of(self._code))

    def place(self, record: str, line: int, variable: str) -> tuple[int, int]:
        """Of the variable, or else of the field. A format that a class supplies is blamed on the record's name."""
        line_end = len("\n".join(self._text.split("\n")[:line]))
        if not (own := next((each for each in reversed(self._statements) if each.start < line_end), None)):
            return line, 1
        at = max(own.start, self._code.find(record, own.start, own.end))
        if field := _FIELD.search(self._code, own.start, own.end):
            named = re.compile(rf"{re.escape(variable)}\b").search(self._text, field.end(), own.end)
            at = named.start() if variable and named else field.start()
        before = self._text[:at]
        return before.count("\n") + 1, len(before.rpartition("\n")[2].encode()) + 1
