"""JSON-RPC on standard input and output."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock, Thread
from typing import IO, Any

from mlirls.support.tasks import give_way

_LENGTH = re.compile(rb"content-length[ \t]*:[ \t]*(\d{1,10})\s*$", re.IGNORECASE)
_LONGEST_HEADER = 1 << 16
_WIDTH_OF_A_PIPE = 1 << 20


@dataclass(eq=False, slots=True)
class Message:
    """As it came, with just enough read from it to schedule it."""

    data: Any
    method: str = ""
    is_request: bool = False
    uri: str | None = None
    """The document that it is about."""
    defect: str = ""
    """Why it could not be read as JSON."""

    @staticmethod
    def of(data: object) -> Message:
        if not isinstance(method := dig(data, "method"), str):
            return Message(data)
        params = dig(data, "params")
        uris = (dig(params, *path) for path in (("textDocument", "uri"), ("item", "uri"), ("arguments", 0), ("uri",)))
        uri = next((each for each in uris if isinstance(each, str)), None)
        return Message(data, method, dig(data, "id") is not None, uri)


def dig(data: Any, *keys: str | int) -> Any:
    """What is at these keys of JSON that may have any shape, or `None`."""
    try:
        for key in keys:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data


def framed(message: object) -> bytes:
    body = json.dumps(message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def _taken(stream: IO[str]) -> int:
    """A copy of its descriptor. A wide pipe carries a large file three times as fast."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # it is a socket or a file
            fcntl.fcntl(stream, fcntl.F_SETPIPE_SZ, _WIDTH_OF_A_PIPE)
    return os.dup(stream.fileno())


class Writer:
    """Takes standard output for itself, so that a stray `print` lands in the log. Any thread may write."""

    def __init__(self, on_lost: Callable[[], None]) -> None:
        self._stream = os.fdopen(_taken(sys.stdout), "wb")
        sys.stdout = sys.stderr
        self._lock = Lock()
        self._on_lost = on_lost

    def write(self, data: bytes) -> None:
        if len(data) > _WIDTH_OF_A_PIPE:
            give_way()  # joining it took a while, and nothing can pass it once it is on its way
        try:
            with self._lock:
                self._stream.write(data)
                self._stream.flush()
        except OSError:
            self._on_lost()

    def close(self) -> None:
        self._stream.close()


def start_reading(deliver: Callable[[Message], None]) -> None:
    """From a thread of its own, so that what is waiting can be seen during long work. The input's end is `exit`."""

    def read_all() -> None:
        try:
            stream = os.fdopen(_taken(sys.stdin), "rb", buffering=1 << 16)
            while message := read_message(stream):
                deliver(message)
        finally:
            deliver(Message.of({"jsonrpc": "2.0", "method": "exit"}))

    Thread(target=read_all, name="reader", daemon=True).start()


def read_message(stream: IO[bytes]) -> Message | None:
    length, has_headers = None, False
    while (header := stream.readline(_LONGEST_HEADER)).strip() or (header and not has_headers):
        has_headers = has_headers or bool(header.strip())
        # A search, so that the body of a message without a length does not hide the next header.
        if found := _LENGTH.search(header):
            length = int(found[1])
    if not header:
        return None
    if length is None:
        return Message(None, defect="the message has no Content-Length header")
    try:
        return Message.of(json.loads(stream.read(length)))
    except (ValueError, RecursionError, MemoryError) as error:
        return Message(None, defect=f"the message is not valid JSON: {error or type(error).__name__}")
