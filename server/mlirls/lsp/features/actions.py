"""Code actions: quick fixes, and what a pass changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from lsprotocol import types

from mlirls.ide.dumps import pass_changes
from mlirls.ide.fixes import with_fixes
from mlirls.ir.problems import Span
from mlirls.lsp import convert
from mlirls.lsp.feature import Context, command, feature
from mlirls.lsp.protocol import RequestFailed
from mlirls.lsp.transport import dig

_APPLY_FIX = "mlirls.applyFix"
_SHOW_PASS_CHANGES = "mlirls.showPassChanges"
_MOST_SEARCHES_FOR_FIXES = 5


@feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def code_actions(context: Context, params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
    within, only = context.span(params.range), params.context.only
    actions: list[types.CodeAction | types.Command] = []
    if _is_wanted(types.CodeActionKind.QuickFix.value, only):
        if _takes_literals(context):
            actions += _quick_fixes(context, within)
        elif context.supports("workspace.apply_edit"):
            for index, fix in enumerate(_quick_fixes(context, within)):
                arguments = [context.uri, context.source.version, *within, index, fix.title]
                actions.append(types.Command(fix.title, _APPLY_FIX, arguments=arguments))
    if _is_wanted(types.CodeActionKind.Empty.value, only) and context.document.chunk_at(within.start).is_dump:
        position = {"line": params.range.start.line, "character": params.range.start.character}
        actions.append(
            types.Command("Show what this pass changed", _SHOW_PASS_CHANGES, arguments=[context.uri, position])
        )
    return actions


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    """Kinds nest by their dots, and all are inside the empty one."""
    return not only or any(not each or (kind + ".").startswith(each + ".") for each in only)


def _takes_literals(context: Context) -> bool:
    """A client that asks without having said a word about actions or edits has no other way to get a fix."""
    is_silent = context.supports("text_document.code_action") is None and not context.supports("workspace.apply_edit")
    return is_silent or bool(context.supports("text_document.code_action.code_action_literal_support"))


def _quick_fixes(context: Context, within: Span) -> Iterator[types.CodeAction]:
    """For the diagnostics on the lines of a range, so that the cursor need not be on the squiggle."""
    buffer = context.buffer
    start, end = buffer.line_start(buffer.line_of(within.start)), buffer.line_end(buffer.line_of(within.end))
    on_lines = [each for each in context.diagnostics() if each.span.start <= end and start <= each.span.end]
    on_lines.sort(key=lambda each: not (each.span.start <= within.end and within.start <= each.span.end))
    for rank, diagnostic in enumerate(on_lines):
        if rank < _MOST_SEARCHES_FOR_FIXES:
            diagnostic = with_fixes(context.document, diagnostic)
        for index, fix in enumerate(diagnostic.fixes):
            yield types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [convert.diagnostic(buffer, context.uri, diagnostic)],
                is_preferred=index == 0,
                edit=context.workspace_edit(fix.edits),
            )


@command(_APPLY_FIX)
def apply_fix(context: Context, arguments: Sequence[Any]) -> None:
    """The fix is found again, and only in the version that it was offered for."""
    version, start, end, index, title = (dig(arguments, at) for at in range(5))
    is_sound = isinstance(start, int) and isinstance(end, int) and 0 <= start <= end <= len(context.buffer)
    fixes = list(_quick_fixes(context, Span(start, end))) if is_sound and version == context.source.version else []
    if (fix := dig(fixes, index)) is None or fix.title != title:
        raise RequestFailed("the text has changed since this fix was offered")
    context.server.workspace_apply_edit(types.ApplyWorkspaceEditParams(fix.edit, title))


@command(_SHOW_PASS_CHANGES)
def show_pass_changes(context: Context, arguments: Sequence[Any]) -> dict[str, str]:
    chunk = context.document.chunk_at(context.offset_in(arguments))
    return {"output": pass_changes(context.document, chunk)}
