"""A blocking LSP client that adds as little time of its own as it can."""

from __future__ import annotations

import queue
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from mlirls.lsp.transport import framed, read_message

Json = dict[str, Any]
_PATIENCE = 600
_INCREMENTAL = 2


class Wire:
    """A server's process, for messages that no client library would send."""

    def __init__(self, command: Sequence[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self) -> Json | None:
        """None once the server has ended."""
        assert self.process.stdout
        message = read_message(self.process.stdout)
        return message.data if message else None


class Client(Wire):
    def __init__(self, command: Sequence[str]) -> None:
        super().__init__(command)
        self._inbox: queue.Queue[Json | None] = queue.Queue()
        self._last_id = 0
        self._versions: dict[str, int] = {}
        self._published: dict[str, Json] = {}
        self._checks_under_way: set[str] = set()
        self.answers: dict[int, Any] = {}
        self.last_opened = 0.0
        """When the last document was about to be written to the server."""
        self.lines: dict[str, list[str]] = {}
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {
            "textDocument": {"publishDiagnostics": {"versionSupport": True}},
            "window": {"workDoneProgress": True},
        }
        answer = self.request("initialize", {"processId": None, "rootUri": None, "capabilities": capabilities})
        self._takes_ranges = answer["capabilities"]["textDocumentSync"]["change"] == _INCREMENTAL
        self._send({"method": "initialized", "params": {}})

    def megabytes(self, field: str = "VmHWM") -> float:
        """The peak, or with `VmRSS` what is in use now."""
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024

    def megabytes_with_helpers(self) -> float:
        tasks = Path(f"/proc/{self.process.pid}/task")
        kilobytes = 0
        with suppress(OSError, IndexError):  # one has just ended
            children = " ".join(file.read_text() for file in tasks.glob("*/children")).split()
            for each in (self.process.pid, *children):
                kilobytes += int(Path(f"/proc/{each}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        return kilobytes / 1024

    def open(self, lines: list[str]) -> str:
        uri = f"file:///benchmark/{len(self._versions)}.mlir"
        self._versions[uri], self.lines[uri] = 1, lines[:]
        document = {"uri": uri, "languageId": "mlir", "version": 1, "text": "\n".join(lines)}
        message = framed({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}})
        self.last_opened = time.perf_counter()
        self.write(message)
        return uri

    def close(self, uri: str) -> None:
        del self.lines[uri]
        self._send({"method": "textDocument/didClose", "params": {"textDocument": {"uri": uri}}})

    def replace(self, uri: str, line: int, start: int, end: int, text: str) -> None:
        """Within one line."""
        lines = self.lines[uri]
        lines[line] = lines[line][:start] + text + lines[line][end:]
        span = {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
        change = {"range": span, "text": text} if self._takes_ranges else {"text": "\n".join(lines)}
        self._versions[uri] += 1
        params = {"textDocument": {"uri": uri, "version": self._versions[uri]}, "contentChanges": [change]}
        self._send({"method": "textDocument/didChange", "params": params})

    def error_lines(self, uri: str, until: Callable[[set[int]], bool] = lambda _: True) -> set[int]:
        """Waits for the newest version's diagnostics."""
        while True:
            published = self._published.get(uri)
            if published and published.get("version") == self._versions[uri]:
                lines = {each["range"]["start"]["line"] for each in published["diagnostics"] if each["severity"] == 1}
                if until(lines):
                    return lines
            self._receive()

    def wait_until_checked(self, uri: str) -> None:
        """A list that comes while progress is shown may be partial."""
        self.error_lines(uri)
        while self._checks_under_way:
            self._receive()

    def has_error_on(self, uri: str, line: int) -> bool:
        """By what has been published so far."""
        diagnostics = self._published.get(uri, {}).get("diagnostics", ())
        return any(each["range"]["start"]["line"] == line for each in diagnostics)

    def ask(self, feature: str, uri: str, line: int, column: int) -> Any:
        position = {"line": line, "character": column}
        return self.request(f"textDocument/{feature}", {"textDocument": {"uri": uri}, "position": position})

    def request(self, method: str, params: Json) -> Any:
        asked = self.send_request(method, params)
        while asked not in self.answers:
            self._receive()
        return self.answers.pop(asked)

    def send_request(self, method: str, params: Json) -> int:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        return self._last_id

    def _receive(self) -> Json:
        message = self._inbox.get(timeout=_PATIENCE)
        if message is None:
            raise SystemExit("the server exited")
        if message.get("method") == "textDocument/publishDiagnostics":
            self._published[message["params"]["uri"]] = message["params"]
        elif message.get("method") == "window/workDoneProgress/create":
            self._checks_under_way.add(message["params"]["token"])
            self._send({"id": message["id"], "result": None})
        elif message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end":
            self._checks_under_way.discard(message["params"]["token"])
        elif "method" not in message:
            self.answers[message["id"]] = message["result"]
        return message

    def _send(self, message: Json) -> None:
        self.write(framed({"jsonrpc": "2.0", **message}))

    def _read(self) -> None:
        while message := self.read():
            self._inbox.put(message)
        self._inbox.put(None)
