"""Where a named thing is defined and used."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.ide.entities import Entity, entity_at, symbol_tables
from mlirls.ide.site import Site, token_at
from mlirls.ir.attributes import quoted
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node, Region, Status
from mlirls.syntax.tokens import STRING
from mlirls.syntax.tree_parser import LABEL

_LONGEST_PLAIN_OP = 2000
_is_plain_head = re.compile(rf'(?:[^"/:]|:(?!:)|{STRING})*+').fullmatch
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
    name = entity.name
    spellings = [f"@{name}", f"@{quoted(name)}", f'@"{name}"'] if entity.kind == "symbol" else [name]
    goes_on = "[0-9]" if name[1:].isdigit() else r"[\w$.]"
    pattern = re.compile(rf"(?:{'|'.join(map(re.escape, spellings))})(?!{goes_on})", re.ASCII)
    start, end = scope_of(chunk, entity)
    if within:
        start, end = max(start, within.start), min(end, within.end)
    spans = {entity.span(chunk)}
    matches = pattern.finditer(chunk.text, start, end)
    spans.update(_alias_uses(chunk.text, matches) if entity.kind == "alias" else _uses(chunk, entity, matches))
    return sorted(spans)


def _alias_uses(text: str, matches: Iterable[re.Match[str]]) -> Iterator[Span]:
    """An alias has one meaning in its chunk. Before a `<`, its name is a dialect's."""
    for match in matches:
        token = token_at(text, match.start() + 1)
        if token and token.span == match.span() and not text.startswith("<", match.end()):
            yield token.span


def _uses(chunk: Chunk, entity: Entity, matches: Iterable[re.Match[str]]) -> Iterator[Span]:
    verdicts: dict[Region, bool] = {}
    for match in matches:
        region, node = chunk.root.locate(match.start())
        is_plain = node is not None and region.owner is not None and _is_plain_use(chunk.text, node, match)
        scope = next(symbol_tables(chunk, region)) if entity.kind == "symbol" else region
        if is_plain and scope in verdicts:
            if verdicts[scope]:
                yield Span(*match.span())
            continue
        found = entity_at(Site(chunk, match.start() + 1))
        if found and found[0] == entity:
            yield found[1]
        if is_plain:
            verdicts[scope] = found is not None and found[0] == entity


def _is_plain_use(text: str, node: Node, match: re.Match[str]) -> bool:
    """All such uses of a name in one scope mean the same, so only the first needs its op read again."""
    if node.regions or node.signature.status is not Status.COMPLETE or node.signature.symbol_name is not None:
        return False
    if text[match.end() : match.end() + 1] == "-" or any(name == match[0] for name, _ in node.results):
        return False
    return node.length < _LONGEST_PLAIN_OP and _is_plain_head(text, node.start, match.start()) is not None
