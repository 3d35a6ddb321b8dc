"""The commands and requests that the user's `*-opt` answers."""

from __future__ import annotations

import base64
import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from mlirls.lsp.background import Post, in_background
from mlirls.lsp.consent import opt_in_use
from mlirls.lsp.documents import path_of
from mlirls.lsp.feature import Context
from mlirls.lsp.protocol import RequestFailed
from mlirls.lsp.transport import dig
from mlirls.lsp.workspace import Workspace
from mlirls.opt.tool import Tool, ToolError
from mlirls.support.files import FileError, read_bytes, read_text

Reply = Future[dict[str, str]]


class OptRequests:
    def __init__(self, workspace: Workspace, post: Post) -> None:
        self._workspace = workspace
        self._post = post

    def run_pipeline(self, context: Context, arguments: Sequence[Any]) -> Reply:
        text, pipeline = context.document.chunk_at(context.offset_in(arguments)), dig(arguments, 1)
        if not isinstance(pipeline, str) or not pipeline.strip():
            raise JsonRpcInvalidParams("the third argument must be a pass pipeline, such as 'canonicalize,cse'")
        folder = context.document.path and context.document.path.parent
        return self._reply(context.uri, lambda tool, cancel: tool.run_pipeline(text, pipeline, cancel, folder))

    def show_generic(self, context: Context, arguments: Sequence[Any]) -> Reply:
        text = context.document.chunk_at(context.offset_in(arguments))
        return self._reply(context.uri, lambda tool, cancel: tool.generic_form(text, cancel))

    def from_bytecode(self, params: object) -> Reply:
        uri = _uri(params)
        return self._reply(uri, lambda tool, cancel: tool.from_bytecode(read_bytes(_file(uri)), cancel))

    def to_bytecode(self, params: object) -> Reply:
        uri = _uri(params)
        document = self._workspace.documents.get(uri)
        unsaved = document.buffer.text if document else None

        def convert(tool: Tool, cancel: Event) -> str:
            text = read_text(_file(uri)) if unsaved is None else unsaved
            return base64.b64encode(tool.to_bytecode(text, cancel)).decode()

        return self._reply(uri, convert)

    def _reply(self, uri: str, ask: Callable[[Tool, Event], str]) -> Reply:
        settings = self._workspace.setup_of(uri).settings
        name = path.name if (path := path_of(uri)) else uri
        builds = self._workspace.projects.of(path.parent).builds_for(path.parent) if path else []
        find = opt_in_use(self._workspace.server, settings, builds)

        def work(cancel: Event) -> dict[str, str]:
            try:
                tool = replace(find(cancel), input_name=name)
                return {"output": ask(tool, cancel)}
            except ToolError as error:
                raise RequestFailed(str(error)) from None
            except FileError as error:
                raise RequestFailed(f"{error} ({path or uri})") from None

        return in_background(work, self._post)


def _uri(params: object) -> str:
    if not isinstance(uri := getattr(params, "uri", None), str):
        raise JsonRpcInvalidParams("'uri' is missing")
    return uri


def _file(uri: str) -> Path:
    if (path := path_of(uri)) is None or not os.path.isfile(path):
        raise FileError("no such file")
    return path
