"""Expands a pattern such as `include/**/*.td`. `glob` alone would follow links to a parent round and round."""

from __future__ import annotations

import glob
import os
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path


def is_pattern(text: str) -> bool:
    return any(each in text for each in "*?[")


def matching(base: Path, pattern: str) -> list[Path]:
    """What several links lead to is given once. As in a shell, a wildcard does not match a hidden name."""
    parts = Path(pattern).parts
    found = [base]
    for part in (*parts, "*") if parts[-1:] == ("**",) else parts:
        if part == "**":
            found = list(_with_folders_below(found))
        elif is_pattern(part):
            found = _each_once(folder / name for folder in found for name in sorted(glob.glob(part, root_dir=folder)))
        else:
            found = [folder / part for folder in found if os.path.exists(folder / part)]
    return found


def _each_once(paths: Iterable[Path]) -> list[Path]:
    by_target: dict[str, Path] = {}
    for path in sorted(paths, key=os.path.islink):
        by_target.setdefault(os.path.realpath(path), path)
    return list(by_target.values())


def _with_folders_below(tops: Iterable[Path]) -> Iterator[Path]:
    """Links wait until the end, so that a folder goes by its own name if it has one here."""
    waiting, seen = deque(tops), set()
    while waiting:
        folder = waiting.popleft()
        if (real := Path(os.path.realpath(folder))) in seen:
            continue
        seen.add(real)
        yield folder
        for name in sorted(glob.glob(f"*{os.sep}", root_dir=folder), reverse=True):
            if (target := Path(os.path.realpath(real / name))) == real / name:
                waiting.appendleft(folder / name)
            elif not real.is_relative_to(target):
                waiting.append(folder / name)
