"""Which symbols use which: the call hierarchy."""

from __future__ import annotations

import re
from collections import defaultdict

from mlirls.ide.entities import Entity, entity_at
from mlirls.ide.navigation.outline import Item, is_function, item_of
from mlirls.ide.navigation.references import occurrences
from mlirls.ide.site import Site
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node
from mlirls.syntax.tokens import STRING, SYMBOL

_symbols = re.compile(rf"({SYMBOL})|{STRING}|//[^\r\n]*+").finditer

Calls = list[tuple[Item, list[Span]]]
"""Each caller or callee, with the places of the calls."""


def subject(site: Site) -> Item | None:
    entity = _symbol_at(site)
    return item_of(site.chunk, entity.holder) if entity else None


def incoming(site: Site) -> Calls:
    entity = _symbol_at(site)
    if entity is None:
        return []
    calls: dict[Node, list[Span]] = defaultdict(list)
    defined_at = entity.span(site.chunk)
    for span in occurrences(site.chunk, entity):
        if span != defined_at and (user := site.chunk.root.locate(span.start)[1]):
            calls[next(filter(is_function, user.ancestors()), user)].append(span)
    return _listed(site, calls)


def outgoing(site: Site) -> Calls:
    entity = _symbol_at(site)
    if entity is None:
        return []
    calls: dict[Node, list[Span]] = defaultdict(list)
    for body in entity.holder.regions:
        for match in _symbols(site.text, body.start, body.start + body.length):
            if not match[1]:
                continue
            callee, span = _symbol_at(Site(site.chunk, match.start() + 1)), Span(*match.span())
            if callee and is_function(callee.holder) and callee.span(site.chunk) != span:
                calls[callee.holder].append(span)
    return _listed(site, calls)


def _symbol_at(site: Site) -> Entity | None:
    found = entity_at(site)
    return found[0] if found and found[0].kind == "symbol" else None


def _listed(site: Site, calls: dict[Node, list[Span]]) -> Calls:
    return [(item_of(site.chunk, node), [site.in_document(span) for span in spans]) for node, spans in calls.items()]
