"""A long request does not hold up one that came with it. The clock here moves only with the work."""

from types import SimpleNamespace
from unittest import mock

from mlirls.lsp import jobs, scheduler
from mlirls.lsp.transport import Message
from mlirls.support.tasks import checkpoint


def request(identity, method):
    return Message.of(
        {"id": identity, "method": method, "params": {"textDocument": {"uri": f"file:///{identity}.mlir"}}}
    )


def test_a_request_that_waits_behind_a_long_one_is_answered_within_milliseconds():
    clock, answered = SimpleNamespace(milliseconds=0), {}

    def receive(message):
        for _ in range(1000 if message.method == "long" else 0):
            clock.milliseconds += 1
            checkpoint()
        answered[message.method] = clock.milliseconds

    inbox = scheduler.Inbox()
    inbox.put(request(1, "long"))
    inbox.put(request(2, "short"))
    with (
        mock.patch.object(jobs, "time", SimpleNamespace(monotonic=lambda: clock.milliseconds / 1000)),
        mock.patch.object(scheduler, "Collector"),
    ):
        serving = scheduler.Scheduler(inbox, mock.Mock(receive=receive), mock.Mock(documents={}), end=mock.Mock())
        while serving._step():
            pass
    assert answered["short"] <= 5
    assert answered["long"] == 1000
