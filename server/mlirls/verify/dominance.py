"""Which blocks of a region dominate which."""

from __future__ import annotations

from mlirls.ir.tree import Block, Region
from mlirls.verify import scopes


def is_ordered(region: Region) -> bool:
    """Whether a value must be defined before its use. In a graph region it need not."""
    if region.owner is None or not region.owner.signature.is_complete:
        return False
    if len(region.blocks) > 1:
        return True
    definition = region.owner.signature.definition
    return definition is not None and not definition.traits.keys() & {"RegionKindInterface", "HasOnlyGraphRegion"}


def is_reachable(block: Block) -> bool:
    return block is block.region.blocks[0] or block in _intervals(block.region)


def dominates(first: Block, second: Block) -> bool:
    """For a `second` that is reachable."""
    intervals = _intervals(first.region)
    return first in intervals and intervals[second].start in intervals[first]


def _intervals(region: Region) -> dict[Block, range]:
    """Each reachable block with the preorder numbers of its subtree in the dominator tree."""
    if region.cache is None or "dominance" not in region.cache:
        order, predecessors = _reverse_postorder(region)
        parents = _immediate_dominators(predecessors)
        sizes = [1] * len(order)
        for block in range(len(order) - 1, 0, -1):
            sizes[parents[block]] += sizes[block]
        starts, free = [0] * len(order), [1] * len(order)
        for block in range(1, len(order)):
            starts[block] = free[parents[block]]
            free[parents[block]] += sizes[block]
            free[block] = starts[block] + 1
        intervals = {block: range(start, start + size) for block, start, size in zip(order, starts, sizes, strict=True)}
        region.cache = {**(region.cache or {}), "dominance": intervals}
    found: dict[Block, range] = region.cache["dominance"]
    return found


def _reverse_postorder(region: Region) -> tuple[list[Block], list[list[int]]]:
    """The reachable blocks, and each one's predecessors by their places in that order."""
    labels = scopes.labels(region)

    def successors(block: Block) -> list[Block]:
        last = scopes.last_op(block)
        return [labels[name] for name in (last.successors if last else ()) if name in labels]

    entry = region.blocks[0]
    order, seen, stack = [], {entry}, [(entry, successors(entry))]
    while stack:
        block, pending = stack[-1]
        if not pending:
            order.append(stack.pop()[0])
        elif (following := pending.pop()) not in seen:
            seen.add(following)
            stack.append((following, successors(following)))
    order.reverse()
    places = {block: place for place, block in enumerate(order)}
    predecessors: list[list[int]] = [[] for _ in order]
    for place, block in enumerate(order):
        for following in successors(block):
            predecessors[places[following]].append(place)
    return order, predecessors


def _immediate_dominators(predecessors: list[list[int]]) -> list[int]:
    """The iterative algorithm of Cooper, Harvey and Kennedy."""
    parents = [0] + [-1] * (len(predecessors) - 1)
    changed = True
    while changed:
        changed = False
        for block in range(1, len(predecessors)):
            common, *others = (each for each in reversed(predecessors[block]) if parents[each] >= 0)
            for other in others:
                while common != other:
                    common, other = (parents[common], other) if common > other else (common, parents[other])
            changed |= parents[block] != common
            parents[block] = common
    return parents
