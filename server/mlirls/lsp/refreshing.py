"""Tells the editor that answers which it keeps are out of date, though no text has changed."""

from __future__ import annotations

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

_REFRESHES = (
    (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, "semantic_tokens", types.WORKSPACE_SEMANTIC_TOKENS_REFRESH),
    (types.TEXT_DOCUMENT_INLAY_HINT, "inlay_hint", types.WORKSPACE_INLAY_HINT_REFRESH),
    (types.TEXT_DOCUMENT_FOLDING_RANGE, "folding_range", types.WORKSPACE_FOLDING_RANGE_REFRESH),
    (types.TEXT_DOCUMENT_CODE_LENS, "code_lens", types.WORKSPACE_CODE_LENS_REFRESH),
)


def ask_to_refresh(server: LanguageServer) -> None:
    for feature, capability, request in _REFRESHES:
        is_taken = get_capability(server.client_capabilities, f"workspace.{capability}.refresh_support")
        if is_taken and feature in server.protocol.fm.features:
            server.protocol.send_request(request)
