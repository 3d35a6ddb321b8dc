"""Whether a project's copy of an upstream op is still the op that our hand-written hooks know."""

from __future__ import annotations

from mlirls.catalog.model import OpDef
from mlirls.catalog.store import Catalog


def _shape(op: OpDef) -> object:
    return (
        [(group.name, group.arity) for group in (*op.operands, *op.results)],
        len(op.operands),
        {name: (held.constraint.storage, held.optional) for name, held in op.attributes.items()},
        [(part.name, part.variadic) for parts in (op.regions, op.successors) for part in parts],
        "".join((op.format or "").split()),
    )


def has_changed_shape(op: OpDef) -> bool:
    """Also true of an op that ours lacks, in a dialect that we have."""
    upstream = Catalog.upstream()
    ours = upstream.op(op.name)
    return ours is not op and (_shape(ours) != _shape(op) if ours else op.dialect in upstream.dialect_names)
