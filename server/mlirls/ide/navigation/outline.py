"""A document's symbols, aliases and pass dumps, as a tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from mlirls.analysis.aliases import alias_value
from mlirls.analysis.chunk import Chunk
from mlirls.analysis.document import Document
from mlirls.dumps.log import header_at
from mlirls.ide.entities import Entity, resolve_symbol
from mlirls.ide.markup import brief
from mlirls.ir.attributes import LocationAttr, bare_or_quoted
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node, Region, Status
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
    items: list[Item] = []
    for chunk in document.chunks:
        inside = list(_items(chunk, chunk.root))
        if chunk.is_dump and (header := header_at(chunk.text)):
            whole = Span(0, len(chunk.text.rstrip())).shifted(chunk.start)
            first = next((item.name for item in inside if item.kind not in ("type", "attribute")), "")
            title = Span(0, len(header.title)).shifted(chunk.start + header.title_start)
            inside = [Item(header.title, "pass", first, whole, title, inside)]
        items += inside
    return items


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


def _items(chunk: Chunk, region: Region) -> Iterator[Item]:
    for node in region.nodes():
        if not node.regions and node.signature.symbol_name is None and not is_alias(node):
            continue
        children = [item for inner in node.regions for item in _items(chunk, inner)]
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
    if node.signature.status is Status.COMPLETE:
        return True
    # An op that we could not read may only use the name.
    parent = node.parent
    is_in_table = parent is None or not is_function(parent)
    return not node.results and is_in_table and _is_its_definition(chunk, node, name)


def _is_its_definition(chunk: Chunk, node: Node, name: str) -> bool:
    is_first = scopes.symbols(node.block.region)[name] is node
    return is_first and (bool(node.regions) or resolve_symbol(chunk, node, (name,)) is node)
