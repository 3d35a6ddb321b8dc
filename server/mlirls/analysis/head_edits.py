"""An edit above a long region, as to a function's signature, reads the op's own text again and keeps the region."""

from __future__ import annotations

from collections.abc import MutableMapping, Sequence
from copy import copy

from mlirls.analysis import splicing
from mlirls.analysis.aliases import Value
from mlirls.analysis.reparsing import Splice
from mlirls.ir.tree import Argument, Node, Region
from mlirls.syntax.braces import is_function, may_hold_functions
from mlirls.syntax.language import Language
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.own_text import OwnTextParser
from mlirls.syntax.skimming import head_end
from mlirls.syntax.tree_parser import LABEL
from mlirls.text.buffer import Change

SHORTEST_REGION = 2000
"""A shorter one is read again sooner than it is kept."""


class _Unfit(BaseException):
    """The op does not hold its old regions as it did. No `except Exception` around a dialect's parser may stop this."""


def edited_head(root: Region, old_text: str, change: Change) -> Node | None:
    """The op between whose name and first region an edit lies, if only its own parse can have seen that."""
    node = root.locate(change.start)[1]
    written = [region for region in node.regions if region.length] if node else []
    if not node or sum(region.length for region in written) < SHORTEST_REGION or not written:
        return None
    is_between = head_end(old_text, node.start) < change.start and change.old_end <= min(r.start for r in written)
    if (
        not is_between
        or not all(region.is_closed for region in written)
        or (node.syntax and node.syntax.has_counted_braces)
    ):
        return None
    parent = node.parent
    if parent and is_function(node) and not may_hold_functions(parent.signature.name, parent.signature.definition):
        return None
    return node if parent is None or parent.signature.is_complete else None


class HeadParser(OwnTextParser):
    def __init__(
        self, language: Language, text: str, aliases: MutableMapping[str, Value], node: Node, growth: int
    ) -> None:
        super().__init__(language, text, aliases, node)
        self._regions = {start + growth: region for start, region in self._regions.items()}
        self._growth = growth
        self._origins: dict[Region, tuple[Region, Sequence[Argument]]] = {}

    def region(self, p: OpParser, arguments: Sequence[Argument]) -> Region:
        known = self._regions.get(p.position)
        if known is None or known.dialect != p.region_dialect or not _takes_new_arguments(known, arguments):
            raise _Unfit
        stand_in = copy(known)
        stand_in.blocks, stand_in.terminator, stand_in.offset = known.blocks[:], None, p.position - p.start
        self._origins[stand_in] = known, arguments
        p.advance(p.position + known.length)
        return stand_in

    def splice(self) -> tuple[Splice, set[str]] | None:
        """Moves the old regions to the new op. Also gives the names of the arguments that came, went or changed."""
        old = self._node
        try:
            new = self.read()
        except _Unfit:
            return None
        if new.syntax and new.syntax.has_counted_braces:
            return None
        written = [region for region in new.regions if region.length]
        if (new.length, new.signature.name, len(written)) != (
            old.length + self._growth,
            old.signature.name,
            len(self._regions),
        ):
            return None
        if any(len(region.blocks) != len(self._origins[region][0].blocks) for region in written):
            return None
        names: set[str] = set()
        new.regions = tuple(self._moved(region, new, names) if region.length else region for region in new.regions)
        new.offset, index = old.offset, old.block.index_at(old.offset)
        return Splice(old.block, index, index + 1, [new]), names

    def _moved(self, stand_in: Region, owner: Node, names: set[str]) -> Region:
        region, arguments = self._origins[stand_in]
        region.owner, region.offset, region.terminator, region.cache = owner, stand_in.offset, stand_in.terminator, None
        entry = region.blocks[0]
        if entry.nodes[0].signature is not LABEL:
            # An argument that is as it was stays the same object, so that its users need no new check.
            old = {(each.position, each.name, each.type, each.is_guess): each for each in entry.arguments}
            before, entry.arguments = set(entry.arguments), []
            for at, each in enumerate(arguments):
                entry.add_argument(old.get((at, each.name, each.type, each.is_guess), each))
            names.update(each.name for each in before.symmetric_difference(entry.arguments))
            splicing.bind_all(region)
        return region


def _takes_new_arguments(region: Region, arguments: Sequence[Argument]) -> bool:
    """A label's own arguments would be mixed with them, and an empty block is there only because of them."""
    if not region.blocks or not region.blocks[0].nodes or not region.owner:
        return False
    is_plain = region.owner.signature.is_complete and not region.blocks[0].nodes[0].syntax
    return region.blocks[0].nodes[0].signature is not LABEL or (not arguments and is_plain)
