"""Finds the smallest run of ops that an edit can affect, and reads it again."""

from __future__ import annotations

import re
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass

from mlirls.ir.attributes import Attribute
from mlirls.ir.problems import Code
from mlirls.ir.tree import Block, Node, Region
from mlirls.ir.types import Type
from mlirls.syntax.braces import Braces, is_function, may_hold_functions
from mlirls.syntax.language import Language
from mlirls.syntax.own_text import OwnTextParser
from mlirls.syntax.skimming import head_end
from mlirls.syntax.tree_parser import LABEL, NOTHING, UNCLOSED, TreeParser
from mlirls.text.buffer import Change

_is_comment_so_far = re.compile(r"[ \t]*+//[^\r\n]*+").fullmatch


@dataclass
class Splice:
    """`block.nodes[first:last]` is to become `nodes`, whose offsets are already relative to the region."""

    block: Block
    first: int
    last: int
    nodes: list[Node]


class Reparser:
    """It reads the old tree and changes nothing in it."""

    def __init__(
        self,
        language: Language,
        root: Region,
        old_text: str,
        text: str,
        change: Change,
        stale: list[int],
        braces: Braces,
        aliases_before: Callable[[int], MutableMapping[str, Type | Attribute]],
    ) -> None:
        self._language = language
        self._root = root
        self._old_text = old_text
        self._text = text
        self._change = change
        self._aliases_before = aliases_before
        self._braces = braces
        self._stale = stale
        """Where broken ops start whose parse looked as far as the edit."""

    def splice(self) -> Splice | None:
        """None if the whole chunk must be read again."""
        start, end = min(self._stale, default=self._change.start), self._change.old_end
        region, _ = self._root.locate(start)
        while True:
            origin = region.start
            if end < origin + region.length and (splice := self._reread(region, origin, start, end)):
                return splice
            if region.owner is None:
                return None
            start = region.owner.start
            end = max(end, start + region.owner.length)
            region = region.owner.block.region

    def _reread(self, region: Region, origin: int, start: int, end: int) -> Splice | None:
        """None if the edit reaches beyond one block of this region. `start` and `end` are in the old text."""
        block = region.block_at(start - origin)
        if block is None or not block.nodes or (first := self._first_affected(block, origin, start)) is None:
            return None
        nodes, growth, owner = block.nodes, self._change.growth, region.owner
        if not first and owner and self._went_by_its_first_op(owner):
            return None
        while first < len(nodes) and self._is_unchanged(nodes[first], start):
            first += 1
        block_end = origin + _end_of(block)
        position = self._end_of_previous(block, origin, first)
        if end > block_end or position > start:
            return None
        depth = sum(1 for _ in region.owner.ancestors()) + 1 if region.owner else 0
        parser = TreeParser(
            self._language, self._text, self._aliases_before(position), self._reuse, depth, self._braces
        )
        parser.skip_to(position)
        fresh: list[Node] = []
        while True:
            old_position = parser.position - growth
            if parser.at_end_of_block():
                if old_position != block_end or parser.position < self._change.new_end:
                    return None
                last = len(nodes)
                break
            if old_position >= end and parser.position >= self._change.new_end:
                last = block.index_at(old_position - origin)
                is_old_start = last >= first and nodes[last].offset == old_position - origin
                if is_old_start and nodes[last].signature.is_complete:
                    break
                if is_old_start and fresh and origin + fresh[-1].offset > self._change.new_end:
                    break
            node = parser.item(region.dialect)
            if owner and is_function(node) and not may_hold_functions(owner.signature.name, owner.signature.definition):
                return None
            node.offset -= origin
            fresh.append(node)
        if not (fresh or first or last < len(nodes)):
            return None
        return Splice(block, first, last, fresh)

    def _went_by_its_first_op(self, owner: Node) -> bool:
        """Whether we lack an op's syntax, so that only what its braces hold says that they are a region."""
        signature = owner.signature
        if not signature.is_complete:
            return True
        return not signature.is_generic and bool(
            signature.definition and self._language.target.is_novel(signature.definition)
        )

    def _first_affected(self, block: Block, origin: int, start: int) -> int | None:
        """The op that holds the edit or, if that is near the op's start, the one before, which may have peeked."""
        index = block.index_at(start - origin)
        while index >= 0 and start <= head_end(self._old_text, origin + block.nodes[index].offset):
            if block.nodes[index].signature is LABEL:
                break
            index -= 1
        if index <= 0 and (label := block.nodes[0]).signature is LABEL:
            return 1 if start >= origin + label.offset + label.length and not label.syntax else None
        return max(index, 0)

    @staticmethod
    def _end_of_previous(block: Block, origin: int, index: int) -> int:
        if index:
            previous = block.nodes[index - 1]
            return origin + previous.offset + previous.length
        return origin + (block.region.owner is not None)

    def _is_unchanged(self, node: Node, start: int) -> bool:
        """For an op above the edit, which may have peeked at it."""
        if node.start + node.length > start or (
            node.syntax and (node.syntax.reach or UNCLOSED in node.syntax.problems)
        ):
            return False
        again = OwnTextParser(self._language, self._text, self._aliases_before(node.start), node, self._braces).read()
        return _outcome(again) == _outcome(node) and not (again.syntax and again.syntax.reach)

    def _reuse(self, position: int, dialect: str | None, is_top_level: bool) -> Node | None:
        change = self._change
        if change.start <= position <= change.new_end:
            return None
        old_position = position if position < change.start else position - change.growth
        region, node = self._root.locate(old_position)
        if node is None or not node.regions or node.syntax or node.start != old_position:
            return None
        if region.dialect != dialect or (region.owner is None) != is_top_level:
            return None
        if position < change.start:
            end = position + node.length
            if change.start <= head_end(self._old_text, end):
                return None
            if any(position <= start < end for start in self._stale):
                return None
        return Node(node.signature, 0, node.length, node.results, node.operands, node.regions, node.successors)


def _outcome(node: Node) -> object:
    """What follows an op may also decide which version reads it."""
    signature = node.signature if node.signature.is_complete else node.signature.status
    return node.length, signature, node.syntax.problems if node.syntax else ()


def gap_of_comment(root: Region, old_text: str, text: str, change: Change) -> Splice | None:
    """The place between two sound ops, if an edit stays inside a line there that is only a comment."""
    line_start = old_text.rfind("\n", 0, change.start) + 1
    stretches = (text, change.start), (text, change.new_end), (old_text, change.old_end)
    if not all(_is_comment_so_far(each, line_start, end) for each, end in stretches):
        return None
    region, node = root.locate(change.start)
    block = region.block_at(change.start - region.start)
    if node or block is None or not block.nodes:
        return None
    index = block.index_at(change.start - region.start) + 1
    around = [*block.nodes[max(0, index - 1) : index + 1], *([region.owner] if region.owner else ())]
    return None if any(each.syntax for each in around) else Splice(block, index, index, [])


def _end_of(block: Block) -> int:
    """The offset of the next label, or of the region's closing brace."""
    blocks = block.region.blocks
    return block.region.length - 1 if block is blocks[-1] else blocks[blocks.index(block) + 1].offset


def is_over_a_limit(root: Region) -> bool:
    first = next(root.nodes(), None)
    return bool(
        first
        and first.signature is NOTHING
        and first.syntax
        and any(problem.code is Code.LIMIT for problem in first.syntax.problems)
    )
