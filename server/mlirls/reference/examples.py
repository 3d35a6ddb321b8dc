"""Reads `examples.diff`, which a dialect's folder has for its rules.

    @@ scf-step-is-positive trunk
     %n = arith.constant 4 : index
    -a line of the mistake
    +a line of its mend

The version after the id is the one to check the example as, if that is not 22. A code, which has no docstring, has its
prose before the diff.
"""

from __future__ import annotations

import re
from typing import NamedTuple


class Section(NamedTuple):
    text: str
    diff: str
    version: str

    @property
    def failing(self) -> str:
        return self._without("+")

    @property
    def mended(self) -> str:
        return self._without("-")

    def _without(self, sign: str) -> str:
        return "".join(f"{line[1:]}\n" for line in self.diff.splitlines() if not line.startswith(sign))


def sections(text: str) -> dict[str, Section]:
    found = re.findall(r"(?ms)^@@ ([\w-]+) ?(\w*)\n(.*?)(^[-+ ].*?)?(?=^@@ |\Z)", text)
    return {name: Section(prose.strip(), diff.strip("\n"), version) for name, version, prose, diff in found}
