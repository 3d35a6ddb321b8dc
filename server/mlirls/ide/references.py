"""Where a named thing is defined and used."""

from __future__ import annotations

import re
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.ide.entities import Entity, entity_at
from mlirls.ide.site import Site
from mlirls.ir.attributes import quoted
from mlirls.ir.problems import Span
from mlirls.syntax.tree_parser import LABEL


class Reference(NamedTuple):
    span: Span
    """In the document."""
    is_definition: bool


def definition(site: Site) -> Span | None:
    found = entity_at(site)
    return site.in_document(found[0].span(site.chunk)) if found else None


def references(site: Site) -> list[Reference]:
    found = entity_at(site)
    if found is None:
        return []
    defined_at = found[0].span(site.chunk)
    return [Reference(site.in_document(span), span == defined_at) for span in occurrences(site.chunk, found[0])]


def scope_of(chunk: Chunk, entity: Entity) -> Span:
    """The text in which an entity's name can mean it."""
    holder = entity.holder
    if entity.kind in ("symbol", "alias"):
        return Span(0, len(chunk.text))
    if entity.kind == "argument" and holder.signature is not LABEL:
        return Span(holder.start, holder.start + holder.length)
    region = holder.block.region
    return Span(region.start, region.start + region.length)


def occurrences(chunk: Chunk, entity: Entity) -> list[Span]:
    """The text is searched for the name, and each find is resolved, so the tree needs no index of uses."""
    spellings = (
        [f"@{entity.name}", f"@{quoted(entity.name)}", f'@"{entity.name}"']
        if entity.kind == "symbol"
        else [entity.name]
    )
    pattern = re.compile(rf"(?:{'|'.join(map(re.escape, spellings))})(?![0-9])")
    spans = {entity.span(chunk)}
    for match in pattern.finditer(chunk.text, *scope_of(chunk, entity)):
        found = entity_at(Site(chunk, match.start() + 1))
        if found and found[0] == entity:
            spans.add(found[1])
    return sorted(spans)
