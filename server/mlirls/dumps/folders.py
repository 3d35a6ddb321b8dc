"""The folder that `--mlir-print-ir-tree-dir` writes: a folder for each op, a file for each dump."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

_counts = re.compile(r"((?:[0-9]{1,10}_)++).*\.mlir").fullmatch
_OUTERMOST = "builtin_module_"


def root_of(file: Path) -> Path | None:
    """The folder of the outermost module, if the file is in one. A file's name has a count for each folder above it."""
    if (found := _counts(file.name)) and (depth := found[1].count("_")) < len(file.parents):
        return root if (root := file.parents[depth - 1]).name.startswith(_OUTERMOST) else None
    return None


def in_order(files: Iterable[Path]) -> list[Path]:
    """A file's name counts the dumps so far of each op around it, and of its own. Other files are left out."""
    places = {}
    for file in files:
        if found := _counts(file.name):
            counts = [int(count) for count in found[1].split("_")[:-1]]
            places[file] = list(zip(file.parent.parts[-len(counts) :], counts, strict=False))
    return sorted(places, key=places.__getitem__)
