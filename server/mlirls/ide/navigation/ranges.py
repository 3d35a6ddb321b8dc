"""Ranges that follow the structure: folds, selections, and the source locations that can be opened."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.document import Document
from mlirls.analysis.logs import undecorated
from mlirls.analysis.splitting import dump_starts
from mlirls.ide.navigation.brace_folds import brace_folds
from mlirls.ide.site import Site, line_start
from mlirls.ir.problems import Span
from mlirls.ir.tree import Region
from mlirls.support.scanning import matches_in_lines
from mlirls.support.tasks import pausing
from mlirls.syntax import tokens

_comments = re.compile(r"//(?! -----)[^\n]*+")
_message_lines = re.compile(r"(?m)^[^\r\n]{1,1000}?(?:error|warning|note|remark): ")
_message_place = re.compile(r'([^\s"][^"]*?):([0-9]{1,9}):([0-9]{1,9})(?=: [a-z]++: )').match
_location_lines = re.compile(r"\bloc\([^\r\n]*")
_file_locations = re.compile(rf"({tokens.STRING}):([0-9]{{1,9}})(?::([0-9]{{1,9}}))?|{tokens.STRING}").finditer


class Fold(NamedTuple):
    span: Span
    """It ends on the last line that is hidden."""
    kind: Literal["comment", "region"] | None = None


class SourceLink(NamedTuple):
    span: Span
    path: str
    line: int
    column: int


def folds(document: Document) -> Iterator[Fold]:
    for start, text, is_dump in document.passages():
        if len(document.sections) > 1 or is_dump:
            yield Fold(Span(0, len(text.rstrip())).shifted(start), "region")
        spans = brace_folds(text) if document.is_large else _folds_in(document.chunk_at(start))
        yield from (Fold(span.shifted(start)) for span in pausing(spans))
    yield from (Fold(run, "comment") for run in _comment_runs(document.text))


def _comment_runs(text: str) -> Iterator[Span]:
    """Of two lines or more that hold nothing else."""
    first = last = end = -2
    for comment in matches_in_lines(_comments, text):
        start = line_start(text, comment.start())
        if text[start : comment.start()].strip(" \t"):
            continue
        if start != end + 1:
            yield from [Span(first, end)] * (first < last)
            first = start
        last, end = start, comment.end()
    yield from [Span(first, end)] * (first < last)


def _folds_in(chunk: Chunk) -> Iterator[Span]:
    for region in (region for top in chunk.root.nodes() for node in top.walk() for region in node.regions):
        if region.length:
            yield from _folds_of(chunk.text, region)


def _folds_of(text: str, region: Region) -> Iterator[Span]:
    origin = region.start
    # The line of the closing brace stays in view, since the op may go on there.
    yield Span(origin, max(origin, line_start(text, min(len(text), origin + region.length - 1)) - 1))
    for block in region.blocks if len(region.blocks) > 1 else ():
        if block.label:
            last = block.nodes[-1]
            yield Span(block.nodes[0].offset, last.offset + last.length).shifted(origin)


def selections(site: Site) -> list[Span]:
    """Each range holds the one before it."""
    spans = [site.token.span] if site.token else []
    spans += [Span(start, end) for _, start, end, _ in site.layout.at(site.offset)] if site.layout else []
    node, region = site.node, site.region
    while True:
        spans += [Span(node.start, node.start + node.length)] if node else []
        spans.append(Span(region.start, min(len(site.text), region.start + region.length)))
        if (node := region.owner) is None:
            break
        region = node.block.region
    nested = [Span(site.offset, site.offset)]
    for span in spans:
        if span != nested[-1] and span.start <= nested[-1].start and nested[-1].end <= span.end:
            nested.append(span)
    return [site.in_document(span) for span in nested[1:] or nested]


def source_links(text: str) -> Iterator[SourceLink]:
    for line in matches_in_lines(_location_lines, text):
        for found in _file_locations(text, *line.span()):
            if found[1]:
                path = tokens.symbol_name(f"@{found[1]}")
                yield SourceLink(Span(*found.span()), path, int(found[2]), int(found[3] or 1))
    if any(True for _ in dump_starts(text)):
        for line in matches_in_lines(_message_lines, text):
            if (place := _message_place(undecorated(line[0]))) and (start := text.find(place[0], *line.span())) >= 0:
                yield SourceLink(Span(start, start + len(place[0])), place[1], int(place[2]) or 1, int(place[3]) or 1)
