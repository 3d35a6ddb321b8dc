"""Quick fixes that are looked for only when the editor asks, for a diagnostic that came with none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.analysis.document import Document
from mlirls.ide.fixes_braces import brace_fixes
from mlirls.ide.fixes_syntax import syntax_fixes
from mlirls.ide.site import Site, indent_at, line_break, open_brackets, tokens_between
from mlirls.ir.attributes import TypeAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Span
from mlirls.ir.spelling import nearest
from mlirls.ir.tree import Node, Status
from mlirls.ir.types import UNKNOWN, FunctionType
from mlirls.syntax.complaints import code_of_line
from mlirls.verify import scopes

_suggestion = re.compile(r"; did you mean '([^']+)'\?").search
_LONGEST_SEARCH = 2000


def with_fixes(document: Document, diagnostic: Diagnostic) -> Diagnostic:
    if diagnostic.fixes or diagnostic.op_start is None:
        return diagnostic
    chunk, node = document.node_at(diagnostic.op_start)
    if node is None:
        return diagnostic
    found = _fixes(chunk, node, diagnostic, diagnostic.span.shifted(-chunk.start))
    fixes = (QuickFix(title, (TextEdit(span.shifted(chunk.start), text),)) for title, (span, text) in found)
    return replace(diagnostic, fixes=tuple(fixes))


def _fixes(chunk: Chunk, node: Node, diagnostic: Diagnostic, span: Span) -> Iterator[tuple[str, TextEdit]]:
    if diagnostic.code is Code.UNBALANCED_BRACE:
        yield from brace_fixes(chunk.text, node, span)
    elif suggestion := _suggestion(diagnostic.message):
        yield from _suggested(chunk.text, span, suggestion[1])
    elif diagnostic.code in (Code.SYNTAX, Code.INVALID_TYPE, Code.INVALID_ATTRIBUTE, Code.UNKNOWN_OP):
        yield from syntax_fixes(chunk, node, span)
    elif diagnostic.code is Code.STRUCTURE and "terminator" in diagnostic.message:
        yield from _missing_return(chunk, node)
    elif diagnostic.related and diagnostic.related[0].message == "the function is declared here":
        yield from _function_results(chunk, node)


def _suggested(text: str, span: Span, meant: str) -> Iterator[tuple[str, TextEdit]]:
    for token in tokens_between(text, span.start, min(span.end, span.start + _LONGEST_SEARCH)):
        quotes = int(token.text[0] == '"')
        if nearest(token.text.strip('"'), [meant]):
            yield f"Change to '{meant}'", TextEdit(Span(token.span.start + quotes, token.span.end - quotes), meant)
            return


def _missing_return(chunk: Chunk, node: Node) -> Iterator[tuple[str, TextEdit]]:
    """Only where there is nothing to return, and so no doubt what."""
    function = node if scopes.has_trait(node, "FunctionOpInterface") else node.parent
    if function is None or not scopes.has_trait(function, "FunctionOpInterface"):
        return
    type, body = function.signature.attributes.get("function_type"), function.regions[0]
    has_no_results = isinstance(type, TypeAttr) and isinstance(type.value, FunctionType) and not type.value.results
    name = f"{function.signature.name.partition('.')[0]}.return"
    if not has_no_results or not body.length or not chunk.engine.catalog.op(name):
        return
    text, written = chunk.text, "return" if body.dialect == "func" else name
    end = body.start + 1 if node is function else node.start + node.length
    indent = indent_at(text, node.start) + "  " * (node is function)
    code = code_of_line(text, end)
    if code and not code[0].strip():
        end = line_end.start() if (line_end := re.compile(r"[\r\n]").search(text, end)) else len(text)
        yield f"Add '{written}'", TextEdit(Span(end, end), line_break(text) + indent + written)
    else:
        yield f"Add '{written}'", TextEdit(Span(end, end), f" {written} ")


def _function_results(chunk: Chunk, returning: Node) -> Iterator[tuple[str, TextEdit]]:
    """Makes a function return what one of its `return` ops has."""
    function, types = returning.parent, returning.signature.operand_types
    if function is None or UNKNOWN in types or not scopes.has_trait(function, "FunctionOpInterface"):
        return
    if function.signature.is_generic or function.signature.status is not Status.COMPLETE:
        return
    if (written := _written_results(chunk, function)) is None:
        return
    is_bare = len(types) == 1 and not isinstance(types[0], FunctionType)
    results = comma(types) if is_bare else f"({comma(types)})"
    title = f"Make @{function.signature.symbol_name} return {repr(results) if types else 'nothing'}"
    yield title, TextEdit(written, f" -> {results}" if types else "")


def _written_results(chunk: Chunk, function: Node) -> Span | None:
    """From the `)` after the arguments to the end of the results. None if they have attributes, which would be lost."""
    if "res_attrs" in function.signature.attributes:
        return None
    head = Site(chunk, function.start).tokens_of_op(function, function.regions[0].start)
    words = [token.text for token in head]
    outermost = [at for at, word in enumerate(words) if word in (")", "->") and not open_brackets(words[: at + 1])]
    if not outermost:
        return None
    start = head[outermost[0]].span.end
    if words[outermost[0] + 1 : outermost[0] + 2] != ["->"]:
        return Span(start, start)
    last = words.index("attributes") - 1 if "attributes" in words else len(words) - 1
    return Span(start, head[last].span.end)
