"""How a dialect shows its hand-written syntax to people: in hovers, signature help and snippets.

A sketch is words between spaces. `%x`, `@x`, `^x`, `‹x›` and `"‹x›"` are parts to fill in, best named as ODS names
them, with `…` for a list. `{…}` is a region, and `⟦ … ⟧` is optional. `attr-dict` is where a snippet puts the required
attributes that have no other place.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from mlirls.ir.definitions import OpDef
from mlirls.ir.versions import OLDEST, TRUNK
from mlirls.syntax.hooks import Table

FUNCTION = "@sym_name ( ‹arguments› ) ⟦ -> ‹types› ⟧"
ATTRIBUTES = "⟦ attributes ‹dictionary› ⟧"
PLAIN_FUNCTION = f"⟦ private ⟧ {FUNCTION} {ATTRIBUTES} {{…}}"
RESULTS = "⟦ -> ( ‹types› ) ⟧"
TYPED_LIST = "$0 : ‹types›"


def iter_args(group: str) -> str:
    return f"⟦ iter_args ( %argument = %{group}… ) -> ( ‹types› ) ⟧"


def ending_in(terminator: str, *arguments: str) -> str:
    """A region's body, with a place to go on writing."""
    label = f"^bb0({', '.join(f'‹{name}›: ‹type›' for name in arguments)}):\n" * bool(arguments)
    return f"{label}\t‹›\n\t{terminator}"


Sketch = str | Callable[[OpDef], str | None]


class Snippet(NamedTuple):
    """What follows an op's name, in LSP's syntax."""

    text: str
    result_types: str = ""
    """Added if the op's results are named."""


class Loop(NamedTuple):
    """By the names of operand groups. What it carries comes last among its arguments, and among what it yields."""

    initial: str
    bounds: tuple[str, ...] = ()
    """The lower, the upper and the step."""
    forwards: bool = False
    """Whether the first region's terminator gives the second region its arguments."""


class Modes(NamedTuple):
    """For an op that is written `@symbol "mode" operands`, where the mode decides which operands there are."""

    symbol: str
    mode: str
    """The names of those two attributes."""
    operands: Mapping[str, tuple[str, ...]]
    """What each operand of each mode means."""
    takes_symbols: bool
    """Otherwise the operands are literals, with a comma before the first."""


class SketchHooks:
    def __init__(self) -> None:
        self.sketches: Table[Sketch] = Table()
        self.directive_sketches: Table[str] = Table()
        self.bodies: dict[str, tuple[str, ...]] = {}
        self.bodies_for_results: dict[str, tuple[str, ...]] = {}
        """Used instead if the op's results are named."""
        self.snippets: dict[str, Snippet] = {}
        self.loops: dict[str, Loop] = {}
        self.modes: dict[str, Modes] = {}
        self.has_bare_inner_types = False
        """Whether inside one of its types, another may be written without `!dialect.`."""

    def sketch(self, ops: str, text: Sketch, since: int = OLDEST, until: int = TRUNK) -> None:
        """For ops with no format, named between spaces. `dialect.*` stands for those with no sketch of their own."""
        self.sketches.registrar(ops.split(), since, until)(text)

    def sketch_directive(self, names: str, text: str, since: int = OLDEST, until: int = TRUNK) -> None:
        """For `custom<Name>`. `$0` is the first thing that it reads, which is all that is shown without a sketch."""
        self.directive_sketches.registrar(names.split(), since, until)(text)

    def body(self, ops: str, *regions: str, for_results: bool = False) -> None:
        """The lines that a snippet puts in each region, where ODS does not tell them. `‹x›` is a tab stop."""
        (self.bodies_for_results if for_results else self.bodies).update(dict.fromkeys(ops.split(), regions))

    def snippet(self, op: str, snippet: Snippet) -> None:
        """For an op whose parts must agree, so that one tab stop fills several."""
        self.snippets[op] = snippet

    def loop(self, op: str, loop: Loop) -> None:
        """For the hover on its arguments."""
        self.loops[op] = loop
