"""Where an op may stand, and what its regions must look like: the traits that need the tree."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.catalog.predicates import accepts_blocks
from mlirls.ir.attributes import StringAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import NAME, Code, Note, Part, Problem, Remedy
from mlirls.ir.tree import Block, Node, Region, Status
from mlirls.ir.types import TOKEN
from mlirls.verify import scopes
from mlirls.verify.inspection import Inspection

TRAITS = frozenset(("IsTerminator", "HasParent", "SymbolOpInterface"))
"""An op without regions or successors needs these checks only if it has one of these."""

_VISIBILITY = Part("attribute", "sym_visibility")
_VISIBILITIES = ("public", "private", "nested")


def check_structure(node: Node, inspection: Inspection) -> Iterator[Problem]:
    """Only the first problem counts."""
    definition = node.signature.definition
    if node.successors and _is_followed(node):
        yield Problem(Code.STRUCTURE, "operation with block successors must terminate its parent block")
    if definition is None:
        for region in node.regions:
            if len(region.blocks) > 1:
                yield from _check_terminators(node, region)
        return
    parent = node.parent or inspection.module
    if "HasParent" in definition.traits:
        yield from _check_parent(node, parent, definition.traits["HasParent"], inspection)
    if "IsTerminator" in definition.traits and _is_followed(node):
        yield _error(node, "must be the last operation in the parent block")
    if "SymbolOpInterface" in definition.traits:
        yield from _check_symbol(node, parent, inspection)
    if node.regions:
        yield from _check_regions(node, definition)


def check_symbol_is_unique(node: Node, name: str, inspection: Inspection) -> Problem | None:
    if not scopes.has_trait(node.parent or inspection.module, "SymbolTable"):
        return None
    inspection.watch(f"@{name}")
    first = scopes.symbols(node.block.region)[name]
    if first is node:
        return None
    at = Part("attribute", "sym_name")
    notes = (Note("see existing symbol definition here", first, at),)
    return Problem(Code.REDEFINITION, f"redefinition of symbol named '{name}'", at, notes=notes)


def _error(node: Node, message: str, at: Part = NAME) -> Problem:
    return Problem(Code.STRUCTURE, f"'{node.signature.name}' op {message}", at)


def _is_followed(node: Node) -> bool:
    """Text that we could not read may be a stray part of the op, and has its own error."""
    nodes = node.block.nodes
    if node.length == 0 or nodes[-1] is node:
        return False
    status = nodes[node.block.index_at(node.offset) + 1].signature.status
    return status is Status.COMPLETE


def _check_parent(node: Node, parent: Node, allowed: tuple[str, ...], inspection: Inspection) -> Iterator[Problem]:
    if parent.signature.name in allowed:
        return
    is_named_surely = bool(parent.signature.definition) or parent.signature.is_complete
    # A syntax that we could not read may stand for a nest of its dialect's ops.
    if parent.signature.status is Status.OPAQUE and parent.signature.definition:
        is_named_surely = not any(name.startswith(f"{parent.signature.definition.dialect}.") for name in allowed)
    if is_named_surely and allowed and all("." in name for name in allowed):
        if _is_parent_in_another_version(node, parent, inspection):
            return
        yield _error(node, f"expects parent op {'to be one of ' * (len(allowed) > 1)}'{', '.join(allowed)}'")


def _is_parent_in_another_version(node: Node, parent: Node, inspection: Inspection) -> bool:
    """A terminator's text is the same in every version, so it may have been read as one that lacks its parent."""
    target = inspection.rulebook.target
    twins = (edition.catalog.op(node.signature.name) for edition in target.editions)
    return any(twin and parent.signature.name in twin.traits.get("HasParent", ()) for twin in twins)


def _check_symbol(node: Node, parent: Node, inspection: Inspection) -> Iterator[Problem]:
    signature = node.signature
    assert signature.definition
    if signature.symbol_name is None:
        declared = signature.definition.attributes.get("sym_name")
        # A project's C++ may keep the name elsewhere, or do without.
        if not (declared.optional if declared else inspection.rulebook.target.is_novel(signature.definition)):
            yield _error(node, "requires string attribute 'sym_name'")
        return
    visibility = signature.attributes.get("sym_visibility")
    at = _VISIBILITY
    if visibility and not isinstance(visibility, StringAttr):
        yield _error(
            node, f"requires visibility attribute 'sym_visibility' to be a string attribute, but got {visibility}", at
        )
    elif isinstance(visibility, StringAttr) and visibility.value not in _VISIBILITIES:
        yield _error(
            node, f'visibility expected to be one of ["public", "private", "nested"], but got {visibility}', at
        )
    has_own_words = "InModuleScope" in signature.definition.traits
    if parent.signature.definition and not has_own_words and not scopes.has_trait(parent, "SymbolTable"):
        yield _error(node, "symbol's parent must have the SymbolTable trait")


def _check_regions(node: Node, definition: OpDef) -> Iterator[Problem]:
    traits = definition.traits
    for index, region in enumerate(node.regions):
        if region.is_implied or region.is_guess or not definition.regions:
            continue
        # A region may start far below its op, so its faults are shown on the op's name.
        blocks = region.blocks
        declared = definition.regions[min(index, len(definition.regions) - 1)]
        if "SingleBlock" in traits and len(blocks) > 1:
            yield _error(node, f"expects region #{index} to have 0 or 1 blocks")
        if accepts_blocks(declared, len(blocks)) is False:
            named = f" ('{declared.name}')" if declared.name else ""
            yield _error(node, f"region #{index}{named} failed to verify constraint: {declared.summary}")
        if "HasOnlyGraphRegion" in traits and len(blocks) > 1:
            yield _error(node, f"expects graph region #{index} to have 0 or 1 blocks")
        if "SymbolTable" in traits and len(blocks) != 1:
            yield _error(node, "Operations with a 'SymbolTable' must have exactly one block")
        if not blocks:
            continue
        if "NoRegionArguments" in traits and blocks[0].arguments:
            yield _error(node, f"region{f' #{index}' * (len(node.regions) > 1)} should have no arguments")
        if blocks[0].arguments or len(blocks) > 1:
            yield from _check_token_arguments(blocks, "TokenProducerTrait" in traits)
        if "NoTerminator" in traits and len(blocks) == 1:
            continue
        if "SingleBlock" in traits and not region.terminator and not scopes.last_op(blocks[0]):
            yield _error(node, "expects a non-empty block")
        yield from _check_terminators(node, region)
        if implicit := traits.get("SingleBlockImplicitTerminator"):
            yield from _check_implicit_terminator(node, blocks[0], implicit[0])


def _check_token_arguments(blocks: list[Block], may_produce: bool) -> Iterator[Problem]:
    for block in blocks:
        for at, argument in enumerate(block.arguments):
            if argument.type is not TOKEN:
                continue
            if block is not blocks[0]:
                yield Problem(Code.STRUCTURE, f"token block argument #{at} is only allowed in a region entry block")
            elif not may_produce:
                message = f"token entry block argument #{at} requires the parent operation to have the"
                yield Problem(Code.STRUCTURE, f"{message} TokenProducerTrait")


def _check_terminators(node: Node, region: Region) -> Iterator[Problem]:
    for block in region.blocks[:-1] if region.terminator else region.blocks:
        last = scopes.last_op(block)
        if last is None:
            if not (block.nodes and block.nodes[0].syntax):
                yield Problem(
                    Code.STRUCTURE, "empty block: expect at least a terminator", remedy=Remedy.ADD_A_TERMINATOR
                )
        elif last.signature.is_complete and last.signature.definition:
            if not scopes.has_trait(last, "IsTerminator"):
                message = f"block with no terminator, has '{last.signature.name}' as its last op"
                notes = (Note("in a region of this op", node),)
                yield Problem(Code.STRUCTURE, message, notes=notes, node=last, remedy=Remedy.ADD_A_TERMINATOR)


def _check_implicit_terminator(node: Node, block: Block, wanted: str) -> Iterator[Problem]:
    last = scopes.last_op(block)
    if last and last.signature.is_complete and last.signature.name != wanted and "." in wanted:
        if scopes.has_trait(last, "IsTerminator") or not block.region.terminator:
            yield _error(node, f"expects regions to end with '{wanted}', found '{last.signature.name}'")
