"""Whether a project's copy of an upstream definition is still the one that our hand-written hooks know."""

from __future__ import annotations

import re

from mlirls.catalog.model import OpDef, ParametricDef
from mlirls.catalog.store import Catalog

_DIRECTIVE = re.compile(r"custom<\w+>\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")


def _shape(op: OpDef, other: OpDef) -> object:
    """An optional attribute that only one of the two has makes no difference."""
    attributes = [held for name, held in op.attributes.items() if not held.optional or name in other.attributes]
    return (
        [[(group.name, group.arity) for group in side] for side in (op.operands, op.results)],
        {held.name: (held.constraint.storage, held.optional) for held in attributes},
        [[part.variadic for part in parts] for parts in (op.regions, op.successors)],
        op.traits.get("SingleBlockImplicitTerminator"),
    )


def _directives(op: OpDef) -> set[str]:
    return set(_DIRECTIVE.findall("".join((op.format or "").split())))


def has_changed_shape(op: OpDef) -> bool:
    """Also true of an op that ours lacks, in a dialect that we have."""
    upstream = Catalog.upstream()
    ours = upstream.op(op.name)
    if ours is None:
        return op.dialect in upstream.dialect_names
    return ours is not op and _shape(ours, op) != _shape(op, ours)


def has_changed_parameters(definition: ParametricDef | None, is_type: bool) -> bool:
    if definition is None:
        return False
    upstream = Catalog.upstream()
    ours = upstream.type(definition.name) if is_type else upstream.attribute(definition.name)
    if ours is None or ours is definition:
        return False
    return [(each.name, each.kind) for each in ours.params] != [(each.name, each.kind) for each in definition.params]


def has_lost_trait(op: OpDef, trait: str) -> bool:
    """Whether only our version of the op has a trait: the project's may have it under another name."""
    ours = Catalog.upstream().op(op.name)
    return ours is not None and trait in ours.traits and trait not in op.traits


def has_changed_syntax(op: OpDef) -> bool:
    """Whether our hand-written parser or `custom<>` directives may misread it."""
    ours = Catalog.upstream().op(op.name)
    if ours is None or ours is op:
        return has_changed_shape(op)
    if op.format is None:
        return ours.format is not None or not op.has_custom_syntax or has_changed_shape(op)
    return ours.format is None or not _directives(op) <= _directives(ours)
