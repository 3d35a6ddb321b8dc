"""Pass dumps: their headers, and what a pass changed."""

from __future__ import annotations

import difflib
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.document import Document
from mlirls.ide.site import line_start
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node, Region, Status
from mlirls.verify import scopes

_header = re.compile(r"// \S+ IR Dump ((Before|After)[^\r\n]*?)\s*(?://-+ //|\*\*\*)?[ \t]*(?![^\r\n])").match


class Header(NamedTuple):
    title: str
    is_before: bool
    span: Span


def header_of(chunk: Chunk) -> Header | None:
    found = _header(chunk.text) if chunk.is_dump else None
    return Header(found[1], found[2] == "Before", Span(*found.span(1))) if found else None


def pass_changes(document: Document, chunk: Chunk) -> str:
    """A unified diff against the nearest dump of the same op: the one above or, for a dump before a pass, below."""
    header = header_of(chunk)
    subject = next((node for node in chunk.root.nodes() if node.signature.status is not Status.DIRECTIVE), None)
    if header is None or subject is None:
        return "This part of the file is no pass dump.\n"
    index = document.chunks.index(chunk)
    others = document.chunks[index + 1 :] if header.is_before else reversed(document.chunks[:index])
    between: list[Chunk] = []
    for other in others:
        if (twin := _find(other.root, subject)) and (other_header := header_of(other)):
            theirs = _text(other, twin) if header.is_before else _with_later_dumps(other, twin, between)
            sides = [(other_header.title, theirs), (header.title, _text(chunk, subject))]
            return _diff(*(reversed(sides) if header.is_before else sides))
        between.append(other)
    # The first dump of a module may follow those of its functions.
    if not header.is_before and (patched := _with_later_dumps(chunk, subject, between)) != _text(chunk, subject):
        return _diff(("The last dumps of its functions", patched), (header.title, _text(chunk, subject)))
    return f"The file has no {'later' if header.is_before else 'earlier'} dump of this op to compare it with.\n"


def _diff(old: tuple[str, str], new: tuple[str, str]) -> str:
    """Each side is a title and a text."""
    diff = difflib.unified_diff(old[1].splitlines(), new[1].splitlines(), old[0], new[0], lineterm="")
    return "".join(f"{line}\n" for line in diff) or "The pass changed nothing.\n"


def _candidates(region: Region) -> Iterator[Node]:
    for node in region.nodes():
        yield node
        if scopes.has_trait(node, "SymbolTable") or node.signature.definition is None:
            for inner in node.regions:
                yield from _candidates(inner)


def _identity(node: Node) -> tuple[str, str | None]:
    return node.signature.name, node.signature.symbol_name


def _find(region: Region, subject: Node) -> Node | None:
    return next((node for node in _candidates(region) if _identity(node) == _identity(subject)), None)


def _text(chunk: Chunk, node: Node) -> str:
    return textwrap.dedent(chunk.text[line_start(chunk.text, node.start) : node.start + node.length])


def _with_later_dumps(chunk: Chunk, module: Node, later: list[Chunk]) -> str:
    """A module's text, with each function as the passes on single functions have since left it."""
    text, first = chunk.text, line_start(chunk.text, module.start)
    pieces, position = [], first
    twins = {_identity(twin): (dump, twin) for dump in reversed(later) for twin in _candidates(dump.root)}
    for node in (node for region in module.regions for node in region.nodes() if node.signature.symbol_name):
        if newest := twins.get(_identity(node)):
            start = line_start(text, node.start)
            pieces += [text[position:start], textwrap.indent(_text(*newest), text[start : node.start])]
            position = node.start + node.length
    return textwrap.dedent("".join(pieces) + text[position : module.start + module.length])
