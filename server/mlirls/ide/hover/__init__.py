"""What to say about the thing under the cursor."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from mlirls.analysis.aliases import alias_value
from mlirls.analysis.chunk import Chunk
from mlirls.analysis.layout import Layout
from mlirls.ide.entities import Entity, entity_at
from mlirls.ide.hover import ops
from mlirls.ide.hover.arguments import origin
from mlirls.ide.hover.ops import Describe
from mlirls.ide.hover.values import about_attribute, about_case, about_type, innermost, written_at
from mlirls.ide.markup import Code, Paragraph, Piece, code
from mlirls.ide.notation import as_written, cases_of, enum_in
from mlirls.ide.site import Site, Token
from mlirls.ir.affine import AffineMap, IntegerSet
from mlirls.ir.attributes import DenseArrayAttr, IntegerAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import EnumDef
from mlirls.ir.problems import Part, Span
from mlirls.ir.tree import Argument, Node, Status, split_use
from mlirls.ir.types import UNKNOWN, Type, is_spelt
from mlirls.syntax.placeholders import explained, placeholder_at
from mlirls.syntax.tokens import BARE_ID
from mlirls.syntax.tree_parser import LABEL
from mlirls.verify import scopes

_is_keyword = re.compile(BARE_ID).fullmatch
_AFFINE_OPERATORS = {
    "floordiv": "divides, and rounds towards minus infinity.",
    "ceildiv": "divides, and rounds towards plus infinity.",
    "mod": "is what `floordiv` leaves over, and so is never negative.",
}
_LONGEST_HEAD = 300
_MOST_RESULTS = 8
_MOST_USES_ASKED = 200


class Hover(NamedTuple):
    pieces: list[Piece]
    span: Span


def hover(site: Site, describe: Describe) -> Hover | None:
    if placeholder := placeholder_at(site.text, site.offset):
        text = explained(placeholder[0]).replace(placeholder[0], code(placeholder[0]))
        return Hover([Paragraph(f"{text}.")], site.in_document(Span(*placeholder.span())))
    token = site.token
    if token is None:
        return None
    if found := entity_at(site):
        return Hover(list(_about_entity(site, found[0], token, describe)), site.in_document(token.span))
    site = Site(site.chunk, token.span.start)
    if site.node is None or site.layout is None or token.text[0] in "%^":
        return None
    pieces = list(_about_part(site, site.node, site.layout, token, describe))
    return Hover(pieces, site.in_document(token.span)) if pieces else None


def _about_part(site: Site, node: Node, layout: Layout, token: Token, describe: Describe) -> Iterator[Piece]:
    marks = {
        kind: payload for kind, start, end, payload in reversed(layout.at(site.offset)) if start <= site.offset < end
    }
    if "name" in marks and node.signature.status is not Status.DIRECTIVE:
        yield from ops.about_op(site.chunk, node, describe)
        return
    name = marks.get("attribute_name")
    if name is not None or marks.get("attribute") in ops.SEGMENTS:
        yield from ops.about_property(site.chunk, node, name or marks["attribute"])
        return
    name = marks.get("attribute")
    explanations = ops.explanations(site.chunk, node, Part("attribute", name)) if name else []
    catalog = site.chunk.engine.catalog
    case: tuple[EnumDef, EnumValue] | None = marks.get("enum")
    whole = marks.get("type") or marks.get("value") or node.signature.attributes.get(name or "")
    part = innermost(site, whole, token) if whole else None
    declared = node.signature.definition.attributes.get(name or "") if node.signature.definition else None
    enum = case[0] if case else enum_in(catalog, declared.constraint) if declared else None
    if token.text in _AFFINE_OPERATORS and isinstance(part, AffineMap | IntegerSet):
        yield Paragraph(f"{code(token.text)} {_AFFINE_OPERATORS[token.text]}")
        return
    is_keyword = _is_keyword(token.text) and not marks.keys() & {"type", "value", "enum"}
    if explanations and not isinstance(part, Type):
        yield from explanations
    elif enum and token.text.strip('"') in enum.cases:
        yield from about_case(enum, token.text.strip('"'))
    elif is_keyword and declared and not isinstance(part, Type):
        yield from ops.about_property(site.chunk, node, declared.name)
    elif enum and isinstance(part, IntegerAttr) and (cases := cases_of(enum, part)):
        yield from (piece for each in cases for piece in about_case(enum, each))
    elif (
        declared
        and isinstance(part, DenseArrayAttr)
        and isinstance(listed := as_written(catalog, node, declared, part), str)
    ):
        yield Code(listed)
        yield Paragraph(f"The {code(declared.name)} of {code(node.signature.name)}.")
    elif isinstance(part := part or written_at(site, token), Type):
        yield from about_type(catalog, part, describe)
    elif part:
        yield from about_attribute(catalog, part, token.text, describe)
    elif is_keyword and node.signature.definition:
        yield from ops.about_keyword(site.chunk, node.signature.definition, token.text)


def _about_entity(site: Site, entity: Entity, token: Token, describe: Describe) -> Iterator[Piece]:
    chunk, holder = site.chunk, entity.holder
    if entity.kind == "alias":
        value = alias_value(holder)
        catalog = chunk.engine.catalog
        about = (
            about_type(catalog, value, describe)
            if isinstance(value, Type)
            else about_attribute(catalog, value, "", describe)
        )
        yield from (
            Code(f"{entity.name} = {piece.text}") if index == 0 and isinstance(piece, Code) else piece
            for index, piece in enumerate(about)
        )
    elif entity.kind == "symbol":
        yield Code(_head(chunk, holder))
    elif entity.kind == "block" and holder.block is holder.block.region.blocks[0]:
        yield Code(_head(chunk, holder))
        yield Paragraph(f"The entry block of {code(holder.parent.signature.name) if holder.parent else 'the file'}.")
    elif entity.kind == "block":
        yield Code(_head(chunk, holder))
        region = holder.block.region
        sources = [
            block.label or "the entry block"
            for block in region.blocks
            if block.nodes and entity.name in block.nodes[-1].successors
        ]
        listed = ", ".join(code(source) if source[0] == "^" else source for source in sources)
        yield Paragraph(f"Reached from {listed}." if sources else "No branch leads here.")
    elif entity.kind == "result":
        yield from _about_result(site, entity, token)
    else:
        yield from _about_argument(site, entity)


def _typed(name: str, type: Type) -> str:
    return f"{name} : {type}" if is_spelt(type) else name


def _about_result(site: Site, entity: Entity, token: Token) -> Iterator[Piece]:
    node, name = entity.holder, entity.name
    signature, count = node.signature, dict(node.results)[name]
    is_definition = entity.span(site.chunk).start == token.span.start
    numbers = range(min(count, _MOST_RESULTS)) if is_definition else [split_use(token.text)[1]]
    types = {f"{name}#{number}" if count > 1 else name: node.result_type(name, number) for number in numbers}
    for number, (shown, type) in zip(numbers, types.items(), strict=True):
        types[shown] = type if is_spelt(type) else _stated_type(site, entity, number)
    yield Code("\n".join(_typed(*each) for each in types.items()))
    which = (
        "Result"
        if len(signature.result_types) < 2 or is_definition
        else f"Result #{node.result_position(name) + numbers[0]}"
    )
    unknown = " We could not read that op, so its type is not checked." * (not signature.is_complete)
    yield Paragraph(f"{which} of {code(signature.name) if signature.name else 'an op'}.{unknown}")
    if not is_definition:
        yield Code(_head(site.chunk, node))


def _about_argument(site: Site, entity: Entity) -> Iterator[Piece]:
    argument, holder = entity.definition, entity.holder
    owner = holder.parent if holder.signature is LABEL else holder
    symbol = owner.signature.symbol_name if owner else None
    where = code(f"{owner.signature.name} @{symbol}" if symbol else owner.signature.name) if owner else "the file"
    if isinstance(argument, Argument) and not argument.is_guess:
        yield Code(_typed(entity.name, argument.type if is_spelt(argument.type) else _stated_type(site, entity)))
        block = f"{code(argument.block.label)} in " if argument.block.label else ""
        yield Paragraph(
            f"Argument #{argument.position} of {block}{where}. {origin(site.chunk.engine, argument)}".rstrip()
        )
    else:
        yield Code(_typed(entity.name, _stated_type(site, entity)))
        yield Paragraph(f"Likely an argument of {where}. We could not read that op, so its type is not checked.")


def _stated_type(site: Site, entity: Entity, number: int = 0) -> Type:
    """The type that an op which uses a value gives it: the op under the cursor, or else the first."""
    definition = entity.definition
    if definition is None:
        return UNKNOWN
    users = (node for node, _ in site.chunk.mentions(definition.block.region, [entity.name]))
    for user in chain(filter(None, [site.node]), islice(users, _MOST_USES_ASKED)):
        for at, (operand, type) in enumerate(zip(user.operands, user.signature.operand_types, strict=False)):
            if split_use(operand) == (entity.name, number) and is_spelt(type):
                meant = scopes.resolve(user, at)
                # In the region of an op that we could not read, an outer value hides behind a guessed argument.
                if meant and (meant[0] is definition or (isinstance(meant[0], Argument) and meant[0].is_guess)):
                    return type
    return UNKNOWN


def _head(chunk: Chunk, node: Node) -> str:
    """An op's text up to its first region, on one line."""
    length = min([node.length, *(region.offset for region in node.regions if region.length)])
    text = chunk.text[node.start : node.start + min(length, _LONGEST_HEAD)]
    text = re.sub(r"(?:\s//[^\"\n]*)?\s*\n\s*", " ", text).rstrip("( ")
    return text + "…" * (length > _LONGEST_HEAD)
