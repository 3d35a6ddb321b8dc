"""What each name in a range is. Those in a test's patterns are found by `checks/tokens.py`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.document import Document
from mlirls.ide.site import line_start
from mlirls.ir.problems import Span
from mlirls.ir.tree import Argument, Node
from mlirls.ir.types import FLOAT_WIDTHS
from mlirls.support.tasks import pausing
from mlirls.syntax.tokens import BARE_ID, BLOCK, STRING, SUFFIX_ID, SYMBOL, VALUE

KINDS = (
    "variable",
    "parameter",
    "label",
    "function",
    "type",
    "decorator",
    "method",
    "property",
    "enumMember",
    "keyword",
    "macro",
    "regexp",
)
TYPE_WORDS = ("index", "none", "token", "mxi8", "tensor", "memref", "vector", "complex", "tuple", *FLOAT_WIDTHS)

_names = re.compile(
    rf"""//[^\r\n]*+
    |(?P<variable>{VALUE})(?:\#[0-9]+)?|(?P<label>{BLOCK})|(?P<function>{SYMBOL})
    |(?P<type>!{SUFFIX_ID})|(?P<decorator>\#{SUFFIX_ID})
    |(?P<generic>{STRING})(?=\()|{STRING}
    |(?<=[0-9?\]*])x|0x[0-9A-Fa-f]++(?!x)|[0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]++)?)?
    |(?P<word>{BARE_ID})(?P<key>[ \t]*+=(?!=))?""",
    re.VERBOSE,
).finditer
_is_integer_type = re.compile(r"[su]?i[0-9]+").fullmatch
_is_head = re.compile(r"(?:%[^=\n]*+=)?\s*+").fullmatch
_LONGEST_HEAD = 2000


class SemanticToken(NamedTuple):
    span: Span
    kind: str
    is_declaration: bool = False


def semantic_tokens(document: Document, within: Span) -> Iterator[SemanticToken]:
    for chunk in document.each_chunk(within):
        start, end = within.shifted(-chunk.start)
        if end <= 0 or start >= len(chunk.text):
            continue
        for match in pausing(_names(chunk.text, line_start(chunk.text, max(0, start)), _line_end(chunk.text, end))):
            group = "word" if match["word"] else match.lastgroup
            is_in_range = start < match.end() and match.start() < end
            if group and is_in_range and (found := _classified(chunk, match, group)):
                yield SemanticToken(Span(*match.span(group)).shifted(chunk.start), *found)


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset, offset + _LONGEST_HEAD)
    return min(len(text), offset + _LONGEST_HEAD) if end < 0 else end


def _classified(chunk: Chunk, match: re.Match[str], group: str) -> tuple[str, bool] | None:
    name, start = match[group], match.start()
    is_clause = chunk.text.startswith("token(", start)
    if group == "word" and (name in TYPE_WORDS or _is_integer_type(name)) and not match["key"] and not is_clause:
        return "type", False
    if group == "word" and match["key"]:
        return "property", False
    node = chunk.root.locate(start)[1]
    if node is None:
        return None
    if group == "variable":
        definition = node.block.region.find(name)
        is_argument = definition is None or isinstance(definition, Argument)
        is_result = definition is node and chunk.text.find("=", node.start, start) < 0
        return "parameter" if is_argument and (definition or node.regions) else "variable", is_result
    if group in ("word", "generic"):
        if start - node.start < _LONGEST_HEAD and _is_head(chunk.text, node.start, start):
            return "method", False
        return None if group == "generic" else ("enumMember" if _is_case(chunk, node, match) else "keyword", False)
    return group, start == node.start or (group == "function" and name[1:] == node.signature.symbol_name)


def _is_case(chunk: Chunk, node: Node, match: re.Match[str]) -> bool:
    if chunk.text[match.start() - 1] == "<" and chunk.text.startswith(">", match.end()):
        return True
    definition = node.signature.definition
    enums = (attribute.constraint.enum for attribute in definition.attributes.values()) if definition else ()
    return any(enum and match["word"] in enum.cases for enum in enums)
