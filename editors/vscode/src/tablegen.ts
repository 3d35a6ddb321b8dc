// `.td` files have a server of their own. Ours is told of them, and adds only diagnostics and references.
import * as vscode from "vscode";
import {
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  ExecuteCommandRequest,
  type LanguageClient,
  ReferencesRequest,
  type StaticFeature,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";
import type { Server } from "./server";

// By name, since the language `tablegen` comes with another extension.
const documentSelector = [{ scheme: "file", pattern: "**/*.td" }];

/** In the client's own selector, they would get every provider, and VS Code would ask which formatter to use. */
export function tableGenFeature(client: LanguageClient): StaticFeature {
  const syncKind: TextDocumentSyncKind = TextDocumentSyncKind.Full;
  const registration = { id: "tablegen", registerOptions: { documentSelector, syncKind } };
  return {
    initialize: () => {
      client.getFeature(DidOpenTextDocumentNotification.method).register(registration);
      client.getFeature(DidChangeTextDocumentNotification.method).register(registration);
      client.getFeature(DidCloseTextDocumentNotification.method).register(registration);
      client.getFeature(ReferencesRequest.method).register(registration);
    },
    fillClientCapabilities: () => {},
    getState: () => ({ kind: "static" }),
    clear: () => {},
  };
}

async function setUpAgain(server: Server): Promise<void> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const file = active?.scheme === "file" ? active : folder && vscode.Uri.joinPath(folder, "mlirls.toml");
  if (!file) {
    throw new Error("open a file of the project first");
  }
  await server.request(ExecuteCommandRequest.method, { command: "mlirls.setUp", arguments: [file.toString()] });
}

export function followTableGenFiles(context: vscode.ExtensionContext, server: Server): void {
  const notice = (document: vscode.TextDocument) => {
    if (vscode.languages.match(documentSelector, document)) {
      server.startOnce();
    }
  };
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(notice),
    vscode.commands.registerCommand("mlirls.setUp", () => setUpAgain(server)),
  );
  vscode.workspace.textDocuments.forEach(notice);
}
