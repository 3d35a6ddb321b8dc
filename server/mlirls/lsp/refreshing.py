"""Tells the editor that answers which it keeps are out of date, though no text has changed."""

from __future__ import annotations

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mlirls.lsp.protocol import capability, offers

_REFRESHES = (
    (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, "semantic_tokens", types.WORKSPACE_SEMANTIC_TOKENS_REFRESH),
    (types.TEXT_DOCUMENT_INLAY_HINT, "inlay_hint", types.WORKSPACE_INLAY_HINT_REFRESH),
    (types.TEXT_DOCUMENT_FOLDING_RANGE, "folding_range", types.WORKSPACE_FOLDING_RANGE_REFRESH),
    (types.TEXT_DOCUMENT_CODE_LENS, "code_lens", types.WORKSPACE_CODE_LENS_REFRESH),
)


def ask_to_refresh(server: LanguageServer) -> None:
    for feature, name, request in _REFRESHES:
        if capability(server, f"workspace.{name}.refresh_support") and offers(server, feature):
            server.protocol.send_request(request)
