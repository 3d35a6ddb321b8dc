"""Where the ops that we read from a text differ from those in mlir-opt's generic print of it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import fields
from typing import Any, NamedTuple

from mlirls.ir.attributes import (
    FALSE,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceAttr,
    DictionaryAttr,
    DistinctAttr,
    LocationAttr,
)
from mlirls.ir.interning import Interned
from mlirls.ir.tree import Argument, Block, Definition, Node, Region, Signature, Status, split_use
from mlirls.syntax.errors import ParseError
from mlirls.syntax.values import Values

_FLOAT_TOLERANCE = 0.01
"""We keep a narrow float as it is written, and mlir-opt rounds it."""
_COMPUTED = ("indexing_maps", "linalg.memoized_indexing_maps")
_NOTHING = (ArrayAttr(()), DictionaryAttr(()), FALSE)


class Difference(NamedTuple):
    node: Node
    message: str


def alike(ours: Any, theirs: Any) -> bool:
    """Equal, but for what a print does not preserve and what we do not read."""
    if ours is theirs:
        return True
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=_FLOAT_TOLERANCE) or (math.isnan(ours) and math.isnan(theirs))
    if isinstance(ours, tuple) and isinstance(theirs, tuple):
        return len(ours) == len(theirs) and all(map(alike, ours, theirs))
    if not (isinstance(ours, Interned) and isinstance(theirs, Interned)):
        return bool(ours == theirs)
    if ours.is_foreign or theirs.is_foreign:
        return True
    match ours, theirs:
        case LocationAttr(), LocationAttr():
            return True
        case DistinctAttr(), DistinctAttr():
            return alike(ours.value, theirs.value)
        case DenseResourceAttr(), DenseResourceAttr():
            return alike(ours.type, theirs.type)
        case DenseElementsAttr(), DenseElementsAttr() if not (ours.values and theirs.values):
            return alike(ours.type, theirs.type)
    parts: Any = ours
    return type(ours) is type(theirs) and all(
        alike(getattr(ours, part.name), getattr(theirs, part.name)) for part in fields(parts) if part.compare
    )


def ops_of(holder: Region | Block) -> list[Node]:
    nodes = holder.nodes() if isinstance(holder, Region) else holder.nodes
    return [node for node in nodes if node.signature.status is not Status.DIRECTIVE]


class TreeComparison:
    def __init__(self, values: Values) -> None:
        self.values = values
        self.twins: dict[Definition, Definition] = {}
        self.ops: list[tuple[Node, Node]] = []

    def differences(self, ours: Region, theirs: Region) -> Iterator[Difference]:
        own, printed = ops_of(ours), ops_of(theirs)
        if [node.signature.name for node in own] != ["builtin.module"] and len(printed) == 1:
            printed = ops_of(printed[0].regions[0])
        yield from self._pair(own, printed)
        for node, twin in self.ops:
            yield from (Difference(node, message) for message in self._of_op(node, twin))

    def _pair(self, own: list[Node], printed: list[Node]) -> Iterator[Difference]:
        for node, twin in zip(own, printed, strict=False):
            if not node.signature.is_complete or not twin.signature.is_complete:
                if node.signature.definition and node.signature.status is Status.OPAQUE:
                    yield Difference(node, "it is opaque")
                continue
            if node.signature.name != twin.signature.name:
                yield Difference(node, f"mlir-opt has '{twin.signature.name}' here")
                return
            self.twins[node] = twin
            self.ops.append((node, twin))
            for region, other in zip(node.regions, twin.regions, strict=False):
                if not region.is_implied:
                    yield from self._pair_blocks(node, region, other)

    def _pair_blocks(self, owner: Node, ours: Region, theirs: Region) -> Iterator[Difference]:
        if len(ours.blocks) != len(theirs.blocks):
            yield Difference(owner, f"a region has {len(ours.blocks)} blocks, not {len(theirs.blocks)}")
            return
        for block, twin in zip(ours.blocks, theirs.blocks, strict=True):
            types, expected = (tuple(argument.type for argument in each.arguments) for each in (block, twin))
            if not alike(types, expected):
                yield Difference(owner, f"a block's arguments are {_shown(types)}, not {_shown(expected)}")
            self.twins.update(zip(block.arguments, twin.arguments, strict=False))
            own, printed = ops_of(block), ops_of(twin)
            if len(printed) - len(own) not in (0, int(ours.terminator is not None)):
                yield Difference(owner, f"a block has {len(own)} ops, not {len(printed)}")
            yield from self._pair(own, printed)

    def _of_op(self, node: Node, twin: Node) -> Iterator[str]:
        ours, theirs = node.signature, twin.signature
        for part in ("operand_types", "result_types", "region_count", "successor_count"):
            own, printed = getattr(ours, part), getattr(theirs, part)
            if not alike(own, printed):
                yield f"{part.replace('_', ' ')}: {_shown(own)}, not {_shown(printed)}"
            elif isinstance(own, tuple) and any(a.is_foreign > b.is_foreign for a, b in zip(own, printed, strict=True)):
                if not any(type.is_foreign for type in (*theirs.operand_types, *theirs.result_types)):
                    yield f"{part.replace('_', ' ')} are unknown: {_shown(own)}, not {_shown(printed)}"
        for position, (use, other) in enumerate(zip(node.operands, twin.operands, strict=False)):
            (source, number), expected = _source(node, use), _source(twin, other)
            if source in self.twins and (self.twins[source], number) != expected:
                yield f"operand #{position} is not {use}"
        for name in sorted(ours.attributes.keys() | theirs.attributes.keys()):
            own, printed = self._attribute(ours, name), self._attribute(theirs, name)
            if not alike(own, printed) and not (own is None and _may_be_implied(ours, name, printed)):
                yield f"attribute '{name}': {own}, not {printed}"

    def _attribute(self, signature: Signature, name: str) -> Attribute | None:
        """With its default."""
        declared = signature.definition.attributes.get(name) if signature.definition else None
        if name in signature.attributes or declared is None or declared.default is None:
            return signature.attributes.get(name)
        try:
            return self.values.parse_attribute(declared.default)
        except ParseError:
            return None


def _may_be_implied(signature: Signature, name: str, printed: Attribute | None) -> bool:
    """Whether MLIR may have added an attribute itself: as a cache, or as a default that C++ computes."""
    if name in _COMPUTED:
        return True
    if isinstance(printed, DenseArrayAttr):
        return not any(printed.values)
    declared = signature.definition.attributes.get(name) if signature.definition else None
    return bool(declared and declared.optional and printed in _NOTHING)


def _source(node: Node, use: str) -> tuple[Definition | None, int]:
    name, number = split_use(use)
    found = node.block.region.find(name)
    return found, 0 if found is None or isinstance(found, Argument) else found.result_position(name) + number


def _shown(value: object) -> str:
    return f"({', '.join(map(str, value))})" if isinstance(value, tuple) else str(value)
