"""Facts about a region that many checks share. Each is kept in the region until an edit drops it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from mlirls.ir.tree import Argument, Block, Definition, Node, Region, Status, split_use

T = TypeVar("T")


def _kept(compute: Callable[[Region], T]) -> Callable[[Region], T]:
    key = compute.__name__

    @wraps(compute)
    def kept(region: Region) -> T:
        if region.cache is None:
            region.cache = {}
        if key not in region.cache:
            region.cache[key] = compute(region)
        found: T = region.cache[key]
        return found

    return kept


def forget(edited: Region) -> None:
    """After the ops directly in a region have changed."""
    edited.cache = None
    region = edited.parent
    while region:
        if region.cache:
            region.cache.pop(users.__name__, None)
        region = region.parent


@_kept
def labels(region: Region) -> dict[str, Block]:
    return {block.label: block for block in reversed(region.blocks) if block.label}


@_kept
def symbols(region: Region) -> dict[str, Node]:
    """The first op with each name. An op that we could not read may only use the name, so any other goes first."""
    sure: dict[str, Node] = {}
    guessed: dict[str, Node] = {}
    for node in region.nodes():
        if (name := node.signature.symbol_name) is not None:
            if node.signature.is_complete:
                sure.setdefault(name, node)
            elif name not in guessed or (node.regions and not guessed[name].regions):
                guessed[name] = node
    return guessed | sure


@_kept
def module_bodies(region: Region) -> list[Region]:
    return [body for node in region.nodes() if node.signature.name == "builtin.module" for body in node.regions]


@_kept
def users(region: Region) -> dict[tuple[Definition, int], list[tuple[Node, int]]]:
    """For each value used in a region, at any depth: each op that uses it, and as which operand."""
    found = defaultdict(list)
    for top in region.nodes():
        for node in top.walk():
            for index in range(len(node.operands)):
                if value := resolve(node, index):
                    found[value].append((node, index))
    return dict(found)


def resolve(user: Node, index: int) -> tuple[Definition, int] | None:
    """What defines an operand, and the value's position there."""
    name, number = split_use(user.operands[index])
    definition = user.block.region.find(name)
    if definition is None:
        return None
    if isinstance(definition, Argument):
        return definition, definition.position
    return definition, definition.result_position(name) + number


def last_op(block: Block) -> Node | None:
    """The last one written, if any."""
    for node in reversed(block.nodes):
        if node.signature.status is not Status.DIRECTIVE:
            return node
    return None


def has_trait(node: Node | None, trait: str) -> bool:
    definition = node.signature.definition if node else None
    return definition is not None and trait in definition.traits
