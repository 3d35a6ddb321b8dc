"""The ops that took over from those that the dialect dropped."""

from __future__ import annotations

from mlirls.dialects.successors import Call
from mlirls.dialects.vector import dialect
from mlirls.ir.types import INDEX

dialect.moved({"vector.warp_execute_on_lane_0": "gpu.warp_execute_on_lane_0"})


def _position(op: Call, at: int) -> str | None:
    """The new ops take only an `index`."""
    return f"[{''.join(op.operands[at:])}]" if all(type is INDEX for type in op.operand_types[at:]) else None


@dialect.successor("vector.extractelement")
def extract(op: Call) -> str | None:
    types = f"{op.result_types[0]} from {op.operand_types[0]}"
    return (position := _position(op, 1)) and f"vector.extract {op.operands[0]}{position}{op.attributes} : {types}"


@dialect.successor("vector.insertelement")
def insert(op: Call) -> str | None:
    values, types = ", ".join(op.operands[:2]), f"{op.operand_types[0]} into {op.operand_types[1]}"
    return (position := _position(op, 2)) and f"vector.insert {values}{position}{op.attributes} : {types}"


@dialect.successor("vector.splat")
def broadcast(op: Call) -> str:
    return f"vector.broadcast {op.operands[0]}{op.attributes} : {op.operand_types[0]} to {op.result_types[0]}"
