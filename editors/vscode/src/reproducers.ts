// Making, running and reducing a reproducer. Each result is a new document, so no file is overwritten.
import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import { placeIn } from "./outputs";
import type { Server } from "./server";

type Answer = { output: string };
type Work = (token: vscode.CancellationToken) => Promise<Answer | null>;

async function show(title: string, work: Work): Promise<void> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const answer = await vscode.window.withProgress(options, (_, token) =>
    work(token).catch((error: unknown) => {
      if (!token.isCancellationRequested) {
        throw error;
      }
    }),
  );
  if (answer === null) {
    throw new Error("the server does not have this document");
  }
  if (answer) {
    await showAsNew(answer.output);
  }
}

let untitledNumber = 100;

/** Left to itself, VS Code reuses the name of a closed document, and may then mix the two up. */
async function emptyDocument(): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(`untitled:Untitled-${++untitledNumber}`));
  return document.getText() ? emptyDocument() : vscode.languages.setTextDocumentLanguage(document, "mlir");
}

async function showAsNew(text: string): Promise<void> {
  const document = await emptyDocument();
  const top = new vscode.Range(0, 0, 0, 0);
  const { viewColumn } = await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, top.start, text);
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new Error("VS Code did not take the result");
  }
  await vscode.window.showTextDocument(document, { viewColumn, selection: top });
}

export function reproducerCommands(server: Server): Record<string, (given: unknown[]) => Promise<void>> {
  const execute = (command: string, args: unknown[], token?: vscode.CancellationToken) =>
    server.request<Answer | null>(ExecuteCommandRequest.method, { command, arguments: args }, token);

  async function reduce(given: unknown[]): Promise<void> {
    const place = placeIn(given);
    const isCodeAction = typeof given[0] === "string";
    const passes = isCodeAction
      ? ""
      : await vscode.window.showInputBox({
          title: "Passes that fail",
          prompt: "A pipeline or flags. Leave it empty for those of the file's RUN lines or crash reproducer",
        });
    if (passes !== undefined) {
      await show("Reducing. Cancel to keep the smallest input so far", (token) => {
        // It may have ended in the meantime.
        token.onCancellationRequested(() => execute("mlirls.stopReducing", [place[0]]).catch(() => null));
        return execute("mlirls.reduce", [...place, passes]);
      });
    }
  }

  const atPlace = (command: string, title: string) => (given: unknown[]) =>
    show(title, (token) => execute(command, placeIn(given), token));
  return {
    "mlirls.makeReproducer": atPlace("mlirls.makeReproducer", "Making a reproducer"),
    "mlirls.runReproducer": atPlace("mlirls.runReproducer", "Running the reproducer"),
    "mlirls.reduce": reduce,
  };
}
