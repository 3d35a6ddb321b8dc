"""Puts the server together, and runs it on standard input and output."""

from __future__ import annotations

import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from mlirls.facade import TOO_LARGE
from mlirls.facade.patterns import import_common_features
from mlirls.lsp.background import in_background
from mlirls.lsp.discovery import SET_UP, Discovery
from mlirls.lsp.feature import Context, Feature, Features
from mlirls.lsp.liveness import is_running
from mlirls.lsp.opt_requests import OptRequests
from mlirls.lsp.protocol import Protocol, RequestFailed, tolerant_converter
from mlirls.lsp.scheduler import Inbox, Scheduler
from mlirls.lsp.td_files import TdFiles
from mlirls.lsp.transport import Writer, dig, start_reading
from mlirls.lsp.workspace import Workspace
from mlirls.opt import process

_log = logging.getLogger(__name__)


class Server(LanguageServer):
    def __init__(self, version: str, features: Features) -> None:
        super().__init__("mlirls", version, protocol_cls=Protocol, converter_factory=tolerant_converter)
        self._protocol = cast(Protocol, self.protocol)
        self._inbox = Inbox()
        self._workspace = Workspace(self, self._inbox.put)
        self._td_files = TdFiles(self._workspace)
        self._discovery = Discovery(self._workspace, self._td_files)
        opt = OptRequests(self._workspace, self._inbox.put)
        self._register_lifecycle()
        self._register_features(features, opt)
        self._workspace.projects.of(None).setup().engine.warm_up()
        self._scheduler = Scheduler(self._inbox, self._protocol, self._workspace, self._end)
        # Watching by a look at the files works in every editor, and costs a few `stat` calls.
        self._scheduler.chores += (self._discovery.look, self._workspace.reconsider, self._import_features)
        self._has_features = False

    def _import_features(self) -> None:
        """Once the first squiggles are out."""
        documents = self._workspace.documents.values()
        if documents and not self._has_features and all(each.is_published for each in documents):
            self._has_features = True
            in_background(lambda _: import_common_features(), self._inbox.put)

    def serve(self) -> None:
        for ending in (signal.SIGTERM, signal.SIGINT):
            signal.signal(ending, lambda *_: self._end())
        sys.setswitchinterval(0.002)  # the reader's thread must get its turn during long work
        self._protocol.set_writer(Writer(on_lost=self._end))
        start_reading(self._inbox.put)
        self._scheduler.run()

    def report_server_error(self, error: Exception, source: object) -> None:
        """A failed request has its reply; all else goes to the log, and does not interrupt the user."""
        if isinstance(trace := dig(getattr(error, "data", None), "traceback"), list):
            _log.error("%s\n%s", error, "".join(trace))

    def _end(self) -> NoReturn:
        """At once: freeing a large tree object by object would only keep the editor waiting."""
        process.end_all()
        os._exit(0 if self._protocol.is_shut_down else 1)

    def _register_lifecycle(self) -> None:
        workspace = self._workspace
        # These take the place of pygls' own, which would keep a second copy of each document.
        replacements: dict[str, Callable[[Any], object]] = {
            types.TEXT_DOCUMENT_DID_OPEN: self._td_files.sifting(workspace.open),
            types.TEXT_DOCUMENT_DID_CHANGE: self._td_files.sifting(workspace.change),
            types.TEXT_DOCUMENT_DID_CLOSE: self._td_files.sifting(workspace.close),
            types.INITIALIZED: lambda _: workspace.editor.ask(),
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: workspace.editor.push,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: workspace.editor.change_folders,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: workspace.reconsider,
            types.WORKSPACE_EXECUTE_COMMAND: self._execute,
        }
        for method, handler in replacements.items():
            self._protocol.replace_builtin(method, handler)
        self.feature(types.INITIALIZE)(partial(self._initialize))

    def _register_features(self, features: Features, opt: OptRequests) -> None:
        for each in features.requests:
            self.feature(each.method, each.options)(partial(self._answer, each))
        self.feature("mlir/convertFromBytecode")(partial(opt.from_bytecode))
        self.feature("mlir/convertToBytecode")(partial(opt.to_bytecode))
        features.command("mlirls.runPipeline", opt.run_pipeline)
        features.command("mlirls.showGeneric", opt.show_generic)
        self._commands = features.commands
        self._commands_without_text: dict[str, Callable[[str], object]] = {
            "mlirls.version": self._version,
            SET_UP: self._discovery.set_up_again,
        }
        self._protocol.announce_commands([*self._commands, *self._commands_without_text], self._execute)

    def _initialize(self, params: types.InitializeParams) -> None:
        self._workspace.editor.initialize(params)
        self._protocol.is_initialized = True
        # In a container the editor's process is not to be seen, and then its end shows only as the end of the input.
        if (client := params.process_id) and is_running(client):
            self._scheduler.chores.append(lambda: is_running(client) or self._end())

    def _answer(self, feature: Feature, params: Any) -> object:
        if feature.is_workspace_wide:
            documents = [each for each in self._workspace.documents.values() if not (each.is_excluded or each.failure)]
            contexts = [Context(each, self, self._inbox.put) for each in documents]
            return feature.handler(self._workspace, contexts, params)
        subject = getattr(params, "text_document", None) or params.item
        if self._td_files.holds(subject.uri):
            return self._td_files.answer(feature.method, params)
        return self._with_context(subject.uri, feature.handler, params)

    def _execute(self, params: types.ExecuteCommandParams) -> object:
        arguments: Sequence[Any] = params.arguments or ()
        if params.command not in (*self._commands, *self._commands_without_text):
            raise JsonRpcInvalidParams(f"unknown command '{params.command}'")
        if not isinstance(uri := dig(arguments, 0), str):
            raise JsonRpcInvalidParams("the first argument must be the URI of a document")
        if params.command in self._commands_without_text:
            return self._commands_without_text[params.command](uri)
        if self._td_files.holds(uri):
            return None
        return self._with_context(uri, self._commands[params.command], arguments[1:])

    def _version(self, uri: str) -> dict[str, str | None]:
        in_use = self._workspace.version_of(uri)
        return {"version": in_use.name, "reason": in_use.reason, "summary": in_use.summary}

    def _with_context(self, uri: str, handler: Callable[[Context, Any], object], params: object) -> object:
        opened = self._workspace.documents.get(uri)
        if (document := opened or self._workspace.from_disk(uri)) is None:
            return None
        try:
            if document.is_firrtl or document.failure == TOO_LARGE:
                return None
            if document.failure:
                raise RequestFailed(f"the file could not be analysed ({document.failure})")
            return handler(Context(document, self, self._inbox.put, is_open=opened is not None), params)
        finally:
            if not opened:
                document.close()
