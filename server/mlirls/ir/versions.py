"""The versions of MLIR that we know, and what a user's choice among them means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

OLDEST = 19
BASE = 22
"""The release that the catalogue holds whole, and that a hook is written for unless it says otherwise."""
TRUNK = BASE + 1
KNOWN = range(OLDEST, TRUNK + 1)
WHAT_TO_STATE = f'a number from {OLDEST} on, or "trunk"'


class Versions(NamedTuple):
    """Both ends are included."""

    since: int = OLDEST
    until: int = TRUNK

    def has(self, version: int) -> bool:
        return self.since <= version <= self.until

    def covers(self, other: Versions) -> bool:
        return self.since <= other.since and other.until <= self.until

    def meets(self, other: Versions) -> bool:
        return self.since <= other.until and other.since <= self.until


def stated(value: object) -> int | None:
    """The version that a setting names, if it names one. A number above the newest release is trunk."""
    text = str(value)
    if text == "trunk":
        return TRUNK
    is_number = text.isascii() and text.isdigit() and len(text) < 5
    return min(int(text), TRUNK) if is_number and int(text) >= OLDEST else None


def name_of(version: int) -> str:
    return "trunk" if version == TRUNK else str(version)


def listed(versions: Sequence[int]) -> str:
    """`MLIR 19, 20 and trunk`."""
    *others, last = map(name_of, sorted(versions))
    return f"MLIR {', '.join(others)} and {last}" if others else f"MLIR {last}"


def dropped_after(name: str, last: int) -> str:
    return f"'{name}' can be written so until MLIR {name_of(last)}, and not in {name_of(last + 1)}"


class Choice(NamedTuple):
    """The MLIR that a user has. Unless it is a release, it is some commit on the way to `version`."""

    version: int | None = None
    is_release: bool = False

    @staticmethod
    def of(version: int | None) -> Choice:
        return Choice(version, version is not None and version < TRUNK)

    @property
    def read_as(self) -> tuple[int, ...]:
        """The versions whose syntax is read, in the order in which they are tried."""
        if self.version is None:
            return BASE, TRUNK, *range(BASE - 1, OLDEST - 1, -1)
        return (self.version,) if self.is_release or self.version == OLDEST else (self.version, self.version - 1)

    @property
    def is_judged_by_one(self) -> bool:
        """Whether the first version's constraints and rules hold even where another version's would not."""
        return self.is_release or self.version == TRUNK

    def judged_as(self, read_as: int) -> Versions:
        """A rule applies to what was read as one version only if it holds in all of these."""
        if self.version is None:
            return Versions(OLDEST, read_as) if read_as < BASE else Versions(read_as, TRUNK)
        earliest = self.version if self.is_judged_by_one else self.read_as[-1]
        return Versions(min(read_as, earliest), max(read_as, self.version))
