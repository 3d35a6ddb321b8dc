"""The folder that `--mlir-print-ir-tree-dir` writes: a folder for each op, a file for each dump."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import PurePath

_counts = re.compile(r"((?:[0-9]{1,10}_)++).*\.mlir").fullmatch


def in_order(files: Iterable[PurePath]) -> list[PurePath]:
    """A file's name counts the dumps so far of each op around it, and of its own. Other files are left out."""
    places = {}
    for file in files:
        if found := _counts(file.name):
            counts = [int(count) for count in found[1].split("_")[:-1]]
            places[file] = list(zip(file.parent.parts[-len(counts) :], counts, strict=False))
    return sorted(places, key=places.__getitem__)
