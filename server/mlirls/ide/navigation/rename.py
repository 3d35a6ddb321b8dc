"""Renaming a value, block, symbol or alias."""

from __future__ import annotations

import re
from itertools import takewhile

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import TextEdit, name_edit
from mlirls.ide.entities import Entity, entity_at, symbol_path, symbol_tables
from mlirls.ide.navigation.references import occurrences, scope_of
from mlirls.ide.site import Site
from mlirls.ir.attributes import bare_or_quoted, quoted
from mlirls.ir.problems import Span
from mlirls.syntax import tokens
from mlirls.verify import scopes

_is_suffix = re.compile(tokens.SUFFIX_ID).fullmatch
_is_string = re.compile(tokens.STRING).fullmatch


class Refusal(Exception):
    """Why a rename would break the file."""


def prepare(site: Site) -> tuple[Span, str] | None:
    """The name without its sigil, and where it is."""
    found = entity_at(site)
    if found is None:
        return None
    entity, (start, end) = found
    if site.text[start] == '"':
        end -= 1
    return site.in_document(Span(start + 1, end)), entity.name if entity.kind == "symbol" else entity.name[1:]


def rename(site: Site, wanted: str) -> list[TextEdit]:
    """`wanted` may have its sigil or not."""
    found = entity_at(site)
    if found is None:
        raise Refusal("Only values, blocks, symbols and aliases can be renamed.")
    entity, chunk = found[0], site.chunk
    name = new_symbol(wanted.strip()) if entity.kind == "symbol" else _new_name(entity, wanted.strip())
    if name == entity.name:
        return []
    spans = occurrences(chunk, entity)
    if _is_taken(chunk, entity, name) or (entity.kind == "symbol" and _is_hidden(chunk, entity, name, spans)):
        raise Refusal(f"'{'@' * (entity.kind == 'symbol')}{name}' is already in use here.")

    def spelling(span: Span) -> str:
        if entity.kind != "symbol":
            return name
        return quoted(name) if chunk.text[span.start] == '"' else f"@{bare_or_quoted(name)}"

    sigils = '@"' if entity.kind == "symbol" else entity.name[0]
    if any(chunk.text[span.start] not in sigils for span in spans):
        raise Refusal("Its definition does not spell out its name.")
    edits = (name_edit(chunk.text, span, spelling(span)) for span in spans)
    return [TextEdit(site.in_document(span), text) for span, text in edits]


def new_symbol(wanted: str) -> str:
    name = wanted.removeprefix("@")
    if not name:
        raise Refusal("A symbol needs a name.")
    return tokens.symbol_name(f"@{name}") if _is_string(name) else name


def _new_name(entity: Entity, wanted: str) -> str:
    sigil = entity.name[0]
    suffix = wanted.removeprefix(sigil)
    if not _is_suffix(suffix):
        raise Refusal(f"'{wanted}' is not a name: use a number, or letters, digits and $._- that start with no digit.")
    if entity.kind == "alias" and ("." in suffix or "-" in suffix):
        raise Refusal("An alias cannot have a '.' or a '-' in its name.")
    return sigil + suffix


def _is_taken(chunk: Chunk, entity: Entity, name: str) -> bool:
    region = entity.holder.block.region
    if entity.kind == "symbol":
        return name in scopes.symbols(region)
    if entity.kind == "block":
        return name in scopes.labels(region)
    if entity.kind == "alias":
        return name in chunk.aliases
    matches = re.compile(re.escape(name)).finditer(chunk.text, *scope_of(chunk, entity))
    written = (Site(chunk, match.start() + 1).token for match in matches)
    return region.find(name) is not None or any(token and token.text.partition("#")[0] == name for token in written)


def _is_hidden(chunk: Chunk, symbol: Entity, name: str, uses: list[Span]) -> bool:
    """Whether a use would find another symbol of the new name, in a nearer table."""
    home = symbol.holder.block.region
    for span in uses:
        region, user = chunk.root.locate(span.start)
        nearer = takewhile(lambda table: table is not home, symbol_tables(chunk, region))
        if user and any(name in scopes.symbols(table) for table in nearer):
            if user is not symbol.holder and not symbol_path(chunk.text, span.start, user.start):
                return True
    return False
