// The view of a log's passes, and an op's way through them.
import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import { activeEditor, type Outputs, placeIn } from "./outputs";
import { OPEN_PASS, type Pass, PassTree, type Place, plain } from "./passTree";
import { messageOf, type Server } from "./server";

type Listing = { passes: Pass[]; firstInvalid: number | null };
type Step = Place & { kind: string; title: string; text: string; guess: boolean };

const VIEW = "mlirls.passes";
const HEADER = /IR Dump (?:Before|After)/;
const MS_OF_QUIET = 300;
const ICONS: Record<string, string> = {
  source: "arrow-small-right",
  introduced: "diff-added",
  changed: "diff-modified",
  before: "arrow-up",
  here: "location",
  after: "arrow-down",
  removed: "diff-removed",
  rewritten: "diff-renamed",
  result: "arrow-small-right",
};

export function passCommands(
  context: vscode.ExtensionContext,
  server: Server,
  outputs: Outputs,
): Record<string, (given: unknown[]) => Promise<void> | void> {
  const view = new PassesView(context, server);
  return {
    "mlirls.showPasses": () => view.show(),
    "mlirls.followOp": (given) => followOp(server, given),
    [OPEN_PASS]: async ([given]) => {
      const { uri, line } = given as Pass;
      await reveal({ uri, line }, { preview: !view.isOf(uri), preserveFocus: true });
      await outputs.comparePass([uri, { line, character: 0 }]);
    },
  };
}

async function ask<Answer>(server: Server, command: string, args: unknown[], token?: vscode.CancellationToken) {
  const answer = await server.request<Answer | null>(ExecuteCommandRequest.method, { command, arguments: args }, token);
  if (!answer) {
    throw new Error("the server does not have this document");
  }
  return answer;
}

async function reveal({ uri, line }: Place, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  const { lineNumber, firstNonWhitespaceCharacterIndex: column } = document.lineAt(
    Math.min(line, document.lineCount - 1),
  );
  const selection = new vscode.Range(lineNumber, column, lineNumber, column);
  await vscode.window.showTextDocument(document, { ...options, selection });
}

async function followOp(server: Server, given: unknown[]): Promise<void> {
  const place = placeIn(given);
  const answer = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Following the op", cancellable: true },
    (_, token) =>
      ask<{ steps: Step[] }>(server, "mlirls.followOp", place, token).catch((error) => {
        if (!token.isCancellationRequested) {
          throw error;
        }
      }),
  );
  const items = answer?.steps.map((step) => ({
    label: `$(${ICONS[step.kind] ?? "ellipsis"}) ${plain(step.title)}`,
    description: `line ${step.line + 1}${step.guess ? " (a guess)" : ""}`,
    detail: plain(step.text),
    step,
  }));
  const chosen = items && (await vscode.window.showQuickPick(items, { title: "The op's way through the passes" }));
  if (chosen) {
    await reveal(chosen.step);
  }
}

/** It shows the last log that was active, so it stays while a diff is read. */
class PassesView {
  private readonly tree: PassTree;
  private readonly view: vscode.TreeView<unknown>;
  private shown?: { document: vscode.TextDocument; version: number };
  private quiet?: NodeJS.Timeout;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.tree = new PassTree();
    this.view = vscode.window.createTreeView(VIEW, { treeDataProvider: this.tree });
    context.subscriptions.push(
      this.view,
      vscode.window.registerFileDecorationProvider(this.tree),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.notice(editor?.document)),
      vscode.workspace.onDidOpenTextDocument(() => this.noticeSoon()), // its language may have changed
      vscode.workspace.onDidCloseTextDocument((document) => document === this.shown?.document && this.take(undefined)),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        const watched = [this.shown?.document, vscode.window.activeTextEditor?.document];
        if (uris.some((uri) => watched.some((document) => document?.uri.toString() === uri.toString()))) {
          this.noticeSoon();
        }
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document.languageId === "mlir" && this.noticeSoon()),
      { dispose: () => clearTimeout(this.quiet) },
    );
    this.notice(vscode.window.activeTextEditor?.document);
  }

  isOf(uri: string): boolean {
    return this.shown?.document.uri.toString() === vscode.Uri.parse(uri).toString();
  }

  async show(): Promise<void> {
    const { document } = activeEditor();
    if (!HEADER.test(document.getText())) {
      throw new Error("this file has no pass dumps; --mlir-print-ir-after-all prints them to standard error");
    }
    await this.take(document);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  private noticeSoon(): void {
    clearTimeout(this.quiet);
    this.quiet = setTimeout(() => {
      const active = vscode.window.activeTextEditor?.document;
      this.notice(active?.languageId === "mlir" ? active : this.shown?.document);
    }, MS_OF_QUIET);
  }

  private notice(document: vscode.TextDocument | undefined): void {
    const shown = this.shown;
    if (document?.languageId !== "mlir") {
      return;
    }
    if (document === shown?.document && document.version === shown.version) {
      void this.fill(shown, this.tree.passes.length);
    } else if (document === shown?.document || !this.tree.has(document.uri)) {
      void this.take(HEADER.test(document.getText()) ? document : undefined);
    }
  }

  private async take(document: vscode.TextDocument | undefined): Promise<void> {
    if (document !== this.shown?.document) {
      this.tree.replace([]);
      this.view.description = document?.uri.path.split("/").pop();
    }
    this.shown = document && { document, version: document.version };
    if (this.shown) {
      void this.fill(this.shown);
    }
    await vscode.commands.executeCommand("setContext", "mlirls.hasPasses", Boolean(document));
  }

  /** The list, and then its counts. Past its last pass, only which dump is the first with an error. */
  private async fill(shown: NonNullable<PassesView["shown"]>, skipped?: number): Promise<void> {
    const isCurrent = () => shown === this.shown && shown.version === shown.document.version;
    const list = (...rest: number[]) => ask<Listing>(this.server, VIEW, [shown.document.uri.toString(), ...rest]);
    try {
      let listing = await (skipped === undefined ? list() : list(skipped));
      if (isCurrent() && skipped === undefined) {
        this.tree.replace(listing.passes);
        for (let done = 0; isCurrent() && listing.passes.length > 0; done += listing.passes.length) {
          this.view.message = done ? `Counting ops: ${done} of ${this.tree.passes.length} passes` : undefined;
          listing = await list(done);
          if (isCurrent()) {
            this.tree.update(listing.passes, listing.firstInvalid);
          }
        }
        this.view.message = isCurrent() ? undefined : this.view.message;
      } else if (isCurrent()) {
        this.tree.update(listing.passes, listing.firstInvalid);
      }
    } catch (error) {
      this.view.message = isCurrent() ? messageOf(error) : this.view.message;
    }
  }
}
