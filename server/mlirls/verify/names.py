"""Values and blocks: each is defined once, in reach of its uses, and with the type that they state."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeGuard

from mlirls.ir.comparing import surely_differ
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import NAME, Code, Fix, Note, Part, Problem
from mlirls.ir.tree import Argument, Block, Definition, Node, Region, Signature, split_use
from mlirls.ir.types import Type, is_spelt
from mlirls.support.spelling import nearest
from mlirls.verify import dominance, scopes


def check_operands(node: Node, problems: list[Problem]) -> None:
    """For an op that was read in full."""
    block = node.block
    values = block.region.values
    mistyped: dict[Type, str] = {}
    for index, (name, stated) in enumerate(zip(node.operands, node.signature.operand_types, strict=True)):
        definition = values.get(name)
        # The common case: defined just above, with the right type.
        if definition is not None and definition.block is block:
            if isinstance(definition, Argument):
                if definition.type is stated:
                    continue
            elif definition.offset < node.offset and definition.signature.result_types == (stated,):
                continue
        problem = _check_operand(node, index, stated)
        if problem and problem.code is Code.TYPE_MISMATCH:
            if mistyped.setdefault(stated, name) != name:
                continue  # One written type often stands for many operands.
        if problem:
            problems.append(problem)


def _check_operand(node: Node, index: int, stated: Type) -> Problem | None:
    written = node.operands[index]
    name, number = split_use(written) if "#" in written else (written, 0)
    region, user, barrier = node.block.region, node, None
    while (definition := region.values.get(name)) is None:
        if region.owner is None:
            message = f"use of undeclared SSA value name '{name}'"
            return Problem(Code.UNDEFINED_VALUE, message, Part("operand", index), cause=(name, barrier))
        user = region.owner
        if barrier is None and scopes.has_trait(user, "IsIsolatedFromAbove"):
            barrier = user
        region = user.block.region
    if isinstance(definition, Argument):
        if definition.is_guess:
            return None
        count, actual = 1, definition.type
    elif not definition.signature.is_complete:
        return None
    else:
        count, actual = dict(definition.results)[name], definition.result_type(name, number)
    if number >= count:
        message = f"reference to invalid result number: '{name}' has {count}"
        return Problem(Code.UNDEFINED_VALUE, message, Part("operand", index), notes=_defined_here(definition, name))
    if actual is not stated and surely_differ(actual, stated):
        message = f"use of value '{name}' expects different type than prior uses: '{stated}' vs '{actual}'"
        if (definition.block if isinstance(definition, Argument) else definition).offset > user.offset:
            message += f"; the later definition of SSA value '{name}#{number}' has type '{actual}'"
        return Problem(
            Code.TYPE_MISMATCH,
            message,
            Part("operand", index),
            fixes=(Fix.replace(Part("operand_type", index), str(actual), f"Change the stated type to '{actual}'"),)
            * is_spelt(actual),
            notes=_defined_here(definition, name),
            # MLIR meets the uses in an op's regions before the op's own, so each kind is shown once.
            cause=(definition, written, stated, bool(node.regions)),
            blames=definition if _may_be_mistyped(definition, user) else None,
        )
    if barrier:
        message = f"'{node.signature.name}' op using value defined outside the region"
        notes = (Note("required by region isolation constraints", barrier), *_defined_here(definition, name))
        return Problem(Code.ISOLATION, message, Part("operand", index), notes=notes, cause=(name, barrier))
    if not _reaches(definition, user):
        message = f"operand #{index} does not dominate this use"
        notes = _defined_here(definition, name)
        return Problem(Code.DOMINANCE, message, Part("operand", index), notes=notes, cause=(definition, name))
    return None


def _may_be_mistyped(definition: Definition, user: Node) -> TypeGuard[Node]:
    """Whether an error on a value's op would cast doubt on the value's type. A region's error would not."""
    return isinstance(definition, Node) and definition.offset < user.offset and not definition.regions


def _reaches(definition: Definition, user: Node) -> bool:
    """`user` is in the definition's region: the op itself, or its ancestor there."""
    block = user.block
    if definition.block is block:
        if isinstance(definition, Argument) or definition.offset < user.offset:
            return True
    elif not dominance.is_reachable(block) or dominance.dominates(definition.block, block):
        return True
    return not dominance.is_ordered(block.region) or not dominance.is_reachable(block)


def place_of(definition: Definition, name: str) -> tuple[Node, Part]:
    """The op or label in whose text a value is named."""
    if isinstance(definition, Node):
        return definition, Part("result", [result for result, _ in definition.results].index(name))
    block = definition.block
    holder = block.nodes[0] if block.label and not definition.is_guess else block.region.owner
    assert holder
    return holder, Part("argument", name)


def _defined_here(definition: Definition, name: str, words: str = "defined here") -> tuple[Note, ...]:
    return (Note(f"'{name}' is {words}", *place_of(definition, name)),)


def check_results(node: Node, problems: list[Problem]) -> None:
    region = node.block.region
    for index, (name, _) in enumerate(node.results):
        earlier: Definition | None = region.values[name]
        if earlier is node and not (index and name in dict(node.results[:index])):
            earlier = _earlier_outside(region, name)
        if earlier and (problem := _redefinition(name, earlier, Part("result", index))):
            problems.append(problem)


def check_arguments(block: Block, problems: list[Problem]) -> None:
    for argument in block.arguments:
        if not argument.is_guess:
            first = block.region.values[argument.name]
            earlier = _earlier_outside(block.region, argument.name) if first is argument else first
            if earlier and (problem := _redefinition(argument.name, earlier, Part("argument", argument.name))):
                in_use = f"region entry argument '{argument.name}' is already in use"
                problems.append(problem if block.label else replace(problem, message=in_use))


def _redefinition(name: str, earlier: Definition, at: Part) -> Problem | None:
    if earlier.is_guess if isinstance(earlier, Argument) else not earlier.signature.is_complete:
        return None
    notes = _defined_here(earlier, name, "previously defined here")
    return Problem(Code.REDEFINITION, f"redefinition of SSA value '{name}'", at, notes=notes)


def _earlier_outside(region: Region, name: str) -> Definition | None:
    """An op that we could not read may let its regions shadow names."""
    if not (region.owner and region.owner.block.region.find(name)):
        return None
    while (owner := region.owner) and owner.signature.is_complete and not region.is_guess:
        if (definition := owner.signature.definition) and "IsIsolatedFromAbove" in definition.traits:
            if _may_shadow(owner.signature, definition):
                return None
        region = owner.block.region
        if found := region.values.get(name):
            offset = found.block.offset if isinstance(found, Argument) else found.offset + 1
            if offset <= owner.offset:
                return found
    return None


def _may_shadow(signature: Signature, isolated: OpDef) -> bool:
    """Only a parser in C++ can ask for that, and the one that functions share does not."""
    return not signature.is_generic and isolated.format is None and "FunctionOpInterface" not in isolated.traits


def check_label(node: Node, problems: list[Problem]) -> None:
    block = node.block
    if block.label and (first := scopes.labels(block.region)[block.label]) is not block:
        notes = (Note("previously defined here", first.nodes[0]),)
        problems.append(Problem(Code.REDEFINITION, f"redefinition of block '{block.label}'", NAME, notes=notes))
    elif not (node.syntax and node.syntax.problems):
        check_arguments(block, problems)


def check_successors(node: Node, problems: list[Problem]) -> None:
    region = node.block.region
    labels = scopes.labels(region)
    for index, name in enumerate(node.successors):
        at = Part("successor", index)
        if name not in labels:
            near = nearest(name, labels)
            message = f"reference to an undefined block '{name}'"
            fixes = (Fix.replace(at, near),) if near else ()
            problems.append(Problem(Code.UNDEFINED_BLOCK, message, at, fixes=fixes, cause=(name, region), meant=near))
        elif labels[name] is region.blocks[0]:
            problems.append(Problem(Code.STRUCTURE, "entry block of region may not have predecessors", at))


def nearest_value(node: Node, name: str) -> str | None:
    """The value in scope that an undefined name most likely misspells."""
    if len(name) < 3 or name[1:].isdigit():
        return None
    own = {result for result, _ in node.results}
    region: Region | None = node.block.region
    while region:
        if found := nearest(name, region.values, unless=own):
            return found
        region = None if scopes.has_trait(region.owner, "IsIsolatedFromAbove") else region.parent
    return None
