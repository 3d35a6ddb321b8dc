"""Completion of what a file defines: values, blocks, symbols and aliases."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from mlirls.ide.completion.operand_fit import misfit
from mlirls.ide.entities import resolve_symbol, symbol_path, symbol_tables
from mlirls.ide.markup import brief
from mlirls.ide.site import Site
from mlirls.ir.attributes import LocationAttr, bare_or_quoted
from mlirls.ir.base import comma
from mlirls.ir.problems import Span
from mlirls.ir.tree import Block, Region
from mlirls.ir.types import UNKNOWN, Type
from mlirls.verify import dominance, scopes

_MOST_VALUES = 400
_MOST_NAMES = 1000
_MOST_OPS_SEARCHED = 10_000
_LONGEST_DETAIL = 80


class Candidate(NamedTuple):
    label: str
    kind: Literal[
        "value", "block", "symbol", "alias", "dialect", "op", "type", "attribute", "case", "property", "keyword", "word"
    ]
    detail: str = ""
    text: str | None = None
    """What to insert, if not the label."""
    snippet: str | None = None
    """The same with tab stops, for clients that take them."""
    swallows: int = 0
    """How many characters after the word the snippet replaces too."""
    matched_as: str | None = None
    """What an editor should compare with further keystrokes, if not the label."""


def values(site: Site, word: Span, is_wanted: Callable[[str], object]) -> list[Candidate]:
    """Those that fit the operand first, and among them the nearest."""
    found = list(islice((each for each in _in_scope(site) if is_wanted(each[0])), _MOST_VALUES))
    key = cache(misfit(site, word, dict(islice(_in_scope(site), _MOST_VALUES))))
    found.sort(key=lambda each: key(each[1]))
    return [Candidate(name, "value", "" if type is UNKNOWN else str(type)[:_LONGEST_DETAIL]) for name, type in found]


def _in_scope(site: Site) -> Iterator[tuple[str, Type]]:
    region, user = site.region, site.typed_op
    offset = user.offset if user else site.offset - region.start
    while True:
        if block := region.block_at(offset):
            yield from _visible(region, block, offset)
        owner = region.owner
        if owner is None or scopes.has_trait(owner, "IsIsolatedFromAbove"):
            return
        region, offset = owner.block.region, owner.offset


def _visible(region: Region, block: Block, offset: int) -> Iterator[tuple[str, Type]]:
    yield from _defined_in(block, block.index_at(offset - 1) + 1)
    is_ordered = dominance.is_ordered(region)
    for other in reversed(region.blocks):
        if other is not block and (
            not is_ordered or not dominance.is_reachable(block) or dominance.dominates(other, block)
        ):
            yield from _defined_in(other, len(other.nodes))
    if region.owner and region.owner.signature.is_complete and not is_ordered:
        yield from _defined_in(block, len(block.nodes))


def _defined_in(block: Block, end: int) -> Iterator[tuple[str, Type]]:
    """Nearest first; but a long block's arguments come before its far ops."""
    arguments = [(argument.name, argument.type) for argument in block.arguments]
    for count, node in enumerate(reversed(block.nodes[max(0, end - _MOST_OPS_SEARCHED) : end])):
        if count == _MOST_VALUES // 4:
            yield from arguments
        for name, size in node.results:
            for number in range(min(size, _MOST_VALUES)):
                yield f"{name}#{number}" if size > 1 else name, node.result_type(name, number)
    yield from arguments


def blocks(site: Site) -> Iterator[Candidate]:
    for block in site.region.blocks[1:]:
        if block.label:
            yield Candidate(block.label, "block", comma(argument.type for argument in block.arguments))


def symbols(site: Site, word: Span, is_wanted: Callable[[str], object]) -> Iterator[Candidate]:
    tables = list(symbol_tables(site.chunk, site.region))
    if (path := symbol_path(site.text, word.start)) and site.typed_op:
        outer = resolve_symbol(site.chunk, site.typed_op, path)
        tables = list(outer.regions) if outer else []
    for table in tables:
        wanted = (each for each in scopes.symbols(table).items() if is_wanted(f"@{each[0]}"))
        for name, node in islice(wanted, _MOST_NAMES):
            if node is not site.typed_op:
                detail = str(node.signature.attributes.get("function_type", node.signature.name))
                yield Candidate(f"@{bare_or_quoted(name)}", "symbol", detail[:_LONGEST_DETAIL])
        if scopes.has_trait(table.owner, "SymbolTable"):
            return


def aliases(site: Site, sigil: str, is_wanted: Callable[[str], object]) -> Iterator[Candidate]:
    """One in `loc(...)` may be defined further down."""
    is_location = site.text[max(0, site.offset - _LONGEST_DETAIL) : site.offset].rpartition(sigil)[0].endswith("loc(")
    chunk = site.chunk
    visible = chunk.aliases if is_location else chunk.aliases_before(site.node.start if site.node else site.offset)
    for name in islice((name for name in visible if name[0] == sigil and is_wanted(name)), _MOST_NAMES):
        if isinstance(visible[name], LocationAttr) or not is_location:
            yield Candidate(name, "alias", brief(visible[name], _LONGEST_DETAIL))
