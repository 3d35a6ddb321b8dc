"""The passes of a log, what each changed, and an op's way through them. All of it is worked out in the background."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mlirls.facade import Severity, Span
from mlirls.lsp.background import in_background
from mlirls.lsp.feature import Context, Features
from mlirls.lsp.pass_logs import PassLogs
from mlirls.lsp.protocol import RequestFailed
from mlirls.lsp.transport import dig
from mlirls.support.tasks import checkpoint

if TYPE_CHECKING:
    from mlirls.facade.dumps import PassLog, Place

_SHOW_PASS_CHANGES = "mlirls.showPassChanges"
_FOLLOW_OP = "mlirls.followOp"
_SECONDS_OF_COUNTING = 0.5
_SECONDS_OF_WAITING = 0.005
Json = dict[str, object]


def _ask(logs: PassLogs, context: Context, question: Callable[[PassLog, str, Event], Json]) -> Future[Json]:
    read, is_read = logs.reader(context.document), Event()

    def work(cancel: Event) -> Json:
        try:
            log, file = read()
        finally:
            is_read.set()
        return question(log, file, cancel)

    answer = in_background(work, context.post)
    # By taking a request's turns meanwhile, it keeps the check of the log from slowing the reading.
    while not is_read.wait(_SECONDS_OF_WAITING):
        checkpoint()
    return answer


def _place(context: Context, own: str, place: Place) -> Json:
    return {"uri": context.uri if place.file == own else place.file, "line": place.line - 1}


def show_pass_changes(logs: PassLogs, context: Context, arguments: Sequence[Any]) -> Future[Json]:
    offset = context.offset_in(arguments)

    def answer(log: PassLog, file: str, _: Event) -> Json:
        sides = log.sides(file, offset) if "sides" in arguments[1:] else log.changes(file, offset)
        if isinstance(sides, str):
            return {"output": sides}
        return {"output": "\n".join(sides.notes), "before": sides.before, "after": sides.after}

    return _ask(logs, context, answer)


def list_passes(logs: PassLogs, context: Context, arguments: Sequence[Any]) -> Future[Json]:
    """All of them without counts; or, after so many, as many with their counts as a short time allows."""
    if not ((skipped := dig(arguments, 0)) is None or (isinstance(skipped, int) and skipped >= 0)):
        raise JsonRpcInvalidParams("the second argument must be a count of passes")
    errors = [each.span.start for each in context.document.diagnostics() if each.severity is Severity.ERROR]

    def answer(log: PassLog, file: str, _: Event) -> Json:
        passes: list[Json] = []
        end = time.monotonic() + _SECONDS_OF_COUNTING
        for each in log.passes[skipped:]:
            passes.append(each.as_json() | _place(context, file, each.place))
            if skipped is not None:
                passes[-1] |= log.counts(each.number).as_json()
                if time.monotonic() > end:
                    break
        # Of a folder, only this file is checked.
        return {"passes": passes, "firstInvalid": log.first_with_one_of(file, errors) if len(log.texts) == 1 else None}

    return _ask(logs, context, answer)


def follow_op(logs: PassLogs, context: Context, arguments: Sequence[Any]) -> Future[Json]:
    offset = context.offset_in(arguments)

    def answer(log: PassLog, file: str, cancel: Event) -> Json:
        if not (steps := log.follow(file, offset, cancel.is_set)):
            raise RequestFailed("this line is no part of an op in a whole pass dump")
        return {"steps": [each.as_json() | _place(context, file, each.place) for each in steps]}

    return _ask(logs, context, answer)


def _offers(context: Context, within: Span) -> Iterator[types.Command]:
    if context.document.is_in_a_dump(within.start):
        yield context.command_at(within.start, "Show what this pass changed", _SHOW_PASS_CHANGES)
        yield context.command_at(within.start, "Follow this op through the passes", _FOLLOW_OP)


def register(features: Features) -> None:
    logs = PassLogs()
    features.offers.append(_offers)
    features.command(_SHOW_PASS_CHANGES, partial(show_pass_changes, logs))
    features.command("mlirls.passes", partial(list_passes, logs))
    features.command(_FOLLOW_OP, partial(follow_op, logs))
