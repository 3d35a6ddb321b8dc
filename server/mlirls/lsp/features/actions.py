"""Code actions: quick fixes, and the commands that other features offer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from lsprotocol import types

from mlirls.facade import Span
from mlirls.lsp import convert
from mlirls.lsp.feature import Context, Features
from mlirls.lsp.protocol import RequestFailed
from mlirls.lsp.transport import dig

_APPLY_FIX = "mlirls.applyFix"


def code_actions(
    features: Features, context: Context, params: types.CodeActionParams
) -> list[types.CodeAction | types.Command]:
    within, only = context.span(params.range), params.context.only
    actions: list[types.CodeAction | types.Command] = []
    if _is_wanted(types.CodeActionKind.QuickFix.value, only):
        if _takes_literals(context):
            actions += _quick_fixes(context, within)
        elif context.supports("workspace.apply_edit"):
            for index, fix in enumerate(_quick_fixes(context, within)):
                arguments = [context.uri, context.document.version, *within, index, fix.title]
                actions.append(types.Command(fix.title, _APPLY_FIX, arguments=arguments))
    if _is_wanted(types.CodeActionKind.Empty.value, only):
        actions += (command for offer in features.offers for command in offer(context, within))
    return actions


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    """Kinds nest by their dots, and all are inside the empty one."""
    return not only or any(not each or (kind + ".").startswith(each + ".") for each in only)


def _takes_literals(context: Context) -> bool:
    """A client that asks without having said a word about actions or edits has no other way to get a fix."""
    is_silent = context.supports("text_document.code_action") is None and not context.supports("workspace.apply_edit")
    return is_silent or bool(context.supports("text_document.code_action.code_action_literal_support"))


def _quick_fixes(context: Context, within: Span) -> Iterator[types.CodeAction]:
    for diagnostic in context.document.diagnostics_with_fixes(within):
        for index, fix in enumerate(diagnostic.fixes):
            yield types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [convert.diagnostic(context.buffer, context.uri, diagnostic)],
                is_preferred=index == 0,
                edit=context.workspace_edit(fix.edits),
            )


def apply_fix(context: Context, arguments: Sequence[Any]) -> None:
    """The fix is found again, and only in the version that it was offered for."""
    version, start, end, index, title = (dig(arguments, at) for at in range(5))
    is_sound = isinstance(start, int) and isinstance(end, int) and 0 <= start <= end <= len(context.buffer)
    fixes = list(_quick_fixes(context, Span(start, end))) if is_sound and version == context.document.version else []
    if (fix := dig(fixes, index)) is None or fix.title != title:
        raise RequestFailed("the text has changed since this fix was offered")
    context.server.workspace_apply_edit(types.ApplyWorkspaceEditParams(fix.edit, title))


def register(features: Features) -> None:
    options = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    features.request(types.TEXT_DOCUMENT_CODE_ACTION, partial(code_actions, features), options)
    features.command(_APPLY_FIX, apply_fix)
