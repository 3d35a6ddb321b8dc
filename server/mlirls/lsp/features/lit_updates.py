"""Writing a test's CHECK lines from the real output."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from threading import Event
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from mlirls.facade import Span
from mlirls.lsp.background import in_background
from mlirls.lsp.feature import Context, Features
from mlirls.lsp.futures import then
from mlirls.lsp.protocol import RequestFailed

if TYPE_CHECKING:
    from mlirls.facade.check_updates import Update

_UPDATE_CHECKS = "mlirls.updateChecks"
_TITLE = "Update the CHECK lines from the output"
_TITLE_FOR_ALL = "Update all CHECK lines from the output"
_MARKER = "// -----"
_ANNOTATION = "checks"
_MOST_NOTES_SHOWN = 3


def _offer(context: Context, within: Span) -> Iterator[types.Command]:
    """Not on every line, or each test would always show a light bulb."""
    test = context.document.lit_test
    if not (test and test.calls and context.document.path and context.supports("workspace.apply_edit")):
        return
    line = context.buffer.line(context.buffer.line_of(within.start))
    start, end = test.text.rfind(_MARKER, 0, within.start), test.text.find(_MARKER, within.start)
    first, last = (bisect_left(test.starts, at) for at in (start, len(test.text) if end < 0 else end))
    has_checks = any(test.directive(call.prefixes, at) for call in test.calls for at in range(first, last))
    if "//" in line or "@" in line or not has_checks:
        title = _TITLE_FOR_ALL if _is_on_a_run_line(context, within.start) else _TITLE
        yield context.command_at(within.start, title, _UPDATE_CHECKS)


def _is_on_a_run_line(context: Context, offset: int) -> bool:
    line_of, test = context.buffer.line_of, context.document.lit_test
    spans = [run.span for run in test.script.runs] if test else []
    return any(line_of(start) <= line_of(offset) <= line_of(end) for start, end in spans)


def update_checks(context: Context, arguments: Sequence[Any]) -> Future[Any]:
    from mlirls.facade import check_updates, lit_runs
    from mlirls.lsp.lit_consent import with_consent
    from mlirls.opt.runs.results import CannotRun

    document, offset, is_a_preview = context.document, context.offset_in(arguments), "preview" in arguments[1:]
    text, version, settings = context.buffer.text, document.version, document.setup.settings
    if not lit_runs.is_a_test(text):
        raise RequestFailed("the file has no RUN line")
    if (path := document.path) is None or not context.is_open:
        raise RequestFailed("the test must be a file that is open in the editor")
    if not (is_a_preview or context.supports("workspace.apply_edit")):
        raise RequestFailed("this editor takes no edits from a server; use 'mlirls test --update'")

    place = None if _is_on_a_run_line(context, offset) else offset

    def work(cancel: Event) -> Update:
        try:
            return check_updates.update_checks(text, lit_runs.runner_for(path, settings, cancel), place)
        except CannotRun as error:
            raise RequestFailed(str(error)) from None

    def answer(update: Update) -> dict[str, object] | None:
        if document.is_closed or document.version != version or context.buffer.text != text:
            raise RequestFailed("the text has changed while the test ran; nothing was updated")
        if not is_a_preview:
            _apply(context, update)
            return None
        edits = context.text_edits(update.edits)
        return {
            "version": version,
            "text": update.text,
            "edits": edits,
            "summary": update.summary,
            "notes": update.notes,
        }

    return with_consent(context, lambda: then(in_background(work, context.post), answer))


def _apply(context: Context, update: Update) -> None:
    from mlirls.lsp.consent import as_text

    if update.edits:
        context.server.workspace_apply_edit(types.ApplyWorkspaceEditParams(_to_confirm(context, update), _TITLE))
    if said := [update.summary] * (not update.edits) + update.notes[:_MOST_NOTES_SHOWN]:
        kind = types.MessageType.Info if update.passes else types.MessageType.Warning
        context.server.window_show_message(types.ShowMessageParams(kind, f"mlirls: {as_text('; '.join(said))}"))


def _to_confirm(context: Context, update: Update) -> types.WorkspaceEdit:
    edit = context.workspace_edit(update.edits)
    if edit.document_changes and context.supports("workspace.workspace_edit.change_annotation_support") is not None:
        [change] = edit.document_changes
        assert isinstance(change, types.TextDocumentEdit)
        change.edits = [
            types.AnnotatedTextEdit(annotation_id=_ANNOTATION, range=context.range(span), new_text=text)
            for span, text in update.edits
        ]
        edit.change_annotations = {_ANNOTATION: types.ChangeAnnotation(_TITLE, True, update.summary)}
    return edit


def register(features: Features) -> None:
    features.offers.append(_offer)
    features.command(_UPDATE_CHECKS, update_checks)
