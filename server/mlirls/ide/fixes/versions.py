"""Rewrites an op for the version of MLIR in use. Each rewrite is read back, and counts only if it means the same."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.analysis.document import Document
from mlirls.analysis.layout import Layout
from mlirls.dialects.successors import Call
from mlirls.ide.fixes.clauses import out_of_braces
from mlirls.ide.fixes.plain_values import plain_attributes
from mlirls.ide.fixes.trial import own_text, parsed_after
from mlirls.ide.site import outermost_tokens
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Severity, Span
from mlirls.ir.tree import Node
from mlirls.ir.types import UNKNOWN, FunctionType
from mlirls.ir.versions import listed
from mlirls.syntax.tree_parser import TooDeep, TreeParser
from mlirls.verify.inspection import objection_to

_MOST_TRIALS = 200
Edits = list[TextEdit]


def version_fix(document: Document, diagnostic: Diagnostic) -> QuickFix | None:
    if diagnostic.op_start is None or diagnostic.code not in (Code.VERSION, Code.UNKNOWN_OP, Code.SYNTAX):
        return None
    chunk, node = document.node_at(diagnostic.op_start)
    if node is None:
        return None
    if diagnostic.code is Code.VERSION and diagnostic.fixes:
        edits = _shifted(diagnostic.fixes[0].edits, -chunk.start)
        new = parsed_after(chunk, node, edits)
        return diagnostic.fixes[0] if new and _meaning(chunk, new) == _meaning(chunk, node) else None
    fix = _of_op(chunk, node)
    return fix and fix._replace(edits=_shifted(fix.edits, chunk.start))


def _shifted(edits: Sequence[TextEdit], by: int) -> tuple[TextEdit, ...]:
    return tuple(TextEdit(span.shifted(by), text) for span, text in edits)


def _of_op(chunk: Chunk, node: Node) -> QuickFix | None:
    old = _as_any_version(chunk, node)
    if not old or not old.signature.definition or not all(region.is_closed for region in node.regions):
        return None
    layout, engine = Layout(chunk, node), chunk.engine
    version = listed([engine.target.first.version])
    for edits in _successors(chunk, node, old, layout):
        if (new := _current(chunk, node, edits)) and new.signature.result_types == old.signature.result_types:
            return QuickFix(f"Change to '{new.signature.name}', for {version}", tuple(edits))
    for edits in islice(_respellings(chunk, node, old, layout), _MOST_TRIALS):
        if (new := _current(chunk, node, edits)) and _meaning(chunk, new) == _meaning(chunk, old):
            is_renamed = new.signature.name != old.signature.name
            title = f"Change to '{new.signature.name}', for" if is_renamed else "Rewrite for"
            return QuickFix(f"{title} {version}", tuple(edits))
    return None


def _as_any_version(chunk: Chunk, node: Node) -> Node | None:
    if node.signature.is_complete and node.signature.definition:
        return node
    text = own_text(chunk, node, node.start, node.start + node.length)
    parser = TreeParser(chunk.engine.of_any_version.language, text, chunk.aliases_before(node.start), depth=1)
    try:
        read = parser.read_afresh(node.block.region.dialect)
    except TooDeep:
        return None
    return read if read.signature.is_complete and read.length == len(text) else None


def _current(chunk: Chunk, node: Node, edits: Edits) -> Node | None:
    """The op after the edits, if it is sound as the version in use."""
    if any("//" in chunk.text[slice(*span)] for span, _ in edits):  # it may be a comment, which would be lost
        return None
    new = parsed_after(chunk, node, edits)
    if new is None or not new.signature.is_complete or objection_to(new.signature) is Severity.ERROR:
        return None
    # A type or an attribute with an old spelling has a fix of its own.
    is_old = new.syntax and any(each.code is Code.VERSION and not each.fixes for each in new.syntax.problems)
    is_first = new.signature.definition is chunk.engine.target.first.catalog.op(new.signature.name)
    return new if is_first and new.signature.definition and not is_old else None


def _meaning(chunk: Chunk, node: Node) -> object:
    op = node.signature
    attributes = plain_attributes(op, chunk.engine.language.values)
    return node.results, node.operands, node.successors, op.operand_types, op.result_types, op.region_count, attributes


def _successors(chunk: Chunk, node: Node, old: Node, layout: Layout) -> Iterator[Edits]:
    op = old.signature
    rewrite = chunk.engine.registry.hooks(op.name.partition(".")[0]).successors.get(op.name)
    if rewrite is None or op.is_generic or objection_to(op) or UNKNOWN in (*op.operand_types, *op.result_types):
        return
    tokens = list(outermost_tokens(chunk.text, layout.name.end, node.start + node.length))
    braces = "".join(f" {token.text}" for token in tokens if token.text[0] == "{")
    if text := rewrite(Call(old.operands, op.operand_types, op.result_types, braces)):
        yield [TextEdit(Span(layout.name.start, _end_of_types(chunk, node, layout)), text)]


def _respellings(chunk: Chunk, node: Node, old: Node, layout: Layout) -> Iterator[Edits]:
    if chunk.engine.target.first.catalog.op(old.signature.name):
        yield from chain(_with_other_types(chunk, node, old, layout), out_of_braces(chunk, node, layout))
    elif name := _name_in_use(chunk, old.signature.name):
        renaming = TextEdit(layout.name, f'"{name}"' if old.signature.is_generic else name)
        yield [renaming]
        yield from ([renaming, *edits] for edits in _with_other_types(chunk, node, old, layout))


def _name_in_use(chunk: Chunk, name: str) -> str | None:
    """An op that moved is followed either way: a user of an older version may have pasted newer text."""
    engine = chunk.engine
    if newer := engine.registry.hooks(name.partition(".")[0]).new_names.get(name):
        return newer
    moves = (engine.registry.hooks(dialect).new_names for dialect in engine.target.first.catalog.dialect_names)
    return next((older for each in moves for older, newer in each.items() if newer == name), None)


def _with_other_types(chunk: Chunk, node: Node, old: Node, layout: Layout) -> Iterator[Edits]:
    """Versions differ in how many of an op's types stand after its colon."""
    operands, results = old.signature.operand_types, old.signature.result_types
    end = _end_of_types(chunk, node, layout)
    colons = [token.span.end for token in outermost_tokens(chunk.text, layout.name.end, end) if token.text == ":"]
    if node.regions or old.signature.is_generic or not colons or UNKNOWN in (*operands, *results):
        return
    aliases = {str(value): name for name, value in chunk.aliases_before(node.start).items() if name[0] == "!"}
    inputs, outputs = (comma([aliases.get(str(type), type) for type in types]) for types in (operands, results))
    written = chunk.text[colons[-1] : end].strip()
    shapes = [f"{written} to {outputs}", f"{inputs} to {written}", f"{written} -> {outputs}", f"{inputs} -> {written}"]
    for types in (*shapes, inputs, outputs, str(FunctionType(operands, results))):
        if types != written:
            yield [TextEdit(Span(colons[-1], end), f" {types}")]


def _end_of_types(chunk: Chunk, node: Node, layout: Layout) -> int:
    tokens = list(outermost_tokens(chunk.text, layout.name.end, node.start + node.length))
    has_location = len(tokens) > 2 and tokens[-2].text == "loc"
    return tokens[-3].span.end if has_location else node.start + node.length
