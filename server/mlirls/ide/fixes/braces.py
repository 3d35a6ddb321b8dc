"""Fixes for a brace too many or too few. The indentation says where the author meant a region to end."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.analysis.diagnostics import TextEdit
from mlirls.ide.site import indent_at, line_break, line_start
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node
from mlirls.syntax.tokens import STRING

_lines_of_code = re.compile(r"(?m)^\ufeff?([ \t]*+)(?!//)([^\r\n]++)").finditer
_braces = re.compile(rf"{STRING}|//.*|([{{}}])").findall
_lone_brace = re.compile(r"[ \t]*\}[ \t]*(?:\r\n?|\n|\Z)").match
_line_end = re.compile(r"[^\r\n]*").match


def brace_fixes(text: str, node: Node, span: Span) -> Iterator[tuple[str, TextEdit]]:
    if text.startswith("}", node.start):
        if node.length > 1:
            return  # it ends an op whose start was lost, and the rest of that op would stay
        line = _lone_brace(text, line_start(text, node.start))
        yield "Remove the '}'", TextEdit(Span(*line.span()) if line else Span(node.start, node.start + 1), "")
    elif node.regions and not node.regions[-1].is_closed:
        rest = _line_end(text, span.end)
        assert rest
        end, indent = _first_outdent(text, node) or (rest.end(), indent_at(text, node.start))
        yield "Add the missing '}'", TextEdit(Span(end, end), f"{line_break(text)}{indent}}}")


def _first_outdent(text: str, node: Node) -> tuple[int, str] | None:
    """The end of the last line of a region that the indentation closes and no brace does, and its op's indent."""
    open_indents: list[str] = []
    previous: re.Match[str] | None = None
    op_indent = ""
    for line in _lines_of_code(text, line_start(text, node.start), node.start + node.length):
        indent, code = line.groups()
        if previous and open_indents and len(previous[1]) > len(open_indents[-1]) and code[0] != "^":
            if len(indent) + (code[0] == "}") <= len(open_indents[-1]):
                return previous.end(), open_indents[-1]
        # A brace may open on a further line of its op, which is indented more than the op.
        is_start = previous is None or len(indent) <= len(op_indent) or previous[2].rstrip().endswith(("{", ":"))
        op_indent = indent if is_start and code[0] != "^" else op_indent
        for brace in filter(None, _braces(code)):
            if brace == "{":
                open_indents.append(op_indent)
            elif open_indents:
                op_indent = open_indents.pop()
        previous = line
    return (previous.end(), open_indents[-1]) if previous and open_indents else None
