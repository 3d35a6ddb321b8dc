"""Tries a fix on its op's own text, to see whether the op parses afterwards."""

from __future__ import annotations

from collections.abc import Sequence

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import TextEdit
from mlirls.ide.site import line_start
from mlirls.ir.problems import Severity
from mlirls.ir.tree import Block, Node
from mlirls.syntax.braces import unclosed_braces
from mlirls.syntax.tree_parser import LABEL, TooDeep, TreeParser

_LONGEST_REGION_READ = 400
_TEXT_AFTER = 400


def parsed_after(chunk: Chunk, node: Node, edits: Sequence[TextEdit]) -> Node | None:
    """The op once edits, in the order of the text, are made in it. None if it then has a syntax error."""
    if _unbalances(chunk.text, edits):
        return None
    head, position = "", node.start
    for span, new in edits:
        head, position = head + own_text(chunk, node, position, span.start) + new, span.end
    end = max(position, node.start + node.length)
    own = head + own_text(chunk, node, position, end)
    text = own + chunk.text[end : end + _TEXT_AFTER]
    region = node.block.region
    parser = TreeParser(chunk.engine.language, text, chunk.aliases_before(node.start), depth=int(bool(node.parent)))
    try:
        mended = parser.label(Block(region, None, 0)) if node.signature is LABEL else parser.read_afresh(region.dialect)
    except TooDeep:
        return None
    at_fault = (each for each in mended.walk() if each is mended or _is_new(each, node))
    problems = [problem for each in at_fault if each.syntax for problem in each.syntax.problems]
    # What is left of the text must be the next op, or the end of the region.
    rest = text[parser.position : parser.position + 1]
    starts_a_line = line_start(text, parser.position) > mended.length
    ends_well = mended.length >= len(own.rstrip()) or (starts_a_line and rest not in ":,)]>")
    has_error = any(problem.severity is Severity.ERROR for problem in problems)
    return mended if not has_error and mended.length >= len(head.rstrip()) and ends_well else None


def own_text(chunk: Chunk, node: Node, start: int, end: int) -> str:
    """Long regions are left empty, so that a trial costs little."""
    pieces = []
    for region in sorted(node.regions, key=lambda region: region.offset):
        if region.length > _LONGEST_REGION_READ and start <= region.start and region.start + region.length <= end:
            pieces.append(chunk.text[start : region.start + 1])
            start = region.start + region.length - 1
    return "".join(pieces) + chunk.text[start:end]


def _unbalances(text: str, edits: Sequence[TextEdit]) -> bool:
    """An op may parse with a new `{` by taking the `}` of the op around it."""
    change = sum(unclosed_braces(new) - unclosed_braces(text[slice(*span)]) for span, new in edits)
    return bool(change) and change * unclosed_braces(text) >= 0


def _is_new(inner: Node, original: Node) -> bool:
    """A mistake in a region that the op had before has a diagnostic of its own."""
    return inner.parent is not None and len(inner.parent.regions) > len(original.regions)
