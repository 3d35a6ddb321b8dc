"""The atomic reads, writes, updates and captures that OpenACC and OpenMP have in common."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared import dialect
from mlirls.dialects.shared.functions import differ
from mlirls.ir.problems import Code, Part, Problem, Undecided
from mlirls.ir.types import MemRefType, Type
from mlirls.verify.view import Op

_READ, _WRITE, _UPDATE = "AtomicReadOpInterface", "AtomicWriteOpInterface", "AtomicUpdateOpInterface"
_READ_THEN_CHANGE = "captured variable in atomic.read must be updated in second operation"
_CAPTURES = {
    (_UPDATE, _READ): "updated variable in atomic.update must be captured in second operation",
    (_READ, _UPDATE): _READ_THEN_CHANGE,
    (_READ, _WRITE): _READ_THEN_CHANGE,
}
"""The pairs that a capture may hold, and MLIR's words if they are on different variables."""


def _points_elsewhere(op: Op, type: Type) -> bool:
    pointer = op.type("x")
    return isinstance(pointer, MemRefType) and differ(pointer.element, type)


@dialect.trait_rule(_READ)
def atomic_read_goes_elsewhere(op: Op) -> Iterator[Problem]:
    """An atomic read stores to another place than the one that it reads."""
    if op.value("x") == op.value("v"):
        yield op.error("read and write must not be to the same location for atomic reads", "v", plain=True)


@dialect.trait_rule(_WRITE)
def atomic_write_stores_an_element(op: Op) -> Iterator[Problem]:
    """An atomic write stores a value of the type that its address points to."""
    if _points_elsewhere(op, op.type("expr")):
        yield op.error("address must dereference to value type", "expr", code=Code.TYPE_MISMATCH, plain=True)


@dialect.trait_rule(_UPDATE)
def atomic_update_keeps_the_type(op: Op) -> Iterator[Problem]:
    """An atomic update's region takes one value and yields one, both of the type that its address points to."""
    block = op.regions[0].blocks[0]
    if len(block.argument_types) != 1:
        yield op.error("the region must accept exactly one argument", Part("region"), plain=True)
    if _points_elsewhere(op, type := block.argument_types[0]):
        pointer = "a pointer type whose element type is the same as that of the region argument"
        yield op.error(f"the type of the operand must be {pointer}", "x", code=Code.TYPE_MISMATCH, plain=True)
    yielded = block.ops[-1].operand_types
    if len(yielded) != 1:
        yield op.error("only updated value must be returned", plain=True)
    if differ(yielded[0], type):
        yield op.error("input and yielded value must have the same type", code=Code.TYPE_MISMATCH, plain=True)


@dialect.trait_rule("AtomicCaptureOpInterface")
def capture_pairs_two_ops_on_one_variable(op: Op) -> Iterator[Problem]:
    """An atomic capture holds two ops on one variable: an update and then a read, or a read and then an update or a
    write.
    """
    ops = op.regions[0].blocks[0].ops
    if len(ops) != 3:
        message = "expected three operations in atomic.capture region (one terminator, and two atomic ops)"
        yield op.error(message, plain=True)
    first, second, _ = ops
    if "omp.atomic.compare" in (first.name, second.name):
        raise Undecided
    pair = next((pair for pair in _CAPTURES if first.has_trait(pair[0]) and second.has_trait(pair[1])), None)
    if pair is None:
        yield first.error("invalid sequence of operations in the capture region", plain=True)
    elif first.value("x") != second.value("x"):
        yield first.error(_CAPTURES[pair], "x", plain=True)
