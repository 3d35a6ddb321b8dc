"""A diagnostic's quick fixes, when they are asked for: its own are tried, and if none is left, others are sought."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.analysis.document import Document
from mlirls.analysis.layout import Layout
from mlirls.ide.fixes.braces import brace_fixes
from mlirls.ide.fixes.syntax import syntax_fixes
from mlirls.ide.fixes.trial import parsed_after
from mlirls.ide.fixes.versions import version_fix
from mlirls.ide.site import Site, indent_at, line_break, open_brackets, tokens_between
from mlirls.ir.attributes import TypeAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Remedy, Severity, Span
from mlirls.ir.tree import Node, Status
from mlirls.ir.types import UNKNOWN, FunctionType
from mlirls.support.spelling import nearest
from mlirls.syntax.complaints import code_of_line
from mlirls.verify import scopes

_LONGEST_SEARCH = 2000


def with_fixes(document: Document, diagnostic: Diagnostic) -> Diagnostic:
    if diagnostic.op_start is None:
        return diagnostic
    chunk, node = document.node_at(diagnostic.op_start)
    if node is None:
        return diagnostic
    if fix := version_fix(document, diagnostic):
        return replace(diagnostic, fixes=(fix,))
    if diagnostic.code is Code.VERSION:
        return replace(diagnostic, fixes=())
    if sound := tuple(fix for fix in diagnostic.fixes if _leaves_it_readable(chunk, node, fix)):
        return replace(diagnostic, fixes=sound)
    found = _fixes(chunk, node, diagnostic, diagnostic.span.shifted(-chunk.start))
    fixes = (QuickFix(title, (TextEdit(span.shifted(chunk.start), text),)) for title, (span, text) in found)
    return replace(diagnostic, fixes=tuple(fixes))


def _leaves_it_readable(chunk: Chunk, node: Node, fix: QuickFix) -> bool:
    """The right name or type may still be one that the op's syntax does not take there."""
    edits = (TextEdit(span.shifted(-chunk.start), text) for span, text in sorted(fix.edits))
    own = [edit for edit in edits if chunk.root.locate(edit.span.start)[1] is node]
    # A comment, such as an expectation, may go before the op.
    if not own or own[0].text.lstrip().startswith("//") or not all(region.is_closed for region in node.regions):
        return True
    return parsed_after(chunk, node, own) is not None


def _fixes(chunk: Chunk, node: Node, diagnostic: Diagnostic, span: Span) -> Iterator[tuple[str, TextEdit]]:
    if diagnostic.code is Code.UNBALANCED_BRACE:
        if not (chunk.text.startswith("}", node.start) and _lacks_an_opening_brace(chunk, node.start)):
            yield from brace_fixes(chunk.text, node, span)
    elif (mend := _suggested(chunk.text, span, diagnostic.meant)) and parsed_after(chunk, node, [mend[1]]):
        yield mend
    elif diagnostic.code in (Code.SYNTAX, Code.INVALID_TYPE, Code.INVALID_ATTRIBUTE, Code.UNKNOWN_OP):
        if diagnostic.severity is Severity.ERROR:
            yield from syntax_fixes(chunk, node, span)
    elif diagnostic.remedy is Remedy.ADD_A_TERMINATOR:
        yield from _missing_return(chunk, node)
    elif diagnostic.remedy is Remedy.CHANGE_THE_DECLARED_RESULTS:
        yield from _function_results(chunk, node)


def _lacks_an_opening_brace(chunk: Chunk, before: int) -> bool:
    """Then a `}` that closes nothing is not the mistake."""
    above = (found for node, found in chunk.checker.problems.items() if node.syntax and node.start < before)
    return any(problem.message.startswith("expected '{'") for found in above for problem in found)


def _suggested(text: str, span: Span, meant: str | None) -> tuple[str, TextEdit] | None:
    if meant is None:
        return None
    for token in tokens_between(text, span.start, min(span.end, span.start + _LONGEST_SEARCH)):
        quotes = int(token.text[0] == '"')
        if nearest(token.text.strip('"'), [meant]):
            return f"Change to '{meant}'", TextEdit(Span(token.span.start + quotes, token.span.end - quotes), meant)
    return None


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
    if node is function:
        empty = next((block for block in body.blocks if scopes.last_op(block) is None), None)
        node = empty.nodes[-1] if empty and empty.nodes else node
    end = body.start + 1 if node is function else node.start + node.length
    indent = indent_at(text, node.start) + "  " * (node is function or node.signature.status is Status.DIRECTIVE)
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
    if function.signature.is_generic or not function.signature.is_complete:
        return
    if (written := _written_results(chunk, function)) is None:
        return
    is_bare = len(types) == 1 and not isinstance(types[0], FunctionType)
    results = comma(types) if is_bare else f"({comma(types)})"
    title = f"Make @{function.signature.symbol_name} return {repr(results) if types else 'nothing'}"
    edit = TextEdit(written, f" -> {results}" if types else "")
    if parsed_after(chunk, function, [edit]):
        yield title, edit


def _written_results(chunk: Chunk, function: Node) -> Span | None:
    """From the `)` after the arguments to the end of the results. None if they have attributes, which would be lost."""
    if "res_attrs" in function.signature.attributes:
        return None
    head = Site(chunk, function.start).tokens_of_op(function, function.regions[0].start)
    words = [token.text for token in head]
    closers = (at for at, word in enumerate(words) if word == ")" and not open_brackets(words[: at + 1]))
    outermost = list(islice(closers, 2))
    if not outermost or head[0].span.start != function.start:
        return None
    arrow, start = outermost[0] + 1, head[outermost[0]].span.end
    if words[arrow : arrow + 1] != ["->"]:
        return Span(start, start)
    if words[arrow + 1] == "(":
        return Span(start, head[outermost[1]].span.end)
    # A function's control, `kernel` and the like follow its result.
    types = [span for span, _ in Layout(chunk, function).of_kind("type") if span.start == head[arrow + 1].span.start]
    return Span(start, types[-1].end) if types else None
