"""How a dialect shows its hand-written syntax to people: in hovers, signature help and snippets.

A sketch is words between spaces. `%x`, `@x`, `^x`, `‹x›` and `"‹x›"` are parts to fill in, best named as ODS names
them, with `…` for a list. `{…}` is a region, and `⟦ … ⟧` is optional. `attr-dict` is where a snippet puts the required
attributes that have no other place.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from mlirls.catalog.model import OpDef

FUNCTION = "@sym_name ( ‹arguments› ) ⟦ -> ‹types› ⟧"
ATTRIBUTES = "⟦ attributes ‹dictionary› ⟧"
PLAIN_FUNCTION = f"⟦ private ⟧ {FUNCTION} {ATTRIBUTES} {{…}}"
RESULTS = "⟦ -> ( ‹types› ) ⟧"
TYPED_LIST = "$0 : ‹types›"


def iter_args(group: str) -> str:
    return f"⟦ iter_args ( %argument = %{group}… ) -> ( ‹types› ) ⟧"


def ending_in(terminator: str) -> str:
    """A region's body, with a place to go on writing."""
    return f"\t‹›\n\t{terminator}"


class Snippet(NamedTuple):
    """What follows an op's name, in LSP's syntax."""

    text: str
    result_types: str = ""
    """Added if the op's results are named."""


class SketchHooks:
    def __init__(self) -> None:
        self.sketches: dict[str, str | Callable[[OpDef], str | None]] = {}
        self.directive_sketches: dict[str, str] = {}
        self.bodies: dict[str, tuple[str, ...]] = {}
        self.snippets: dict[str, Snippet] = {}

    def sketch(self, ops: str, text: str | Callable[[OpDef], str | None]) -> None:
        """For ops with no format, named between spaces. `dialect.*` stands for those with no sketch of their own."""
        self.sketches.update(dict.fromkeys(ops.split(), text))

    def sketch_directive(self, names: str, text: str) -> None:
        """For `custom<Name>`. `$0` is the first thing that it reads, which is all that is shown without a sketch."""
        self.directive_sketches.update(dict.fromkeys(names.split(), text))

    def body(self, op: str, *regions: str) -> None:
        """The lines that a snippet puts in each region, where an empty one would not do. `‹x›` is a tab stop."""
        self.bodies[op] = regions

    def snippet(self, op: str, snippet: Snippet) -> None:
        """For an op whose parts must agree, so that one tab stop fills several."""
        self.snippets[op] = snippet
