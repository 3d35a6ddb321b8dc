"""Running a lit test: its code lenses, and the command that they name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import islice
from threading import Event
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from mlirls.facade import Span
from mlirls.lsp.background import in_background
from mlirls.lsp.feature import Context, Features
from mlirls.lsp.futures import then
from mlirls.lsp.protocol import RequestFailed
from mlirls.lsp.transport import dig

if TYPE_CHECKING:
    from mlirls.opt.runs.results import Report

_RUN_TEST = "mlirls.runTest"
_MOST_LENSES = 1000


def code_lenses(context: Context, _params: types.CodeLensParams) -> list[types.CodeLens]:
    test = context.document.lit_test
    if not (test and test.script.runs and context.document.path):
        return []
    places = [(test.script.runs[0].span.start, _whole_test(context))]
    for start in islice(context.document.runnable_chunks(), _MOST_LENSES):
        places.append((start, context.command_at(start, "Run this chunk", _RUN_TEST)))
    return [types.CodeLens(context.range((start, start)), command) for start, command in places]


def _whole_test(context: Context) -> types.Command:
    return types.Command("Run this test", _RUN_TEST, arguments=[context.uri])


def _offer(context: Context, within: Span) -> Iterator[types.Command]:
    """For an editor with no code lenses."""
    test = context.document.lit_test
    is_on_a_run_line = test and any(each.span.start <= within.start <= each.span.end for each in test.script.runs)
    if is_on_a_run_line and context.document.path and not context.supports("text_document.code_lens"):
        yield _whole_test(context)


def run_test(running: dict[str, Future[Any]], context: Context, arguments: Sequence[Any]) -> Future[Any]:
    """It takes the place of a run of the same file that is under way."""
    from mlirls.facade import lit_runs
    from mlirls.lsp.lit_consent import with_consent
    from mlirls.opt.runs.results import CannotRun

    document, settings, text = context.document, context.document.setup.settings, context.buffer.text
    if not lit_runs.is_a_test(text):
        raise RequestFailed("the file has no RUN line")
    if (path := document.path) is None:
        raise RequestFailed("save the test in a file first")
    chunk = None if dig(arguments, 0) is None else lit_runs.chunk_at(text, context.offset_in(arguments))
    record = document.begin_run(chunk)

    def work(cancel: Event) -> Report:
        try:
            return lit_runs.run_test(lit_runs.runner_for(path, settings, cancel), text, chunk)
        except CannotRun as error:
            raise RequestFailed(str(error)) from None

    def show(report: Report) -> dict[str, object]:
        record.take(report)
        document.is_published = False
        if "quiet" not in arguments[1:]:
            kind = types.MessageType.Warning if report.verdict.is_failure else types.MessageType.Info
            context.server.window_show_message(types.ShowMessageParams(kind, f"{path.name}: {report.summary}"))
        failures = [
            {"line": each.line, "message": each.message, "outputLine": each.output_line} for each in report.failures
        ]
        said = {"verdict": report.verdict.value, "summary": report.summary, "notes": report.notes}
        return {**said, "failures": failures, "output": report.output, "log": report.log}

    answer = with_consent(context, lambda: then(in_background(work, context.post), show))
    if earlier := running.pop(context.uri, None):
        earlier.cancel()
    running[context.uri] = answer
    answer.add_done_callback(lambda _: running.pop(context.uri, None))
    return answer


def list_pipelines(context: Context, _arguments: Sequence[Any]) -> list[str]:
    from mlirls.opt.pasted import flags_on_run_lines

    return flags_on_run_lines(test.script) if (test := context.document.lit_test) else []


def register(features: Features) -> None:
    features.request(types.TEXT_DOCUMENT_CODE_LENS, code_lenses)
    features.offers.append(_offer)
    features.command(_RUN_TEST, partial(run_test, {}))
    features.command("mlirls.listPipelines", list_pipelines)
