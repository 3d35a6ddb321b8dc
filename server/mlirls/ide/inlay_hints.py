"""What the text leaves unsaid: result types, and the meaning of the numbers in a list."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.document import Document
from mlirls.analysis.layout import Layout
from mlirls.ide.site import tokens_between, view
from mlirls.ir.base import comma
from mlirls.ir.problems import Part, Span, Undecided
from mlirls.ir.tree import Node, nodes_between
from mlirls.ir.types import UNKNOWN, FunctionType
from mlirls.support.tasks import pausing

_LONGEST_TYPE = 40
_MOST_OPS = 2000


class Hint(NamedTuple):
    offset: int
    label: str
    is_type: bool


def inlay_hints(document: Document, within: Span) -> Iterator[Hint]:
    for chunk in document.each_chunk(within):
        start, end = within.shifted(-chunk.start)
        if end < 0 or start > len(chunk.text):
            continue
        for node, _ in zip(pausing(nodes_between(chunk.root, start, end)), range(_MOST_OPS), strict=False):
            if node.signature.is_complete and node.signature.definition:
                hints = (hint for hint in _hints(chunk, node) if start <= hint.offset <= end)
                yield from (hint._replace(offset=hint.offset + chunk.start) for hint in hints)


def item_names(chunk: Chunk, node: Node) -> list[tuple[str, Sequence[str]]]:
    """For an op's list attributes: what each item stands for."""
    definition = node.signature.definition
    if definition is None:
        return []
    sides = (("operandSegmentSizes", definition.operands), ("resultSegmentSizes", definition.results))
    names: list[tuple[str, Sequence[str]]] = [
        (attribute, [group.name for group in groups])
        for attribute, groups in sides
        if attribute in node.signature.attributes
    ]
    if hinter := chunk.engine.registry.hooks(definition.dialect).hinters.get(definition.name):
        try:
            names += hinter(view(chunk, node))
        except Undecided:
            return names
    return names


def _hints(chunk: Chunk, node: Node) -> Iterator[Hint]:
    lists = item_names(chunk, node)
    has_results = bool(node.results) and not node.signature.is_generic
    if not (lists or has_results):
        return
    layout = Layout(chunk, node)
    if has_results:
        yield from _result_types(node, layout)
    for attribute, names in lists:
        if span := layout.span(Part("attribute", attribute)):
            yield from (
                Hint(start, f"{name}:", False)
                for start, name in zip(_item_starts(chunk.text, span), names, strict=False)
            )


def _result_types(node: Node, layout: Layout) -> Iterator[Hint]:
    shown = {type for _, type in layout.of_kind("type")}
    shown |= {result for type in shown if isinstance(type, FunctionType) for result in type.results}
    shown |= {getattr(value, "type", None) for _, value in layout.of_kind("value")}
    for (span, _), (name, count) in zip(layout.of_kind("result"), node.results, strict=False):
        types = [node.result_type(name, number) for number in range(count)]
        if UNKNOWN not in types and not shown.issuperset(types):
            label = comma(types)
            label = label if len(label) <= _LONGEST_TYPE else label[: _LONGEST_TYPE - 1] + "…"
            is_group = layout.text.startswith(f":{count}", span.end)
            yield Hint(span.end + len(f":{count}") * is_group, f": {label}", True)


def _item_starts(text: str, span: Span) -> Iterator[int]:
    """In `array<i32: 1, 2>`, `[1, 2]` or a bare `1, 2`."""
    found = list(tokens_between(text, *span))
    opening = {"array": 4, "[": 1, ",": 1}.get(found[0].text, 0) if found else 0
    is_first = True
    for token in found[opening:]:
        if is_first and token.text not in ("]", ">"):
            yield token.span.start
        is_first = token.text == ","
