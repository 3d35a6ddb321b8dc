"""pygls' protocol, with the replies that the specification asks for when a message is out of order or malformed.

This is the adapter to pygls: all that we use beyond its public interface is here, and tests/test_adapters.py holds it.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from enum import Enum
from functools import cache, partial
from typing import Any, get_args, get_origin

import attrs
from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter

from mlirls.lsp.transport import Message, dig, framed
from mlirls.support.tasks import checkpoint

_log = logging.getLogger(__name__)


class RequestFailed(JsonRpcException):
    """Raised by a handler that refuses; the editor shows the message."""

    CODE = types.LSPErrorCodes.RequestFailed.value


class ServerCancelled(JsonRpcException):
    """Raised by a handler that has no answer for now; the editor keeps what it has, and shows no message."""

    CODE = types.LSPErrorCodes.ServerCancelled.value


def tolerant_converter() -> Converter:
    """The specification lets a client send cases of an enum that we do not know. A list leaves them out."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    converter.detailed_validation = False  # nothing shows its details, and their code is slow to write
    for enum in filter(_is_enum, vars(types).values()):
        converter.register_structure_hook(enum, _case)
    converter.register_structure_hook_func(_is_list_of_cases, _known_cases)
    # cattrs writes the code for a message when it first meets one, which would delay the first squiggle.
    for incoming in (types.DidOpenTextDocumentNotification, types.DidChangeTextDocumentNotification):
        converter.get_structure_hook(incoming)
    return converter


def capability(server: LanguageServer, path: str) -> Any:
    """The client's, such as `text_document.hover.content_format`; `None` if it lacks it."""
    found: Any = server.client_capabilities
    for name in path.split("."):
        found = getattr(found, name, None)
    return found


def offers(server: LanguageServer, method: str) -> bool:
    return method in server.protocol.fm.features


class Protocol(LanguageServerProtocol):
    is_initialized = False
    is_shut_down = False

    def replace_builtin(self, method: str, handler: Callable[[Any], object]) -> None:
        self.fm.add_builtin_feature(method, handler)

    def announce_commands(self, names: Iterable[str], handler: Callable[..., object]) -> None:
        """pygls' own way would unpack their arguments by the handlers' signatures."""
        self.fm.commands.update(dict.fromkeys(names, handler))

    def receive(self, message: Message) -> None:
        data = message.data
        if message.defect:
            self.refuse(message, types.ErrorCodes.ParseError, message.defect)
        elif not _is_well_formed(message):
            self.refuse(message, types.ErrorCodes.InvalidRequest, "not a JSON-RPC 2.0 message")
        elif objection := self._objection(message.method):
            if message.is_request:
                self.refuse(message, *objection)
        else:
            self._dispatch(message, {key: value for key, value in data.items() if key != "id" or value is not None})

    def refuse(self, message: Message, code: int, why: str) -> None:
        identity = dig(message.data, "id")
        error = {"code": int(code), "message": why}
        if self.writer:
            self.writer.write(framed({"jsonrpc": "2.0", "id": identity if _is_id(identity) else None, "error": error}))

    def _objection(self, method: str) -> tuple[int, str] | None:
        if self.is_shut_down and method:
            return types.ErrorCodes.InvalidRequest, "the server has been shut down"
        if method == types.INITIALIZE:
            return (
                (types.ErrorCodes.InvalidRequest, "the server is already initialized") if self.is_initialized else None
            )
        return None if self.is_initialized else (types.ErrorCodes.ServerNotInitialized, "send 'initialize' first")

    def _dispatch(self, message: Message, data: dict[str, Any]) -> None:
        if message.method and self.get_message_type(message.method) is None:
            data.setdefault("params", None)
        try:
            structured = self.structure_message(data)
        except JsonRpcException:
            if message.is_request:
                self.refuse(message, types.ErrorCodes.InvalidParams, f"invalid parameters for '{message.method}'")
            return
        if message.is_request and not hasattr(structured, "id"):
            self.refuse(message, types.ErrorCodes.InvalidRequest, f"'{message.method}' is a notification")
            return
        try:
            self.handle_message(structured)
            self.is_shut_down |= message.method == types.SHUTDOWN and message.is_request
        except Exception:
            _log.exception("could not handle %s", message.method or "a response")

    def _serialize_message(self, data: Any) -> Any:
        """One level at a time, so that a long answer has checkpoints, and cattrs need not write code for each class."""
        if not attrs.has(kind := type(data)):
            return super()._serialize_message(data)
        checkpoint()
        fields = ((key, getattr(data, name), default) for name, key, default in _fields_of(kind))
        return {key: value for key, value, default in fields if value != default}

    def _send_handler_result(self, future: Future[Any], *, msg_id: int | str) -> None:
        """A handler may return a future: it is answered when that is done, and can be cancelled until then."""
        if future.cancelled() or future.exception() or not isinstance(later := future.result(), Future):
            super()._send_handler_result(future, msg_id=msg_id)
        else:
            self._request_futures[msg_id] = later
            later.add_done_callback(partial(super()._send_handler_result, msg_id=msg_id))


@cache
def _fields_of(kind: Any) -> list[tuple[str, str, object]]:
    """Each with its key in JSON, and the value that is left out."""

    def key(name: str) -> str:
        first, *others = name.removesuffix("_").split("_")
        return first + "".join(word.title() for word in others)

    return [
        (each.name, key(each.name), attrs.NOTHING if types.is_special_property(kind, each.name) else each.default)
        for each in attrs.fields(kind)
    ]


def _is_enum(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Enum)


def _is_list_of_cases(kind: object) -> bool:
    return get_origin(kind) is Sequence and _is_enum(get_args(kind)[0])


def _case(value: object, enum: type[Enum]) -> object:
    return next((each for each in enum if each.value == value), value)


def _known_cases(values: Sequence[object], kind: object) -> list[Enum]:
    return [case for value in values if isinstance(case := _case(value, get_args(kind)[0]), Enum)]


def _is_id(value: object) -> bool:
    return isinstance(value, int | str) and not isinstance(value, bool)


def _is_well_formed(message: Message) -> bool:
    if dig(message.data, "jsonrpc") != "2.0":
        return False
    if message.method:
        return not message.is_request or _is_id(message.data["id"])
    return "id" in message.data and ("result" in message.data or "error" in message.data)
