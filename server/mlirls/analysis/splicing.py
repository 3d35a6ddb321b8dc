"""Keeps a tree's offsets and tables of names true when a run of its ops is replaced."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from mlirls.analysis.reparsing import Splice
from mlirls.ir.problems import Place, Span
from mlirls.ir.tree import Argument, Definition, Node, Region
from mlirls.syntax.tree_parser import LABEL, UNCLOSED
from mlirls.text.buffer import Change


def shift(splice: Splice, change: Change) -> None:
    """Move all that follows the new ops, in their region and in those around it."""
    block, index, growth = splice.block, splice.first + len(splice.nodes), change.growth
    while growth:
        region = block.region
        for node in block.nodes[index:]:
            node.offset += growth
        for later in region.blocks[region.blocks.index(block) + 1 :]:
            later.offset += growth
            for node in later.nodes:
                node.offset += growth
        region.length += growth
        if (owner := region.owner) is None:
            return
        owner.length += growth
        for other in owner.regions:
            if other.offset > region.offset:
                other.offset += growth
        if owner.syntax:
            _shift_notes(owner, change.start - owner.start, growth)
        block, index = owner.block, owner.block.index_at(owner.offset) + 1


def _shift_notes(node: Node, after: int, growth: int) -> None:
    def shifted(span: Span) -> Span:
        return span.shifted(growth) if span.start > after else span

    def moved(place: Place) -> Place:
        return shifted(place) if isinstance(place, Span) else place

    notes = node.syntax
    assert notes
    notes.location_aliases = tuple((name, shifted(span)) for name, span in notes.location_aliases)
    notes.problems = tuple(
        problem
        if problem is UNCLOSED
        else replace(
            problem,
            at=moved(problem.at),
            fixes=tuple(
                fix._replace(edits=tuple(edit._replace(at=moved(edit.at)) for edit in fix.edits))
                for fix in problem.fixes
            ),
        )
        for problem in notes.problems
    )


def bind_all(region: Region) -> None:
    values: dict[str, Definition] = {}
    for block in region.blocks:
        for argument in block.arguments:
            if not argument.is_guess:
                values.setdefault(argument.name, argument)
        for node in block.nodes:
            for name, _ in node.results:
                values.setdefault(name, node)
    for argument in region.blocks[0].arguments:
        values.setdefault(argument.name, argument)
    region.values = values


def rebind(region: Region, names: set[str], mentioning: set[Node]) -> None:
    """Find each name's first definition again, among the ops whose text has it."""
    candidates: list[tuple[int, str, Definition]] = []

    def add(arguments: list[Argument]) -> None:
        for argument in arguments:
            candidates.append(
                (region.length if argument.is_guess else argument.block.offset - 1, argument.name, argument)
            )

    add(region.blocks[0].arguments)
    for node in mentioning:
        if node.block.region is region:
            candidates += [(node.offset, name, node) for name, _ in node.results]
            if node.signature is LABEL:
                add(node.block.arguments)
    for name in names:
        region.values.pop(name, None)
    for _, name, definition in sorted(candidates, key=lambda candidate: candidate[0]):
        if name in names:
            region.values.setdefault(name, definition)


def dismantle(tops: Iterable[Node]) -> None:
    """Break the cycles of ops that left the tree, so that they are freed at once. A region that was reused stays."""
    pending = [node for node in tops if node.regions]
    while pending:
        node = pending.pop()
        for region in node.regions:
            if region.owner is node and region.is_postponed:
                region.owner = None
            elif region.owner is node:
                for block in region.blocks:
                    pending += [inner for inner in block.nodes if inner.regions]
                    block.nodes, block.arguments = [], []
                region.blocks, region.values, region.cache, region.owner = [], {}, None, None
