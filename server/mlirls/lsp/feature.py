"""What a module in `lsp/features/` works with. Its `register` adds its handlers to the server's `Features`.

To refuse with a message, a handler raises `mlirls.lsp.protocol.RequestFailed`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from mlirls.facade import Span, TextEdit
from mlirls.lsp import convert
from mlirls.lsp.background import Post
from mlirls.lsp.documents import OpenDocument
from mlirls.lsp.protocol import capability
from mlirls.lsp.transport import dig
from mlirls.lsp.workspace import Workspace
from mlirls.support.tasks import pausing
from mlirls.text.buffer import TextBuffer


@dataclass(frozen=True)
class Context:
    """A document whose analysis is up to date, and the client that asks about it."""

    document: OpenDocument
    server: LanguageServer
    post: Post
    """For work in the background."""
    is_open: bool = True

    @property
    def uri(self) -> str:
        return self.document.uri

    @property
    def buffer(self) -> TextBuffer:
        return self.document.buffer

    def supports(self, path: str) -> Any:
        """A client's capability by its path, such as `text_document.hover.content_format`; `None` if it lacks it."""
        return capability(self.server, path)

    def offset(self, position: types.Position) -> int:
        return convert.offset(self.buffer, position)

    def offset_in(self, arguments: Sequence[Any]) -> int:
        """The position that a command has as its first argument after the URI."""
        line, character = dig(arguments, 0, "line"), dig(arguments, 0, "character")
        if not (isinstance(line, int) and isinstance(character, int) and min(line, character) >= 0):
            raise JsonRpcInvalidParams("the second argument must be a position")
        return self.buffer.offset(line, character)

    def command_at(self, offset: int, title: str, name: str) -> types.Command:
        """With the arguments that `offset_in` reads."""
        line, character = self.buffer.position(offset)
        return types.Command(title, name, arguments=[self.uri, {"line": line, "character": character}])

    def text_edits(self, edits: Iterable[TextEdit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(span), text) for span, text in pausing(edits)]

    def workspace_edit(self, edits: Iterable[TextEdit]) -> types.WorkspaceEdit:
        """With its version, the client refuses an edit that was made for an older text."""
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={self.uri: self.text_edits(edits)})
        version = self.document.version if self.is_open else None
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


class Features:
    def __init__(self) -> None:
        self.requests: list[Feature] = []
        self.commands: dict[str, Callable[[Context, Sequence[Any]], object]] = {}
        self.offers: list[Callable[[Context, Span], Iterable[types.Command]]] = []
        """Each gives the commands that a code action offers for a range. It must be quick."""

    def request(self, method: str, handler: Callable[[Context, Any], object], options: object = None) -> None:
        """For a request about `params.text_document` or `params.item`. A file that is not open is read from disk."""
        self.requests.append(Feature(method, options, handler, False))

    def workspace_request(self, method: str, handler: Callable[[Workspace, Sequence[Context], Any], object]) -> None:
        """For a request about no document. The handler gets the workspace, and the open documents that are read."""
        self.requests.append(Feature(method, None, handler, True))

    def command(self, name: str, handler: Callable[[Context, Sequence[Any]], object]) -> None:
        """For `workspace/executeCommand`. Its first argument is a document's URI; the handler gets the others."""
        self.commands[name] = handler
