"""Messages that no client library would send, and the ways a session ends."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mlirls.dev import client
from platforms import needs_posix

PATIENCE = 60


class Wire(client.Wire):
    def __init__(self, *flags):
        super().__init__([sys.executable, "-m", "mlirls", *flags])

    def send_body(self, body):
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def send(self, method, params=None, **rest):
        self.send_body(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode())

    def reply(self):
        return next(message for message in iter(self.read, None) if "method" not in message)

    def refusal(self):
        message = self.reply()
        return message["id"], message["error"]["code"]

    def initialize(self, **params):
        self.send("initialize", {"capabilities": {}, **params}, id=0)
        assert self.reply()["result"]["serverInfo"]["name"] == "mlirls"


@pytest.fixture
def connect():
    wires = []

    def start(*flags):
        wires.append(Wire(*flags))
        return wires[-1]

    yield start
    for wire in wires:
        with wire.process:
            wire.process.kill()


def test_malformed_messages_are_refused_and_the_server_goes_on(connect):
    wire = connect()
    wire.initialize()
    for body in (b"{oops", b"", b'"\xff"', b"[" * 1_000_000):
        wire.send_body(body)
        assert wire.refusal() == (None, -32700)
    for body in (b"[]", b"3", b"null", b'{"jsonrpc": "2.0", "method": 1}', b'{"jsonrpc":"2.0","id":{},"method":"a"}'):
        wire.send_body(body)
        assert wire.refusal() == (None, -32600)
    wire.write(b"Content-Type: text\r\n\r\n{}")
    assert wire.refusal() == (None, -32700)
    wire.send("no/such", id=1)
    assert wire.refusal() == (1, -32601)
    wire.send("workspace/executeCommand", {"arguments": 3}, id=2)
    assert wire.refusal() == (2, -32602)
    wire.send("workspace/executeCommand", {"command": "no.such"}, id=3)
    assert wire.refusal() == (3, -32602)
    wire.send("initialize", {"capabilities": {}}, id=4)
    assert wire.refusal() == (4, -32600)
    wire.send("$/noSuch")
    wire.send("$/cancelRequest", {"id": 99})
    wire.send("textDocument/didOpen", {"textDocument": 1})
    wire.send("textDocument/didChange", {"textDocument": {"uri": "file:///a", "version": 2}, "contentChanges": []})
    wire.send("textDocument/didClose", {"textDocument": {"uri": "file:///a"}})
    wire.send_body(b'{"jsonrpc": "2.0", "id": "unasked", "result": 1}')
    wire.send("shutdown", id=5)
    assert wire.reply() == {"jsonrpc": "2.0", "id": 5, "result": None}


def test_requests_outside_the_session_are_refused(connect):
    wire = connect("--log=error", "--pretty", "--stdio")
    wire.send("shutdown", id=1)
    assert wire.refusal() == (1, -32002)
    wire.initialize()
    wire.send("shutdown", id=2)
    wire.reply()
    wire.send("shutdown", id=3)
    assert wire.refusal() == (3, -32600)
    wire.send("exit")
    assert wire.process.wait(PATIENCE) == 0


def test_exit_without_shutdown_is_a_failure(connect):
    wire = connect("serve")
    wire.initialize()
    wire.send("exit")
    assert wire.process.wait(PATIENCE) == 1


def test_the_server_ends_with_the_client_s_process(connect):
    wire = connect()
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as client:
        wire.initialize(processId=client.pid)
    assert wire.process.wait(PATIENCE) == 1


@needs_posix
@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="needs /proc")
@pytest.mark.parametrize("ending", ["input", "signal", "exit", "cancel"])
def test_no_child_is_left_behind(connect, tmp_path, ending):
    note, tool = tmp_path / "pid", tmp_path / "hanging-opt"
    script = '#!/bin/sh\n[ "$2" = --version ] && exit\n'
    tool.write_text(script + f"sleep 600 &\necho $! > '{note}.new'; mv '{note}.new' '{note}'\nwait\n")
    tool.chmod(0o755)
    (tmp_path / "a.mlir").touch()
    wire = connect()
    wire.initialize(initializationOptions={"opt": {"path": str(tool)}})
    wire.send("mlir/convertToBytecode", {"uri": (tmp_path / "a.mlir").as_uri()}, id=1)
    wait_until(note.exists)
    if ending == "input":
        wire.process.stdin.close()
    elif ending == "signal":
        os.kill(wire.process.pid, signal.SIGTERM)
    elif ending == "exit":
        wire.send("exit")
    else:
        wire.send("$/cancelRequest", {"id": 1})
        assert wire.refusal() == (1, -32800)
    wait_until(lambda: not is_running(int(note.read_text())))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE / 2
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_command_that_comes_before_the_editors_settings_waits_for_them(connect):
    wire = connect()
    wire.initialize(capabilities={"workspace": {"configuration": True}})
    wire.send("initialized", {})
    wire.send("workspace/executeCommand", {"command": "mlirls.version", "arguments": ["untitled:a"]}, id=1)
    question = next(each for each in iter(wire.read, None) if each.get("method") == "workspace/configuration")
    wire.send_body(json.dumps({"jsonrpc": "2.0", "id": question["id"], "result": [{"mlirVersion": 20}]}).encode())
    assert wire.reply()["result"]["version"] == "20"
