"""Between offsets and LSP's positions, and from our diagnostics to LSP's."""

from __future__ import annotations

from lsprotocol import types

from mlirls.facade import Diagnostic, Span
from mlirls.text.buffer import TextBuffer


def offset(buffer: TextBuffer, at: types.Position) -> int:
    return buffer.offset(at.line, at.character)


def span(buffer: TextBuffer, within: types.Range) -> Span:
    return Span(*sorted((offset(buffer, within.start), offset(buffer, within.end))))


def position(buffer: TextBuffer, at: int) -> types.Position:
    return types.Position(*buffer.position(at))


def range_of(buffer: TextBuffer, within: tuple[int, int]) -> types.Range:
    return types.Range(position(buffer, within[0]), position(buffer, within[1]))


def diagnostic(buffer: TextBuffer, uri: str, ours: Diagnostic) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(types.Location(uri, range_of(buffer, each.span)), each.message)
        for each in ours.related
    ]
    return types.Diagnostic(
        range=range_of(buffer, ours.span),
        message=ours.message,
        severity=types.DiagnosticSeverity(ours.severity.value),
        code=str(ours.code),
        data={"rule": ours.rule} if ours.rule else None,
        source="mlirls",
        related_information=related or None,
    )
