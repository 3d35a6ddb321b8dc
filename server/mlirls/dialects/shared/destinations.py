"""Ops in destination-passing style: each tensor that they write to is tied to a result."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared import dialect
from mlirls.ir.problems import Fix, Part, Problem, Undecided
from mlirls.ir.types import MemRefType, TensorType
from mlirls.verify.view import Op

_INIT_GROUPS = ("outputs", "inits", "init", "output", "dest", "destination")
_OTHER_INIT_GROUPS = {"vector.transfer_write": "base", "vector.transfer_read": None}
_KNOWN_DIALECTS = ("bufferization", "linalg", "scf", "shard", "tensor", "vector")


def init_positions(op: Op) -> range:
    """Which operands are written to. C++ says so, so it is undecided for a dialect that we do not know."""
    if op.definition.dialect not in _KNOWN_DIALECTS:
        raise Undecided
    usual = next((name for name in _INIT_GROUPS if name in op.definition.groups), None)
    group = _OTHER_INIT_GROUPS.get(op.name, usual)
    return op.positions(group) if group else range(0)


@dialect.trait_rule("DestinationStyleOpInterface", late=True)
def results_are_tied_to_inits(op: Op) -> Iterator[Problem]:
    """Each destination is a tensor or a memref, and each tensor among them has a result of the same type."""
    inits, types = init_positions(op), op.operand_types
    for at in inits:
        if not isinstance(types[at], TensorType | MemRefType):
            yield op.error(f"expected that operand #{at} is a tensor or a memref", Part("operand", at))
    tensors = [at for at in inits if isinstance(types[at], TensorType)]
    count = sum(isinstance(type, TensorType) for type in op.result_types)
    if count != len(tensors):
        yield op.error(
            f"expected the number of tensor results ({count}) to be equal to the number of output tensors "
            f"({len(tensors)})"
        )
    for at in tensors:
        tied = at - inits.start
        if tied >= len(op.result_types):
            yield op.error(f"expected operand #{at} to have a corresponding result", Part("operand", at))
        elif (result := op.result_types[tied]) is not types[at]:
            place = Part("result_type", tied)
            yield op.error(
                f"expected type of operand #{at} ('{types[at]}') to match type of corresponding result ('{result}')",
                place,
                fix=Fix.replace(place, str(types[at])),
            )
