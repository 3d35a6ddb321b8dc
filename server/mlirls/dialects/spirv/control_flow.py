"""Branches, and the structured regions of loops and selections."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.branches import case_fields, check_successors, nested_positions, read_case, read_destination
from mlirls.dialects.spirv import dialect
from mlirls.dialects.spirv.enums import enum_named, read_keyword_attribute, set_enum
from mlirls.ir.attributes import ArrayAttr, ElementsAttr, IntegerAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import I1, I32, Type
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import enum_value
from mlirls.verify.view import Block, Op

_LOOP, _SELECTION, _MERGE = "spirv.mlir.loop", "spirv.mlir.selection", "spirv.mlir.merge"
_CONTROLS = {_LOOP: ("loop_control", "LoopControl"), _SELECTION: ("selection_control", "SelectionControl")}


@dialect.rule("spirv.Branch")
def branch_fits_its_target(op: Op) -> Iterator[Problem]:
    """The target gets an operand for each of its arguments, of the same type."""
    yield from check_successors(op, "targetOperands")


@dialect.syntax("spirv.BranchConditional")
def read_conditional_branch(p: OpParser) -> None:
    p.add_operand(p.operand(), I1)
    start = p.position
    if p.accept("["):
        if_true = p.attribute_of_kind(IntegerAttr, I32)
        p.expect(",")
        weights = ArrayAttr((if_true, p.attribute_of_kind(IntegerAttr, I32)))
        p.expect("]")
        p.set("branch_weights", weights, start)
    sizes = [1]
    for _ in ("true", "false"):
        p.expect(",")
        destination = read_destination(p)
        p.add_successor(destination.block)
        p.add_operands(destination.uses, destination.types)
        sizes.append(len(destination.uses))
    p.set_segments(sizes)


@dialect.rule("spirv.BranchConditional")
def conditional_branch_fits_its_targets(op: Op) -> Iterator[Problem]:
    """Each target gets operands that fit its arguments. If there are weights, there are two, and not both are zero."""
    yield from check_successors(op, "trueTargetOperands", "falseTargetOperands")
    if op.has("branch_weights"):
        if len(weights := op.integers("branch_weights")) != 2:
            yield op.error("must have exactly two branch weights", "branch_weights")
        if not any(weights):
            yield op.error("branch weights cannot both be zero", "branch_weights")


@dialect.directive("SwitchOpCases")
def read_switch_cases(p: OpParser, selector: Type) -> tuple[object, ...]:
    p.expect("default", ":")
    default, cases = read_destination(p), []
    while p.accept(","):
        cases.append(read_case(p))
    return *default, *case_fields(selector, cases)


@dialect.rule("spirv.Switch")
def each_literal_has_a_target(op: Op) -> Iterator[Problem]:
    """A switch has a literal of the selector's type for each target but the default, and each target gets operands that
    fit its arguments.
    """
    yield from check_successors(op, "defaultOperands", *nested_positions(op, "targetOperands", "case_operand_segments"))
    literals, targets = op.get("literals", ElementsAttr), op.successor_count - 1
    if literals and literals.type.element is not (selector := op.type("selector")):
        message = f"'selector' type ('{selector}') should match literals type ('{literals.type.element}')"
        yield op.error(message, "literals")
    if (count := literals.type.element_count if literals else 0) != targets:
        yield op.error(f"number of literals ({count}) should match number of targets ({targets})", "literals")


@dialect.rule("spirv.Unreachable")
def unreachable_is_not_the_entry(op: Op) -> Iterator[Problem]:
    """`spirv.Unreachable` does not end an entry block, which is always reached."""
    if op.block == op.block.region.entry:
        yield op.error("cannot be used in reachable block")


@dialect.syntax(_LOOP, _SELECTION)
def read_structured_region(p: OpParser) -> None:
    attribute, enum = _CONTROLS[p.name]
    if p.accept("control"):
        p.expect("(")
        read_keyword_attribute(p, attribute, enum)
        p.expect(")")
    else:
        set_enum(p, attribute, enum_value(enum_named(p, enum), 0))
    if p.definition.results and p.accept("->"):
        p.add_results(*p.types())
    p.add_region(p.region())


def _only_op(block: Block, name: str) -> Op | None:
    ops = block.ops
    return ops[0] if all(op.is_a(name) for op in ops) and len(ops) == 1 else None


def _successors(block: Block) -> list[Block]:
    last = block.last
    return last.successors if last else []


@dialect.rule(_LOOP, _SELECTION)
def region_ends_in_its_merge_block(op: Op) -> Iterator[Problem]:
    """The last block of a selection or a loop holds just `spirv.mlir.merge`. It is not the only block, and no other
    ends in a merge.
    """
    if not (blocks := op.regions[0].blocks):
        return
    if not _only_op(blocks[-1], _MERGE):
        yield op.error("last block must be the merge block with only one 'spirv.mlir.merge' op")
    if any((last := block.last) and last.name == _MERGE for block in blocks[:-1]):
        yield op.error("should not have 'spirv.mlir.merge' op outside the merge block")
    if len(blocks) == 1:
        missing = (
            "an entry block branching to the loop header block" if op.name == _LOOP else "a selection header block"
        )
        yield op.error(f"must have {missing}")


@dialect.rule(_LOOP)
def loop_has_a_header_and_a_continue_block(op: Op) -> Iterator[Problem]:
    """A loop's entry block only branches to the header, which comes next. The continue block stands before the merge
    block, and is the only other that branches to the header.
    """
    if len(blocks := op.regions[0].blocks) < 2:
        return
    if len(blocks) == 2:
        yield op.error("must have a loop header block branched from the entry block")
    header = blocks[1]
    if not (branch := _only_op(blocks[0], "spirv.Branch")) or branch.successors != [header]:
        yield op.error("entry block must only have one 'spirv.Branch' op to the second block")
    if len(blocks) == 3:
        yield op.error("requires a loop continue block branching to the loop header block")
    if header not in _successors(blocks[-2]):
        yield op.error("second to last block must be the loop continue block that branches to the loop header block")
    if any(header in _successors(block) for block in blocks[2:-2]):
        yield op.error("can only have the entry and loop continue block branching to the loop header block")
