"""Hovers on an op's name and on its properties."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.layout import Layout
from mlirls.catalog.store import Catalog
from mlirls.ide.hover.formats import how_to_state
from mlirls.ide.hover.rules import about_rules_of
from mlirls.ide.hover.upstream_docs import resolved, url_of
from mlirls.ide.markup import Code, Link, Paragraph, Piece, Table, code
from mlirls.ide.notation import as_written, demand
from mlirls.ide.site import view
from mlirls.ide.syntax_lines import Word, constraint_of, op_line, words_of
from mlirls.ir.attributes import UNREAD, Attribute, DenseArrayAttr
from mlirls.ir.base import comma
from mlirls.ir.definitions import AttributeDef, OpDef, ParametricDef, ValueDef
from mlirls.ir.problems import NAME, Part, Undecided
from mlirls.ir.tree import Node, Status
from mlirls.ir.types import Type, is_spelt
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.reader import Reader
from mlirls.syntax.tree_parser import TreeParser
from mlirls.verify.declared import intended_property
from mlirls.verify.inspection import declared_of

Describe = Callable[[OpDef | ParametricDef], str]
"""A definition's description, if its `.td` file is at hand."""

SEGMENTS = ("operandSegmentSizes", "resultSegmentSizes")
_LONGEST_CONSTRAINT = 70
_LONGEST_VALUE = 40
_LONGEST_PROSE = 200
_MOST_TRAITS = 8
_LONGEST_OP_REREAD = 5000
_ARITY = {"one": "", "optional": "optional ", "variadic": "", "nested": ""}
_UNTELLING_TRAITS = ("Interface", "ImplTrait", "ConditionallySpeculatable", "izable", "Adaptor", "AttrSized")
_LINK = re.compile(r"\[([^\[\]]+)\]\(((?:https?:|#|\.\./|[\w/-]+\.md)[^\s()]*)\)")
_sentence_ends = re.compile(r"(?<!\b[a-z]\.[a-z])\.(?= [A-Z])").finditer


def explanations(chunk: Chunk, node: Node, part: Part) -> list[Piece]:
    """What the op's dialect has to say."""
    name = node.signature.name
    explain = chunk.engine.registry.hooks(name.partition(".")[0]).explainers.get(name)
    if explain is None or not node.signature.is_complete or node.signature.definition is None:
        return []
    try:
        found = explain(view(chunk, node), part)
    except Undecided:
        return []
    pieces: list[Piece] = []
    for explanation in found:
        pieces += [Paragraph(explanation.title, is_title=True), *map(Paragraph, explanation.paragraphs)]
        pieces += [Table(explanation.table)] if explanation.table else []
    return pieces


def about_op(chunk: Chunk, node: Node, describe: Describe) -> Iterator[Piece]:
    signature = node.signature
    definition = signature.definition
    if definition is None:
        yield Code(signature.name)
        yield Paragraph("We have no definition of this op, so it is not checked.")
        return
    if explained := explanations(chunk, node, NAME):
        yield from explained
    else:
        yield Code(op_line(chunk.engine, definition))
        yield from prose(definition, describe)
        yield from _parts(chunk.engine.catalog, node, definition)
        traits = [name for name in definition.traits if not any(word in name for word in _UNTELLING_TRAITS)]
        if traits:
            yield Paragraph(f"Traits: {comma(traits[:_MOST_TRAITS])}{', …' * (len(traits) > _MOST_TRAITS)}")
    yield from about_rules_of(chunk, signature)
    if signature.status is Status.OPAQUE:
        yield Paragraph("We could not read this op's syntax, so it is not checked.")
        if chunk.engine.target.is_own(definition):
            yield from how_to_state(definition, chunk.engine.target)
    yield from link(definition)


def prose(definition: OpDef | ParametricDef, describe: Describe) -> Iterator[Piece]:
    """The description's first sentences: VS Code's hover has room for ten lines, and the table matters more."""
    if first := describe(definition).strip().split("\n\n")[0].partition("```")[0].strip():
        links: list[Link] = []

        def without_target(found: re.Match[str]) -> str:
            # A project's own text gets no link: it may lead anywhere.
            url = None if os.path.isabs(definition.source.file) else resolved(definition.name, found[2])
            links.extend([Link(found[1], url)] if url else [])
            return f"[{found[1]}]" if url else found[1]

        text = _LINK.sub(without_target, " ".join(first.split()))
        ends = [found.end() for found in _sentence_ends(text)] + [len(text)]
        shown = text[: max((end for end in ends if end <= _LONGEST_PROSE), default=ends[0])]
        yield Paragraph(shown, links=tuple(links))


def link(definition: OpDef | ParametricDef) -> Iterator[Piece]:
    if url := url_of(definition.name):
        yield Link("Documentation", url)


def _constraint(summary: str) -> str:
    summary = summary or "any"
    return summary if len(summary) <= _LONGEST_CONSTRAINT else summary[: _LONGEST_CONSTRAINT - 1] + "…"


def _parts(catalog: Catalog, node: Node, definition: OpDef) -> Iterator[Piece]:
    """A row for each part that the op needs or has, and a line for those that it may have."""
    signature = node.signature
    declared = declared_of(signature) if signature.is_complete else None
    rows, unused = [("", "must be", "here")], []

    def add(groups: tuple[ValueDef, ...], positions: tuple[range, ...], types: tuple[Type, ...], arrow: str) -> None:
        for index, group in enumerate(groups):
            here = types[positions[index].start : positions[index].stop] if index < len(positions) else None
            if here == () and group.arity != "one":
                unused.append(f"%{group.name}")
                continue
            constraint = _ARITY[group.arity] + _constraint(group.constraint.summary)
            rows.append(
                (
                    arrow + code(f"%{group.name or 'result'}"),
                    constraint,
                    code(comma(here), _LONGEST_VALUE) if here and all(map(is_spelt, here)) else "",
                )
            )

    add(definition.operands, declared.operand_groups if declared else (), signature.operand_types, "")
    for name, attribute in definition.attributes.items():
        value = signature.attributes.get(name)
        if value is None and attribute.optional:
            unused.append(name)
        else:
            here = "" if value in (None, UNREAD) else code(as_written(catalog, node, attribute, value), _LONGEST_VALUE)
            rows.append((code(name), _constraint(demand(catalog, attribute.constraint)), here))
    add(definition.results, declared.result_groups if declared else (), signature.result_types, "→ ")
    if len(rows) > 1:
        yield Table(rows)
    if unused:
        yield Paragraph(f"Also takes {comma(map(code, unused))}.")


def about_property(chunk: Chunk, node: Node, name: str) -> Iterator[Piece]:
    signature = node.signature
    definition = signature.definition
    if definition and name in SEGMENTS:
        yield from _segments(node, definition, name)
    elif explained := explanations(chunk, node, Part("attribute_name", name)):
        yield from explained
    elif definition and (declared := definition.attributes.get(name)):
        yield Paragraph(code(name), is_title=True)
        catalog = chunk.engine.catalog
        summary = demand(catalog, declared.constraint) or "any attribute"
        default = _default(chunk, node, declared)
        need = "Optional" if declared.optional or default is not None else "Required"
        by_default = "" if default is None else f" By default {code(as_written(catalog, node, declared, default))}."
        yield Paragraph(f"{need} property of {code(definition.name)}: {summary}.{by_default}")
    elif definition and name in signature.property_names:
        meant = next((each for each in definition.attributes if intended_property(signature, each) == name), None)
        meant = meant or nearest(name, definition.attributes)
        yield Paragraph(
            f"{code(definition.name)} has no property {code(name)}." + f" Did you mean {code(meant)}?" * bool(meant)
        )
    elif name in signature.attributes:
        yield Paragraph(
            f"{code(name)} is {'a discardable' if definition else 'an'} attribute of {code(signature.name)}."
        )


def _default(chunk: Chunk, node: Node, declared: AttributeDef) -> Attribute | None:
    """A hand-written parser may supply what ODS requires, so the op is read again without its entry."""
    language, signature = chunk.engine.language, node.signature
    if declared.default:
        with suppress(ParseError, Unreadable):
            return Reader(declared.default, 0, language.values, {}).attribute()
    if declared.optional or signature.is_generic or node.length > _LONGEST_OP_REREAD:
        return None
    layout = Layout(chunk, node)
    key, value = (layout.span(Part(kind, declared.name)) for kind in ("attribute_name", "attribute"))
    if key is None or value is None:
        return None
    # An entry that means nothing keeps the commas right.
    text = f"{chunk.text[node.start : key.start]}_{chunk.text[value.end : node.start + node.length]}"
    reread = next(TreeParser(language, text, chunk.aliases_before(node.start)).chunk().nodes(), None)
    return reread.signature.attributes.get(declared.name) if reread else None


def about_keyword(chunk: Chunk, definition: OpDef, keyword: str) -> Iterator[Piece]:
    """What follows a keyword says what it is for."""
    words = words_of(chunk.engine, definition)
    after = words[words.index(Word(keyword)) + 1 :] if Word(keyword) in words else []
    clause = takewhile(lambda word: word.text != "⟧", after)
    slot = next((word for word in clause if word.kind == "slot" and word.text != "%argument"), None)
    yield Paragraph(f"{code(keyword)} is a keyword of {code(definition.name)}.")
    if slot and (summary := constraint_of(chunk.engine, definition, slot.name)):
        is_type = slot.text in ("type", "types")
        what = f"the type of {code('%' + slot.name)}" if is_type else code(slot.text)
        yield Paragraph(f"It comes before {what}: {_constraint(summary).removesuffix('.')}.")
    yield Code(op_line(chunk.engine, definition))


def _segments(node: Node, definition: OpDef, name: str) -> Iterator[Piece]:
    is_operands = name == SEGMENTS[0]
    what = "operands" if is_operands else "results"
    stated = node.signature.attributes.get(name)
    sizes = [int(size) for size in stated.values] if isinstance(stated, DenseArrayAttr) else []
    values = node.operands if is_operands else tuple(map(str, node.signature.result_types))
    rows, position = [("size", "group", what)], 0
    for index, group in enumerate(definition.operands if is_operands else definition.results):
        size = sizes[index] if index < len(sizes) else None
        own = values[position : position + max(0, size or 0)]
        rows.append(("missing" if size is None else str(size), code(group.name), code(comma(own)) if own else ""))
        position += len(own)
    yield Paragraph(code(name), is_title=True)
    yield Paragraph(f"How the {what} of {code(definition.name)} fall into its {len(rows) - 1} groups.")
    yield Table(rows)
