"""How a module in `lsp/features/` offers a request. Every module there is imported at start-up.

    @feature(types.TEXT_DOCUMENT_HOVER)
    def hover(context: Context, params: types.HoverParams) -> types.Hover | None:
        found = ide.hover(context.document, context.offset(params.position))
        return found and types.Hover(found.text, context.range(found.span))

To refuse with a message, raise `mlirls.lsp.protocol.RequestFailed`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from mlirls.analysis.diagnostics import Diagnostic, TextEdit
from mlirls.analysis.document import Document
from mlirls.ide.site import Site
from mlirls.ir.problems import Span
from mlirls.lsp import convert
from mlirls.lsp.documents import OpenDocument
from mlirls.lsp.transport import dig
from mlirls.lsp.workspace import Workspace
from mlirls.text.buffer import TextBuffer


@dataclass(frozen=True)
class Context:
    """A document whose analysis is up to date, and the client that asks about it."""

    source: OpenDocument
    server: LanguageServer
    is_open: bool = True

    @property
    def uri(self) -> str:
        return self.source.uri

    @property
    def document(self) -> Document:
        return self.source.analysis

    @property
    def buffer(self) -> TextBuffer:
        return self.source.buffer

    def supports(self, capability: str) -> Any:
        """A client's capability by its path, such as `text_document.hover.content_format`; `None` if it lacks it."""
        return get_capability(self.server.client_capabilities, capability)

    def diagnostics(self) -> list[Diagnostic]:
        """As they were published, with the fixes for lit expectations."""
        return self.source.diagnostics()

    def offset(self, position: types.Position) -> int:
        return convert.offset(self.buffer, position)

    def offset_in(self, arguments: Sequence[Any]) -> int:
        """The position that a command has as its first argument after the URI."""
        line, character = dig(arguments, 0, "line"), dig(arguments, 0, "character")
        if not (isinstance(line, int) and isinstance(character, int) and min(line, character) >= 0):
            raise JsonRpcInvalidParams("the second argument must be a position")
        return self.buffer.offset(line, character)

    def site(self, position: types.Position) -> Site:
        return Site.at(self.document, self.offset(position))

    def text_edits(self, edits: Iterable[TextEdit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(span), text) for span, text in edits]

    def workspace_edit(self, edits: Iterable[TextEdit]) -> types.WorkspaceEdit:
        """With its version, the client refuses an edit that was made for an older text."""
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={self.uri: self.text_edits(edits)})
        version = self.source.version if self.is_open else None
        subject = types.OptionalVersionedTextDocumentIdentifier(uri=self.uri, version=version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(subject, self.text_edits(edits))])

    def span(self, within: types.Range) -> Span:
        return convert.span(self.buffer, within)

    def position(self, offset: int) -> types.Position:
        return convert.position(self.buffer, offset)

    def range(self, span: tuple[int, int]) -> types.Range:
        return convert.range_of(self.buffer, span)


class Feature(NamedTuple):
    method: str
    options: object
    handler: Callable[..., object]
    is_workspace_wide: bool


FEATURES: list[Feature] = []
COMMANDS: dict[str, Callable[[Context, Sequence[Any]], object]] = {}

_OnDocument = TypeVar("_OnDocument", bound=Callable[[Context, Any], object])
_OnWorkspace = TypeVar("_OnWorkspace", bound=Callable[[Workspace, Sequence[Context], Any], object])


def feature(method: str, options: object = None) -> Callable[[_OnDocument], _OnDocument]:
    """For a request about `params.text_document` or `params.item`. A file that is not open is read from disk."""

    def register(handler: _OnDocument) -> _OnDocument:
        FEATURES.append(Feature(method, options, handler, False))
        return handler

    return register


def workspace_feature(method: str, options: object = None) -> Callable[[_OnWorkspace], _OnWorkspace]:
    """For a request about no document. The handler gets the workspace, and the open documents that are read."""

    def register(handler: _OnWorkspace) -> _OnWorkspace:
        FEATURES.append(Feature(method, options, handler, True))
        return handler

    return register


def command(name: str) -> Callable[[_OnDocument], _OnDocument]:
    """For `workspace/executeCommand`. Its first argument is a document's URI; the handler gets the others, as JSON."""

    def register(handler: _OnDocument) -> _OnDocument:
        COMMANDS[name] = handler
        return handler

    return register
