"""Where a named thing is defined and used."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.layout import Layout
from mlirls.ide.entities import Entity, entity_at, symbol_tables
from mlirls.ide.site import Site
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node, Region
from mlirls.support.tasks import pausing
from mlirls.syntax.tokens import BARE_ID, STRING, symbol_name
from mlirls.syntax.tree_parser import LABEL

_LONGEST_PLAIN_OP = 2000
_is_plain_head = re.compile(rf'(?:[^"/:]|:(?!\s*:)|{STRING})*+').fullmatch
"""It has no comment and no `@outer::`, and does not end inside a string."""


class Reference(NamedTuple):
    span: Span
    """In the document."""
    is_definition: bool


def definition(site: Site) -> Span | None:
    found = entity_at(site)
    return site.in_document(found[0].span(site.chunk)) if found else None


def references(site: Site, reach: int | None = None) -> list[Reference]:
    """With a `reach`, only those that near to the site."""
    found = entity_at(site)
    if found is None:
        return []
    defined_at = found[0].span(site.chunk)
    within = None if reach is None else Span(site.offset - reach, site.offset + reach)
    spans = occurrences(site.chunk, found[0], within)
    return [Reference(site.in_document(span), span == defined_at) for span in spans]


def scope_of(chunk: Chunk, entity: Entity) -> Span:
    """The text in which an entity's name can mean it."""
    holder = entity.holder
    if entity.kind in ("symbol", "alias"):
        return Span(0, len(chunk.text))
    if entity.kind == "argument" and holder.signature is not LABEL:
        return Span(holder.start, holder.start + holder.length)
    region = holder.block.region
    return Span(region.start, region.start + region.length)


def occurrences(chunk: Chunk, entity: Entity, within: Span | None = None) -> list[Span]:
    """The text is searched for the name, and each find is resolved, so the tree needs no index of uses."""
    start, end = scope_of(chunk, entity)
    if within:
        start, end = max(start, within.start), min(end, within.end)
    spans = {entity.span(chunk)}
    found = pausing(_mentions(chunk.text, entity, Span(start, end)))
    spans.update(_alias_uses(chunk, found) if entity.kind == "alias" else _uses(chunk, entity, found))
    return sorted(spans)


def _mentions(text: str, entity: Entity, within: Span) -> Iterator[Span]:
    """Where an entity's whole name is written, in any spelling and whatever it means there; in strings too."""
    name = entity.name
    if entity.kind != "symbol":
        goes_on = "[0-9]" if name[1:].isdigit() else r"[\w$.\-]"
        pattern = re.compile(rf"{re.escape(name)}(?!{goes_on})", re.ASCII)
        return (Span(*found.span()) for found in pattern.finditer(text, *within))
    bare = rf"|{re.escape(name)}(?![\w$.])" if re.fullmatch(BARE_ID, name) else ""
    # Only the `@` is consumed, since what looks like a quoted name may start at the end of a string.
    spelt = re.compile(rf"@(?=({STRING}{bare}))", re.ASCII).finditer(text, *within)
    return (Span(found.start(), found.end(1)) for found in spelt if symbol_name(f"@{found[1]}") == name)


def _alias_uses(chunk: Chunk, spans: Iterable[Span]) -> Iterator[Span]:
    """An alias has one meaning in its chunk. Before a `<`, its name is a dialect's."""
    for span in spans:
        token = Site(chunk, span.start + 1).token
        if token and token.span == span and not chunk.text.startswith("<", span.end):
            yield span


def _uses(chunk: Chunk, entity: Entity, spans: Iterable[Span]) -> Iterator[Span]:
    verdicts: dict[Region, bool] = {}
    layout: Layout | None = None
    for span in spans:
        region, node = chunk.root.locate(span.start)
        is_plain = node is not None and region.owner is not None and _is_plain_use(chunk.text, node, span)
        scope = next(symbol_tables(chunk, region)) if entity.kind == "symbol" else region
        if is_plain and scope in verdicts:
            if verdicts[scope]:
                yield span
            continue
        site = Site(chunk, span.start + 1)
        if layout and layout.node is site.node:
            site.layout = layout  # or an op with many uses is read again for each
        found, layout = entity_at(site), vars(site).get("layout")
        is_meant = found == (entity, span)
        if is_meant:
            yield span
        if is_plain:
            verdicts[scope] = is_meant


def _is_plain_use(text: str, node: Node, span: Span) -> bool:
    """All such uses of a name in one scope mean the same, so only the first needs its op read again."""
    if node.regions or not node.signature.is_complete or node.signature.symbol_name is not None:
        return False
    if any(name == text[slice(*span)] for name, _ in node.results):
        return False
    return node.length < _LONGEST_PLAIN_OP and _is_plain_head(text, node.start, span.start) is not None
