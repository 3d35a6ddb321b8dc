"""Hover and completion of flags on a RUN line. They are answered in the background, since they ask a program."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING

from lsprotocol import types

from mlirls.lsp.background import in_background
from mlirls.lsp.feature import Context

if TYPE_CHECKING:
    from mlirls.facade.run_lines import FlagPlace


def explain(context: Context, place: FlagPlace, kind: types.MarkupKind) -> Future[types.Hover | None]:
    from mlirls.facade.run_lines import about_flag

    word, settings = context.range(place.span), context.document.setup.settings

    def answer(_: object) -> types.Hover | None:
        text = about_flag(place, settings, as_markdown=kind == types.MarkupKind.Markdown)
        return types.Hover(types.MarkupContent(kind, text), word) if text else None

    return in_background(answer, context.post)


def complete(
    context: Context, place: FlagPlace, kinds: Mapping[str, types.CompletionItemKind]
) -> Future[types.CompletionList]:
    from mlirls.facade.run_lines import flag_candidates

    word, settings = context.range(place.span), context.document.setup.settings

    def answer(_: object) -> types.CompletionList:
        items = [
            types.CompletionItem(
                each.label,
                kind=kinds[each.kind],
                detail=each.detail or None,
                sort_text=f"{rank:04}",
                text_edit=types.TextEdit(word, each.label),
            )
            for rank, each in enumerate(flag_candidates(place, settings))
        ]
        # An editor ends a word at a dash, and would narrow the list by the wrong one.
        return types.CompletionList(is_incomplete=True, items=items)

    return in_background(answer, context.post)
