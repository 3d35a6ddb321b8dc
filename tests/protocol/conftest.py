"""A real server process, driven as an editor drives it."""

import asyncio
import os
import sys

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

PATIENCE = 60
SERVER = [sys.executable, "-m", "mlirls"]
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    """`client` is pytest-lsp's. Places are named by the text that stands there, in lines that end in `\\n`."""

    def __init__(self, client, folder, encoding):
        self.client, self.folder, self.encoding = client, folder, encoding
        self.texts, self.versions, self.published = {}, {}, []
        self.capabilities = None
        client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = self.published.append

    def open(self, text, name=None):
        uri = (self.folder / (name or f"file{len(self.versions)}.mlir")).as_uri()
        self.texts[uri], self.versions[uri] = text, self.versions.get(uri, 0) + 1
        item = types.TextDocumentItem(uri, "mlir", self.versions[uri], text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return uri

    def close(self, uri):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    def change(self, uri, *changes):
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(uri=uri, version=self.versions[uri])
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def replace(self, uri, old, new):
        """The first `old`, by an incremental edit."""
        self.change(uri, types.TextDocumentContentChangePartial(range=self.range(uri, old), text=new))
        self.texts[uri] = self.texts[uri].replace(old, new, 1)

    def position(self, uri, words, offset=0):
        """`offset` characters into the first `words`."""
        before = self.texts[uri][: self.texts[uri].index(words) + offset]
        codec, unit = _CODECS[self.encoding]
        return types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode(codec)) // unit)

    def range(self, uri, words):
        return types.Range(self.position(uri, words), self.position(uri, words, len(words)))

    def text_in(self, uri, within):
        """What a range on one line covers."""
        codec, unit = _CODECS[self.encoding]
        line = self.texts[uri].split("\n")[within.start.line].encode(codec)
        return line[within.start.character * unit : within.end.character * unit].decode(codec)

    async def diagnostics(self, uri, until=lambda _: True):
        """The last list for the newest version, once there is one that satisfies `until`."""

        def newest():
            lists = [p for p in self.published if p.uri == uri and p.version == self.versions[uri]]
            return lists[-1] if lists and until(lists[-1].diagnostics) else None

        return list((await self.wait_for(newest)).diagnostics)

    async def message(self, words):
        """The first message shown to the user that has these words."""
        return await self.wait_for(lambda: next((m.message for m in self.client.messages if words in m.message), None))

    async def wait_for(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not (found := condition()):
                await asyncio.sleep(0.005)
        return found

    async def execute(self, command, *arguments):
        return await self.client.workspace_execute_command_async(types.ExecuteCommandParams(command, arguments))

    def configure(self, settings, folder=None):
        self.client.set_configuration(settings, section="mlirls", scope_uri=folder and folder.as_uri())
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))


@pytest.fixture
async def start_editor(tmp_path):
    """Starts a server on `tmp_path`, with an empty PATH and by default with the capabilities of Neovim."""
    clients = []

    async def start(encoding="utf-16", options=None, capabilities=None, folders=(tmp_path,), command=SERVER):
        client = await ClientServerConfig(command, server_env={**os.environ, "PATH": ""}).start()
        clients.append(client)
        editor = Editor(client, tmp_path, encoding)
        capabilities = capabilities or client_capabilities("neovim")
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        params = types.InitializeParams(
            capabilities,
            initialization_options=options,
            workspace_folders=[types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders],
        )
        editor.capabilities = (await client.initialize_session(params)).capabilities
        return editor

    yield start
    for client in clients:
        async with asyncio.timeout(PATIENCE):
            await client.shutdown_session()
            await client.stop()


@pytest.fixture
async def editor(start_editor):
    return await start_editor()
