"""Reads an op's own text again, and steps over the regions that it is known to have."""

from __future__ import annotations

from collections.abc import MutableMapping, Sequence
from copy import copy

from mlirls.ir.attributes import Attribute
from mlirls.ir.tree import Argument, Block, Node, Region
from mlirls.ir.types import Type
from mlirls.syntax.braces import Braces
from mlirls.syntax.language import Language
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.tree_parser import LABEL, TreeParser


class OwnTextParser(TreeParser):
    """It changes nothing in the tree."""

    def __init__(
        self,
        language: Language,
        text: str,
        aliases: MutableMapping[str, Type | Attribute],
        node: Node,
        braces: Braces | None = None,
    ) -> None:
        super().__init__(language, text, aliases, depth=int(node.parent is not None), braces=braces)
        self._node = node
        self.position = node.start
        self._regions = {self.position + region.offset: region for region in node.regions if region.length}

    def read(self) -> Node:
        """A throwaway copy of the op."""
        region = self._node.block.region
        return self.label(Block(region, None, 0)) if self._node.signature is LABEL else self.read_afresh(region.dialect)

    def region(self, p: OpParser, arguments: Sequence[Argument]) -> Region:
        known = self._regions.get(p.position)
        if known is None:
            return super().region(p, arguments)
        p.advance(p.position + known.length - (not known.is_closed))
        stand_in = copy(known)
        stand_in.blocks = known.blocks[:]
        return stand_in

    def _keep_for_second_reading(self, origin: int, region: Region) -> None:
        """The ops in the regions belong to the tree."""
