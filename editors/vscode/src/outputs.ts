// The server's commands on a chunk, whose output opens beside the file.
import * as vscode from "vscode";
import { ExecuteCommandRequest, type Position } from "vscode-languageclient/node";
import { OUTPUT_SCHEME, type Server } from "./server";

type Place = [uri: string, position: Position];
type Answer = { output: string; before?: string; after?: string };

const LAST_PIPELINE = "lastPipeline";
// Not `.mlir`: a lone function would be checked as a whole program.
const SIDE_EXTENSION = ".txt";

/** A code action gives the place; the palette gives nothing, and a menu gives a `Uri`. */
export function placeIn(given: unknown[]): Place {
  if (typeof given[0] === "string" && given[1]) {
    return [given[0], given[1] as Position];
  }
  const { document, selection } = activeEditor();
  return [document.uri.toString(), { line: selection.active.line, character: selection.active.character }];
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "mlir") {
    throw new Error("this command needs an MLIR file");
  }
  return editor;
}

/** One of the RUN lines' flags, the last pipeline, or whatever is typed. */
function askForPipeline(offered: string[], last: string): Promise<string | undefined> {
  const pick = vscode.window.createQuickPick();
  const items = [
    ...offered.map((label) => ({ label, description: "from a RUN line" })),
    ...(offered.includes(last) ? [] : [{ label: last }]),
  ];
  pick.title = "Pass pipeline";
  pick.placeholder = "Such as canonicalize,cse or func.func(cse), or flags such as --canonicalize --cse";
  pick.items = items;
  pick.onDidChangeValue((typed) => (pick.items = typed.trim() ? [] : items));
  return new Promise((resolve) => {
    pick.onDidAccept(() => {
      resolve(pick.value.trim() || pick.activeItems[0]?.label);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}

export class Outputs implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private count = 0;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(OUTPUT_SCHEME, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
    );
  }

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.toString());
  }

  async runPipeline(given: unknown[]): Promise<void> {
    const place = placeIn(given);
    const params = { command: "mlirls.listPipelines", arguments: [place[0]] };
    const offered = (await this.server.request<string[] | null>(ExecuteCommandRequest.method, params)) ?? [];
    const pipeline = await askForPipeline(offered, this.context.workspaceState.get(LAST_PIPELINE, "canonicalize"));
    if (pipeline?.trim()) {
      await this.context.workspaceState.update(LAST_PIPELINE, pipeline);
      await this.show("mlirls.runPipeline", [...place, pipeline], "after-pipeline.mlir");
    }
  }

  showGeneric(given: unknown[]): Promise<void> {
    return this.show("mlirls.showGeneric", placeIn(given), "generic.mlir");
  }

  showPassChanges(given: unknown[]): Promise<void> {
    return this.show("mlirls.showPassChanges", placeIn(given), "pass.diff");
  }

  async comparePass(given: unknown[]): Promise<void> {
    const { output, before, after } = await this.ask(
      "mlirls.showPassChanges",
      [...placeIn(given), "sides"],
      "the diff",
    );
    if (before !== undefined && after !== undefined) {
      const sides = [this.keep(`before${SIDE_EXTENSION}`, before), this.keep(`after${SIDE_EXTENSION}`, after)];
      await vscode.commands.executeCommand("vscode.diff", ...sides, "Before ↔ after the pass");
    }
    if (output) {
      // A notification would make a link of brackets in a symbol's name.
      void vscode.window.showInformationMessage(output.replaceAll("](", "] ("));
    }
  }

  private async show(command: string, args: unknown[], name: string): Promise<void> {
    const { output } = await this.ask(command, args, name);
    await vscode.window.showTextDocument(this.keep(name, output), { viewColumn: vscode.ViewColumn.Beside });
  }

  private async ask(command: string, args: unknown[], name: string): Promise<Answer> {
    const result = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: `Making ${name}` },
      () => this.server.request<Answer | null>(ExecuteCommandRequest.method, { command, arguments: args }),
    );
    if (!result) {
      throw new Error("the server does not have this document");
    }
    return result;
  }

  private keep(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: OUTPUT_SCHEME, path: `/${++this.count}/${name}` });
    this.texts.set(uri.toString(), text);
    return uri;
  }
}
