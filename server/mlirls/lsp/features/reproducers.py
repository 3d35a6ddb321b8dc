"""Making, running and reducing a reproducer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mlirls.facade import Span
from mlirls.lsp.background import in_background
from mlirls.lsp.consent import opt_in_use
from mlirls.lsp.feature import Context, Features
from mlirls.lsp.progress import Progress
from mlirls.lsp.protocol import RequestFailed
from mlirls.lsp.transport import dig
from mlirls.opt.process import Cancelled
from mlirls.opt.tool import Tool, ToolError
from mlirls.project.projects import Projects

_MAKE, _RUN, _REDUCE = "mlirls.makeReproducer", "mlirls.runReproducer", "mlirls.reduce"
_END_OF_A_REPRODUCER = 100_000
Reply = Future[dict[str, str]]


def _offers(context: Context, within: Span) -> Iterator[types.Command]:
    text = context.buffer.text
    if context.document.is_in_a_dump(within.start):
        yield context.command_at(within.start, "Make a reproducer from this dump", _MAKE)
    elif text.find("mlir_reproducer:", max(0, len(text) - _END_OF_A_REPRODUCER)) >= 0:
        yield context.command_at(within.start, "Run this crash reproducer", _RUN)
        yield context.command_at(within.start, "Reduce this crash reproducer", _REDUCE)


def make(context: Context, arguments: Sequence[Any]) -> Reply:
    from mlirls.facade import reproducers

    log, offset, settings = context.buffer.text, context.offset_in(arguments), context.document.setup.settings
    return _reply(
        context, lambda _: {"output": reproducers.extractor(log, settings.opt_path, settings.opt_args).at(offset)}
    )


def run(context: Context, _arguments: Sequence[Any]) -> Reply:
    from mlirls.facade import reproducers

    text, find = context.buffer.text, _finder(context)
    return _reply(context, lambda cancel: {"output": reproducers.run_crash_reproducer(text, find(cancel), cancel)[0]})


def reduce(stops: dict[str, Event], context: Context, arguments: Sequence[Any]) -> Reply:
    from mlirls.facade import reproducers

    text, path, offset = context.buffer.text, context.document.path, context.offset_in(arguments)
    passes, seconds = dig(arguments, 1) or "", dig(arguments, 2)
    seconds = reproducers.SECONDS_TO_REDUCE if seconds is None else seconds
    if not isinstance(passes, str):
        raise JsonRpcInvalidParams("the third argument must be a pass pipeline or flags")
    if not (isinstance(seconds, int | float) and 0 < seconds <= reproducers.MOST_SECONDS_TO_REDUCE):
        raise JsonRpcInvalidParams(f"the time limit must be 1 to {reproducers.MOST_SECONDS_TO_REDUCE} seconds")
    if context.uri in stops:
        raise RequestFailed("this file is being reduced already")
    find, progress, stop = _finder(context), Progress(context.server, "Reducing", 0), Event()

    def report(left: int, total: int) -> None:
        context.post(lambda: None if stop.is_set() else progress.report(100 - 100 * left // total))

    def work(_: Event) -> dict[str, str]:
        limits = reproducers.Limits(seconds, stop, report)
        output, summary = reproducers.reduce(text, path, passes, find(stop), limits, offset)
        return {"output": output, "summary": summary}

    def end(_: Reply) -> None:
        stops.pop(context.uri).set()
        progress.end()

    stops[context.uri] = stop
    (reply := _reply(context, work)).add_done_callback(end)
    return reply


def stop_reducing(stops: dict[str, Event], context: Context, _arguments: Sequence[Any]) -> None:
    """Unlike cancelling the request, this has it answered, with the smallest text so far."""
    if context.uri not in stops:
        raise RequestFailed("this file is not being reduced")
    stops[context.uri].set()


def _finder(context: Context) -> Callable[[Event], Tool]:
    path = context.document.path
    builds = Projects(lambda _: None).of(path.parent).builds_for(path.parent) if path else []
    find = opt_in_use(context.server, context.document.setup.settings, builds)
    return lambda cancel: replace(find(cancel), input_name=path.name if path else context.uri)


def _reply(context: Context, work: Callable[[Event], dict[str, str]]) -> Reply:
    from mlirls.facade.reproducers import Refusal

    def refusing(cancel: Event) -> dict[str, str]:
        try:
            return work(cancel)
        except (Refusal, ToolError) as error:
            raise RequestFailed(str(error)) from None
        except Cancelled:
            raise RequestFailed("stopped before the first step") from None

    return in_background(refusing, context.post)


def register(features: Features) -> None:
    stops: dict[str, Event] = {}
    features.offers.append(_offers)
    features.command(_MAKE, make)
    features.command(_RUN, run)
    features.command(_REDUCE, partial(reduce, stops))
    features.command("mlirls.stopReducing", partial(stop_reducing, stops))
