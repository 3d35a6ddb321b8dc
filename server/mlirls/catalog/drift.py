"""Whether another version of a definition, or a project's copy, is still the one that a hand-written hook knows."""

from __future__ import annotations

import re
from collections.abc import Mapping

from mlirls.ir.definitions import OpDef, ParametricDef

_DIRECTIVE = re.compile(r"custom<\w+>\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")


def renamed_groups(known: OpDef, other: OpDef) -> dict[str, str]:
    """The other name of each group of operands or results that kept its place and lost its name."""
    if known is other:
        return {}
    return {
        ours.name: theirs.name
        for sides in ((known.operands, other.operands), (known.results, other.results))
        if len(sides[0]) == len(sides[1])
        for ours, theirs in zip(*sides, strict=True)
        if ours.name not in other.groups and theirs.name not in known.groups
    }


def _shape(op: OpDef, names: Mapping[str, str], shared: set[str]) -> object:
    """An optional attribute that only one of the two has makes no difference."""
    attributes = {names.get(name, name): held for name, held in op.attributes.items()}
    return (
        [[(names.get(group.name, group.name), group.arity) for group in side] for side in (op.operands, op.results)],
        {
            name: (held.constraint.storage, held.optional)
            for name, held in attributes.items()
            if not held.optional or name in shared
        },
        [[part.variadic for part in parts] for parts in (op.regions, op.successors)],
        op.traits.get("SingleBlockImplicitTerminator"),
    )


def has_same_shape(known: OpDef, other: OpDef, renamed: Mapping[str, str]) -> bool:
    """`renamed` has the names that `other` gives to parts of `known`."""
    if known is other:
        return True
    names = {**renamed_groups(known, other), **renamed}
    shared = {names.get(name, name) for name in known.attributes} & other.attributes.keys()
    return _shape(known, names, shared) == _shape(other, {}, shared)


def _directives(op: OpDef) -> set[str]:
    return set(_DIRECTIVE.findall("".join((op.format or "").split())))


def has_same_syntax(known: OpDef, other: OpDef) -> bool:
    """Whether the hand-written parser of `known`, or its `custom<>` directives, also serve `other`."""
    if known is other:
        return True
    if other.format is None:
        return known.format is None and other.has_custom_syntax and has_same_shape(known, other, {})
    return known.format is not None and _directives(other) <= _directives(known)


def has_same_parameters(known: ParametricDef, other: ParametricDef) -> bool:
    return known is other or [(p.name, p.kind) for p in known.params] == [(p.name, p.kind) for p in other.params]
