"""The attributes that `transform` puts on any op, and on the arguments of its sequences."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.transform import dialect
from mlirls.dialects.transform.handles import CONSUMED, READONLY
from mlirls.ir.attributes import UNIT, Attribute, StringAttr
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.support.spelling import nearest
from mlirls.verify.view import Op

CONTAINER = "transform.with_named_sequence"
_TAG = "transform.target_tag"
_FLAGS = (CONSUMED, READONLY, "transform.silence_tracking_failures")
_KNOWN = (CONTAINER, _TAG, *_FLAGS)


@dialect.discardable_rule(CONTAINER)
def container_is_a_symbol_table(op: Op, _: Attribute) -> Iterator[Problem]:
    """Only an op with a symbol table, such as a module, is marked `transform.with_named_sequence`."""
    if not op.has_trait("SymbolTable"):
        message = f'"{CONTAINER}" attribute can only be attached to operations with symbol tables'
        yield op.error(message, Part("attribute_name", CONTAINER), plain=True)


@dialect.discardable_rule(_TAG)
def tag_is_a_string(op: Op, tag: Attribute) -> Iterator[Problem]:
    """A `transform.target_tag` is a string."""
    if not isinstance(tag, StringAttr):
        yield op.error(f'"{_TAG}" attribute must be a string', _TAG, plain=True)


@dialect.discardable_rule("transform.*")
def other_marks_are_known_flags(op: Op, value: Attribute) -> Iterator[Problem]:
    """An attribute whose name starts with `transform.` is one that the dialect defines, and a flag such as
    `transform.readonly` has no value.
    """
    for name in (name for name, held in op.attributes.items() if held is value and name.startswith("transform.")):
        if name not in _KNOWN:
            near, at = nearest(name, _KNOWN), Part("attribute_name", name)
            fix = Fix.replace(at, near) if near else None
            yield op.error(f'unknown attribute: "{name}"', at, meant=near, fix=fix, plain=True)
        if name in _FLAGS and value is not UNIT:
            yield op.error(f'"{name}" must be a unit attribute', name, plain=True)
