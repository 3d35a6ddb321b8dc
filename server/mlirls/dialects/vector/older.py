"""The ops that the dialect has since dropped."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from mlirls.dialects.shared.shapes import shape_of
from mlirls.dialects.shared.warps import read_warp_execute, values_are_distributed_over_the_warp
from mlirls.dialects.vector import dialect
from mlirls.ir.attributes import IntegerAttr
from mlirls.ir.problems import Problem
from mlirls.verify.view import Op

dialect.syntax("vector.warp_execute_on_lane_0", until=19)(read_warp_execute)
dialect.rule("vector.warp_execute_on_lane_0", until=19)(values_are_distributed_over_the_warp)


@dialect.rule("vector.extractelement", "vector.insertelement", until=21)
def a_position_for_the_one_dimension(op: Op) -> Iterator[Problem]:
    """The vector has at most one dimension, and a position is given exactly if it has one."""
    vector = "vector" if op.name == "vector.extractelement" else "dest"
    rank = len(shape_of(op.type(vector)))
    if rank > 1:
        yield op.error("unexpected >1 vector rank", vector)
    if op.has("position") != bool(rank):
        message = "expected position for 1-D vector" if rank else "expected position to be empty with 0-D vector"
        yield op.error(message, "position")


@dialect.rule("vector.reshape", until=19)
def reshape_keeps_the_elements(op: Op) -> Iterator[Problem]:
    """Each side has its stated dimensions and then the fixed ones, and both have equally many elements."""
    fixed = op.integers("fixed_vector_sizes")
    sides = {"input": op.type("vector"), "output": op.result_type}
    for side, type in sides.items():
        if len(shape_of(type)) != len(op.types(f"{side}_shape")) + len(fixed):
            yield op.error(f"invalid {side} shape for vector type '{type}'", f"{side}_shape", plain=True)
    for dim in range(-len(fixed), 0):
        for side, type in sides.items():
            if shape_of(type)[dim] != fixed[dim]:
                message = f"fixed vector size must match {side} vector for dim {dim + len(fixed)}"
                yield op.error(message, "fixed_vector_sizes", plain=True)
    sizes = [[value.constant for value in op.values(f"{side}_shape")] for side in sides]
    known = [[size.value for size in side if isinstance(size, IntegerAttr)] for side in sizes]
    if list(map(len, known)) == list(map(len, sizes)) and prod(known[0]) != prod(known[1]):
        yield op.error("product of input and output shape sizes must match", "output_shape", plain=True)
