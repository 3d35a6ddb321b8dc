"""Where the value of a region's argument comes from."""

from __future__ import annotations

from mlirls.analysis.engine import Engine
from mlirls.dialects.sketching import Loop
from mlirls.ide.markup import code
from mlirls.ide.notation import operands_in
from mlirls.ir.tree import Argument, Node, Region


def origin(engine: Engine, argument: Argument) -> str:
    """A sentence, or nothing."""
    region = argument.block.region
    owner = region.owner
    definition = owner.signature.definition if owner else None
    if not (owner and definition and owner.signature.is_complete and argument.block is region.blocks[0]):
        return ""
    if loop := engine.registry.hooks(definition.dialect).loops.get(definition.name):
        return _in_loop(owner, loop, argument)
    if "LinalgOp" in definition.traits and argument.position < len(owner.operands):
        return f"An element of {code(owner.operands[argument.position])}."
    return ""


def _in_loop(owner: Node, loop: Loop, argument: Argument) -> str:
    block, initial = argument.block, operands_in(owner, loop.initial)
    from_end = argument.position - len(block.arguments)
    if block.region is not owner.regions[0] and loop.forwards:
        forwarded = _handed_on(owner.regions[0], from_end)
        return forwarded and f"The condition hands it {code(forwarded)}."
    if -from_end <= len(initial):
        yielded = _handed_on(owner.regions[-1], from_end)
        then = f", and is then the yielded {code(yielded)}" if yielded else ""
        return f"It starts as {code(initial[from_end])}{then}."
    bounds = [name for group in loop.bounds for name in operands_in(owner, group)[argument.position :][:1]]
    return "It counts from {} up to {}, in steps of {}.".format(*map(code, bounds)) if len(bounds) == 3 else ""


def _handed_on(region: Region, from_end: int) -> str:
    nodes = region.blocks[-1].nodes if region.blocks else []
    definition = nodes[-1].signature.definition if nodes else None
    is_there = definition and "IsTerminator" in definition.traits and -from_end <= len(nodes[-1].operands)
    return nodes[-1].operands[from_end] if is_there else ""
