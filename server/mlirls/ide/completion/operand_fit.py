"""How well a value's type suits the operand that is being written."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping

from mlirls.analysis.layout import Layout
from mlirls.catalog.predicates import accepts, derive
from mlirls.ide.signature_help import values_in_slots
from mlirls.ide.site import Site
from mlirls.ir.attributes import TypeAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node
from mlirls.ir.types import UNKNOWN, FunctionType, Type

_LONGEST_TYPES = 2000
_SAME_TYPES = ("SameTypeOperands", "SameOperandsAndResultType")


def misfit(site: Site, word: Span, in_scope: Mapping[str, Type]) -> Callable[[Type], tuple[bool, ...]]:
    """A key that sorts the best first."""
    node = site.typed_op
    if node is None:
        return lambda _: ()
    signature, definition = node.signature, node.signature.definition
    if signature.is_complete:
        uses = zip(Layout(site.chunk, node).uses, signature.operand_types, strict=False)
        stated = [type for use, type in uses if use.start == word.start]
        return lambda type: (type not in stated,)

    # The op is half written, or is a snippet whose types are still to be filled in.
    filled = values_in_slots(site, node)
    slot = next((slot for token, slot in filled if token.span.start == word.start), None)
    group = (
        next((each for each in definition.operands if each.name == slot.name), None) if definition and slot else None
    )
    peers = {slot.name: in_scope.get(token.text, UNKNOWN) for token, slot in filled if token.span.start != word.start}
    end = min(node.start + node.length, word.end + _LONGEST_TYPES)
    written = site.text[word.end : end].partition(":")[2] + f" {slot.text if slot and not group else ''}"
    handed_back = _handed_back(node)[sum(token.span.start < word.start for token, _ in filled) :][:1]

    def key(type: Type) -> tuple[bool, ...]:
        is_refused = type is UNKNOWN or (group is not None and accepts(group.constraint, type) is False)
        agrees = not (definition and group) or all(_agreements(definition, group.name, type, peers))
        return is_refused, not agrees, not (type in handed_back or _is_among(type, written))

    return key


def _agreements(definition: OpDef, group: str, type: Type, peers: Mapping[str, Type]) -> Iterator[bool]:
    """With the operands that are there already."""
    known = {name: each for name, each in peers.items() if each is not UNKNOWN}
    if any(trait in definition.traits for trait in _SAME_TYPES):
        yield from (each is type for each in known.values())
    known[group] = type
    for tie in definition.derivations:
        if group in (tie.source, tie.target) and tie.source in known and tie.target in known:
            derived = derive(tie.transform, known[tie.source])
            yield not isinstance(derived, Type) or derived is known[tie.target]


def _handed_back(node: Node) -> tuple[Type, ...]:
    """What a terminator likely owes the op around it."""
    definition, parent = node.signature.definition, node.parent
    if parent is None or definition is None or "IsTerminator" not in definition.traits or definition.successors:
        return ()
    function = parent.signature.attributes.get("function_type")
    if isinstance(function, TypeAttr) and isinstance(function.value, FunctionType):
        return function.value.results
    return parent.signature.result_types


def _is_among(type: Type, written: str) -> bool:
    pattern = re.escape(str(type)).replace(r"\ ", r"\s*")
    return bool(re.search(rf"(?<![\w<]){pattern}(?![\w<])", written))
