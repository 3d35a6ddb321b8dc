"""A document's symbols, aliases and pass dumps, as a tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from mlirls.analysis.aliases import alias_value
from mlirls.analysis.chunk import Chunk
from mlirls.analysis.document import Document
from mlirls.dumps.log import header_at
from mlirls.ide.entities import Entity, resolve_symbol
from mlirls.ide.markup import brief
from mlirls.ir.attributes import LocationAttr, bare_or_quoted
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node, Region
from mlirls.support.tasks import pausing
from mlirls.syntax.tree_parser import is_alias
from mlirls.verify import scopes

Kind = Literal["pass", "module", "function", "variable", "type", "attribute"]
_LONGEST_DETAIL = 80


@dataclass
class Item:
    name: str
    kind: Kind
    detail: str
    span: Span
    name_span: Span
    children: list[Item] = field(default_factory=list)

    def flattened(self, container: str = "") -> Iterator[tuple[Item, str]]:
        yield self, container
        for child in self.children:
            yield from child.flattened(self.name)


def outline(document: Document) -> list[Item]:
    """That of a section is kept until it is edited."""
    items: list[Item] = []
    for section in pausing(document.sections):
        if not isinstance(section.outline, _Kept):
            for chunk in document.borrow(section):
                section.outline = _Kept(chunk.start, _outline_of(chunk, enters_functions=not document.is_large))
        kept = section.outline
        assert isinstance(kept, _Kept)
        if kept.start != section.start:
            kept = section.outline = _Kept(section.start, _shifted(kept.items, section.start - kept.start))
        items += kept.items
    return items


class _Kept(NamedTuple):
    start: int
    items: list[Item]


def _shifted(items: list[Item], by: int) -> list[Item]:
    def shifted(item: Item) -> Item:
        span, name_span = item.span.shifted(by), item.name_span.shifted(by)
        return replace(item, span=span, name_span=name_span, children=_shifted(item.children, by))

    return [shifted(item) for item in pausing(items)]


def _outline_of(chunk: Chunk, enters_functions: bool) -> list[Item]:
    inside = list(_items(chunk, chunk.root, enters_functions))
    if not chunk.is_dump or not (header := header_at(chunk.text)):
        return inside
    whole = Span(0, len(chunk.text.rstrip())).shifted(chunk.start)
    first = next((item.name for item in inside if item.kind not in ("type", "attribute")), "")
    title = Span(0, len(header.title)).shifted(chunk.start + header.title_start)
    return [Item(header.title, "pass", first, whole, title, inside)]


def is_function(node: Node) -> bool:
    if node.signature.definition is None:
        return "func" in node.signature.name.lower()
    return scopes.has_trait(node, "CallableOpInterface") or scopes.has_trait(node, "FunctionOpInterface")


def item_of(chunk: Chunk, node: Node) -> Item:
    """Without its children."""
    signature, name = node.signature, node.signature.symbol_name
    whole = Span(node.start, node.start + node.length).shifted(chunk.start)
    if is_alias(node):
        name_span = Span(whole.start, whole.start + len(signature.name))
        kind: Kind = "type" if signature.name[0] == "!" else "attribute"
        return Item(signature.name, kind, brief(alias_value(node), _LONGEST_DETAIL), whole, name_span)
    kind = "function" if is_function(node) else "module" if any(r.length for r in node.regions) else "variable"
    shown = signature.name.removeprefix("builtin.") if name is None else f"@{bare_or_quoted(name)}"
    detail = str(signature.attributes.get("function_type", signature.name))[:_LONGEST_DETAIL]
    name_span = Entity("symbol", name or "", node).span(chunk).shifted(chunk.start)
    return Item(shown, kind, detail, whole, name_span)


def _items(chunk: Chunk, region: Region, enters_functions: bool) -> Iterator[Item]:
    for node in pausing(region.nodes()):
        if not node.regions and node.signature.symbol_name is None and not is_alias(node):
            continue
        regions = node.regions if enters_functions or not is_function(node) else ()
        children = [item for inner in regions for item in _items(chunk, inner, enters_functions)]
        if _is_listed(chunk, node):
            item = item_of(chunk, node)
            item.children = children
            yield item
        else:
            yield from children


def _is_listed(chunk: Chunk, node: Node) -> bool:
    if is_alias(node):
        return not isinstance(alias_value(node), LocationAttr)
    name = node.signature.symbol_name
    if name is None:
        return scopes.has_trait(node, "SymbolTable")
    if node.signature.is_complete:
        return True
    # An op that we could not read may only use the name.
    parent = node.parent
    is_in_table = parent is None or not is_function(parent)
    return not node.results and is_in_table and _is_its_definition(chunk, node, name)


def _is_its_definition(chunk: Chunk, node: Node, name: str) -> bool:
    is_first = scopes.symbols(node.block.region)[name] is node
    return is_first and (bool(node.regions) or resolve_symbol(chunk, node, (name,)) is node)
