"""The things that have names: values, blocks, symbols and aliases, scoped as MLIR scopes them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.layout import Layout
from mlirls.ide.site import Site, Token, token_boundary, tokens_between
from mlirls.ir.problems import Part, Span
from mlirls.ir.tree import Argument, Definition, Node, Region, Status
from mlirls.syntax import tokens
from mlirls.syntax.complaints import end_of_previous_token
from mlirls.verify import scopes
from mlirls.verify.names import place_of

Kind = Literal["result", "argument", "block", "symbol", "alias"]
SYMBOL_NAME = Part("attribute", "sym_name")

_symbol_head = re.compile(rf"(?:{tokens.BARE_ID} )++(@{tokens.BARE_ID})").match
_introduces = re.compile(r"\s*[:=]").match


@dataclass(frozen=True)
class Entity:
    kind: Kind
    name: str
    """With its sigil, but for a symbol."""
    holder: Node
    """The op, label or alias definition in whose text it is defined."""
    definition: Definition | None = field(default=None, compare=False)

    def span(self, chunk: Chunk) -> Span:
        """Its name in its definition."""
        if self.kind == "symbol" and (span := _plain_symbol_name(chunk.text, self.holder)):
            return span
        layout = Layout(chunk, self.holder)
        if self.kind in ("result", "argument"):
            marks = (
                layout.of_kind("result")
                if self.kind == "result"
                else layout.of_kind("argument") or layout.of_kind("use")
            )
            return next((span for span, name in marks if name == self.name), layout.name)
        return (layout.span(SYMBOL_NAME) if self.kind == "symbol" else None) or layout.name


def _plain_symbol_name(text: str, node: Node) -> Span | None:
    """Most definitions start like `func.func private @name`, and then the op need not be read again."""
    found = _symbol_head(text, node.start)
    return Span(*found.span(1)) if found and found[1][1:] == node.signature.symbol_name else None


def entity_at(site: Site) -> tuple[Entity, Span] | None:
    """What the name at a site refers to, and the name's range."""
    token = site.token
    if token is None:
        return None
    if site.node is None or not site.node.start <= token.span.start < site.node.start + site.node.length:
        site = Site(site.chunk, token.span.start)
    if (node := site.node) is None:
        return None
    sigil, span = token.text[0], token.span
    entity = None
    if sigil == "%" and site.layout:
        name = token.text.partition("#")[0]
        span = Span(span.start, span.start + len(name))
        entity = _value(site, node, site.layout, name, span)
    elif sigil == "^":
        block = scopes.labels(node.block.region).get(token.text)
        entity = Entity("block", token.text, block.nodes[0]) if block else None
    elif sigil in "#!" and not site.text.startswith("<", span.end):
        holder = site.chunk.alias_definitions.get(token.text)
        entity = Entity("alias", token.text, holder) if holder else None
    elif sigil in '@"':
        entity = _symbol(site, node, token)
    return (entity, span) if entity else None


def _value(site: Site, node: Node, layout: Layout, name: str, span: Span) -> Entity | None:
    kinds = {kind for kind, start, _, _ in layout.marks if start == span.start}
    if "result" in kinds:
        return Entity("result", name, node, node)
    own = (argument for region in node.regions if region.blocks for argument in region.blocks[0].arguments)
    if "argument" in kinds and not _hands_in(node, name):
        arguments = own if node.signature.status is not Status.DIRECTIVE else node.block.arguments
        return Entity("argument", name, node, next((each for each in arguments if each.name == name), None))
    guess = next((argument for argument in own if argument.name == name and argument.is_guess), None)
    definition = guess or node.block.region.find(name)
    while isinstance(definition, Argument) and (outer := _outer_value(site.chunk, definition)):
        definition = outer
    if definition is None:
        return None
    return Entity(
        "result" if isinstance(definition, Node) else "argument", name, place_of(definition, name)[0], definition
    )


def _hands_in(node: Node, name: str) -> bool:
    """An op such as `emitc.expression` gives its region an operand under the operand's own name."""
    return node.signature.is_complete and name in node.operands


def _outer_value(chunk: Chunk, argument: Argument) -> Definition | None:
    """The value that an argument's name really stands for, if that is not the argument."""
    if argument.is_guess:
        return _meant_instead(chunk, argument)
    owner = argument.block.region.owner
    is_handed_in = owner and not argument.block.label and _hands_in(owner, argument.name)
    return owner.block.region.find(argument.name) if owner and is_handed_in else None


def _meant_instead(chunk: Chunk, guess: Argument) -> Definition | None:
    """The outer value, if an op that we could not read seems to use a name rather than to define it."""
    owner = guess.block.region.owner
    assert owner
    outer = owner.block.region.find(guess.name)
    if outer is None or outer is owner:
        return None
    mention = next((span for span, name in Layout(chunk, owner).of_kind("use") if name == guess.name), None)
    looks_defined = mention is not None and _introduces(chunk.text, mention.end) is not None
    is_above = isinstance(outer, Argument) or outer.start + outer.length <= owner.start
    return outer if not looks_defined or (is_above and owner.signature.symbol_name is None) else None


def _symbol(site: Site, node: Node, token: Token) -> Entity | None:
    name, signature = node.signature.symbol_name, node.signature
    if name is not None and signature.is_complete:
        if site.layout and site.layout.span(SYMBOL_NAME) == token.span:
            return Entity("symbol", name, node)
    if token.text[0] != "@":
        return None
    path = symbol_path(site.text, token.span.start, node.start)
    found = resolve_symbol(site.chunk, node, (*path, tokens.symbol_name(token.text)))
    return Entity("symbol", tokens.symbol_name(token.text), found) if found else None


def symbol_path(text: str, offset: int, first: int = 0) -> tuple[str, ...]:
    """The `@a::@b::` that stands before an offset."""
    before = (token.text for token in _tokens_before(text, offset, first))
    path: list[str] = []
    while next(before, "") == ":" and next(before, "") == ":" and (outer := next(before, "")).startswith("@"):
        path.insert(0, tokens.symbol_name(outer))
    return tuple(path)


def _tokens_before(text: str, offset: int, first: int) -> Iterator[Token]:
    """Nearest first, also across lines."""
    while offset > first:
        start = token_boundary(text, end_of_previous_token(text, offset, first) - 1, first)
        yield from reversed(list(tokens_between(text, start, offset)))
        offset = start


def symbol_tables(chunk: Chunk, region: Region) -> Iterator[Region]:
    """The regions in which a symbol may be found from a region, nearest first."""
    around: Region | None = region
    while around:
        owner = around.owner
        if owner is None or owner.signature.definition is None or scopes.has_trait(owner, "SymbolTable"):
            yield around
        around = around.parent
    if region is chunk.root:
        # An alias, or a module's own attribute, speaks of the symbols inside the module.
        yield from scopes.module_bodies(region)


def resolve_symbol(chunk: Chunk, user: Node, path: tuple[str, ...]) -> Node | None:
    tables = [*symbol_tables(chunk, user.block.region)]
    if scopes.has_trait(user, "SymbolTable"):
        tables[:0] = user.regions
    candidates = [found for table in tables if (found := scopes.symbols(table).get(path[0]))]
    found = next((each for each in candidates if each.signature.is_complete or each.regions), None)
    found = found or next((each for each in reversed(candidates) if not each.results), None)
    for name in path[1:]:
        found = scopes.symbols(found.regions[0]).get(name) if found and found.regions else None
    return found
