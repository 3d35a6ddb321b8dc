"""`pack` and `unpack`, which move between a tensor and its tiles."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.linalg import dialect
from mlirls.dialects.shared.fixes import (
    results_as,
)
from mlirls.dialects.shared.packing import packed_type_has_the_tiles, partial_tiles_are_padded
from mlirls.dialects.shared.shapes import as_kind
from mlirls.ir.problems import Problem
from mlirls.ir.tree import Signature
from mlirls.ir.types import MemRefType, ShapedType, TensorType, Type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_RELAYOUTS = ("linalg.pack", "linalg.unpack")


@dialect.infers(*_RELAYOUTS, since=TRUNK)
def a_result_for_tensors(signature: Signature) -> list[Type]:
    source, dest = signature.operand_types[:2]
    return [] if isinstance(source, MemRefType) else [dest]


dialect.carries_over(*_RELAYOUTS, since=TRUNK)


@dialect.rule(*_RELAYOUTS, since=TRUNK)
def sides_are_both_tensors_or_both_memrefs(op: Op) -> Iterator[Problem]:
    """Both sides are ranked and of one kind. Between tensors, the result is the new destination."""
    source, dest = (as_kind(op.type(side), ShapedType) for side in ("source", "dest"))
    if op.result_types and op.result_type is not dest:
        yield op.error(
            "failed to verify that result type matches type of dest",
            "result",
            fix=results_as(op, dest) if isinstance(dest, TensorType) else None,
        )
    if source.shape is None or dest.shape is None:
        yield op.error("expected both source and destination to have rank", plain=True)
    if type(source) is not type(dest):
        yield op.error("mixing tensor and buffer semantics is not allowed", "dest", plain=True)
    if isinstance(dest, TensorType) and not op.result_types:
        yield op.error("expected 1 result, got 0", plain=True)


dialect.rule(*_RELAYOUTS)(packed_type_has_the_tiles)
dialect.rule("linalg.pack")(partial_tiles_are_padded)
