// Running lit tests, and writing their CHECK lines.
import * as vscode from "vscode";
import { ExecuteCommandRequest, LSPErrorCodes, type TextEdit } from "vscode-languageclient/node";
import { activeEditor, placeIn } from "./outputs";
import { messageOf, type Server } from "./server";
import { SECTION } from "./settings";
import { TestOutputs } from "./testOutputs";
import { childrenOf, chunkAt, TestTree } from "./testTree";

interface Result {
  verdict: "PASS" | "FAIL" | "XFAIL" | "XPASS" | "UNSUPPORTED";
  summary: string;
  notes: string[];
  failures: { line: number; message: string; outputLine: number | null }[];
  output: string;
  log: string;
}

interface Update {
  version: number;
  text: string;
  edits: TextEdit[];
  summary: string;
  notes: string[];
}

const STATUS_MS = 8000;

function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new Error("tests run only in a folder that you trust");
  }
}

function documentOf(uri: string): Thenable<vscode.TextDocument> {
  return vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
}

export class Tests {
  private readonly tree: TestTree;
  private readonly outputs: TestOutputs;
  private readonly profile: vscode.TestRunProfile;
  private readonly running = new Set<vscode.CancellationTokenSource>();
  /** By file: what the user ran last, by itself. */
  private readonly lastRun = new Map<string, vscode.TestItem>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.tree = new TestTree(context, server);
    this.outputs = new TestOutputs(context);
    const run = (request: vscode.TestRunRequest) => this.run(request);
    this.profile = this.tree.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, run, true);
    context.subscriptions.push(vscode.workspace.onDidSaveTextDocument((document) => this.rerun(document)));
  }

  /** A code lens gives a URI, and for a chunk a position. */
  async runTest(given: unknown[]): Promise<void> {
    const document = typeof given[0] === "string" ? await documentOf(given[0]) : activeEditor().document;
    await this.runAt(document, typeof given[0] === "string" && given[1] ? placeIn(given)[1].line : undefined);
  }

  runChunk(): Promise<void> {
    const { document, selection } = activeEditor();
    return this.runAt(document, selection.active.line);
  }

  stop(): void {
    this.running.forEach((each) => each.cancel());
  }

  showOutput(): Promise<void> {
    return this.outputs.show(activeEditor().document.uri);
  }

  async updateChecks(given: unknown[]): Promise<void> {
    requireTrust();
    const place = placeIn(given);
    const document = await documentOf(place[0]);
    const update = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Writing CHECK lines", cancellable: true },
      (_, token) => this.ask<Update>("mlirls.updateChecks", [...place, "preview"], token),
    );
    if (!update) {
      return;
    }
    const words = messageOf([`mlirls: ${update.summary}`, ...update.notes].join("; "));
    if (!update.edits.length) {
      void vscode.window.showInformationMessage(words);
    } else if (await this.preview(document, update.text, words)) {
      if (document.isClosed || document.version !== update.version) {
        throw new Error("the text has changed since these CHECK lines were written");
      }
      const edit = new vscode.WorkspaceEdit();
      for (const { range, newText } of update.edits) {
        const { start, end } = range;
        edit.replace(document.uri, new vscode.Range(start.line, start.character, end.line, end.character), newText);
      }
      await vscode.workspace.applyEdit(edit);
    }
  }

  private async preview(document: vscode.TextDocument, text: string, words: string): Promise<boolean> {
    const proposal = this.outputs.keepProposal(document.uri, text);
    const options = { preview: false };
    await vscode.commands.executeCommand("vscode.diff", document.uri, proposal, "New CHECK lines", options);
    // Unlike a notification, it does not fade while the user reads.
    const choice = await vscode.window.showQuickPick(["Apply", "Discard"], {
      title: "Apply these CHECK lines?",
      placeHolder: words,
      ignoreFocusOut: true,
    });
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const isPreview = ({ input }: vscode.Tab) =>
      input instanceof vscode.TabInputTextDiff && input.modified.toString() === proposal.toString();
    await vscode.window.tabGroups.close(tabs.filter(isPreview));
    return choice === "Apply";
  }

  private async runAt(document: vscode.TextDocument, line?: number): Promise<void> {
    requireTrust();
    const item = await this.tree.itemAt(document, line);
    await this.run(new vscode.TestRunRequest([item], undefined, this.profile, false, true));
  }

  private rerun(document: vscode.TextDocument): void {
    const last = this.lastRun.get(document.uri.toString());
    if (last && vscode.workspace.getConfiguration(SECTION, document).get("test.rerunOnSave")) {
      const again = async () => {
        const file = await this.tree.itemAt(document);
        const item = file.children.get(last.id) ?? file;
        await this.run(new vscode.TestRunRequest([item], undefined, this.profile, false, true));
      };
      again().catch((error) => this.server.log.warn(messageOf(error)));
    }
  }

  private async run(request: vscode.TestRunRequest): Promise<void> {
    const within = (item: vscode.TestItem): vscode.TestItem[] => {
      const isLeaf = this.tree.isFile(item) || item.children.size === 0;
      return request.exclude?.includes(item) ? [] : isLeaf ? [item] : childrenOf(item.children).flatMap(within);
    };
    const items = (request.include ?? childrenOf(this.tree.controller.items)).flatMap(within);
    const run = this.tree.controller.createTestRun(request);
    const stop = new vscode.CancellationTokenSource();
    run.token.onCancellationRequested(() => stop.cancel());
    this.running.add(stop);
    const status = vscode.window.setStatusBarMessage("$(sync~spin) Running the test");
    items.forEach((item) => run.enqueued(item));
    try {
      for (const item of items) {
        if (stop.token.isCancellationRequested || !(await this.runOne(run, item, items.length === 1, stop.token))) {
          break;
        }
      }
    } finally {
      run.end();
      status.dispose();
      this.running.delete(stop);
    }
  }

  /** Whether others may be tried. */
  private async runOne(
    run: vscode.TestRun,
    item: vscode.TestItem,
    isAlone: boolean,
    token: vscode.CancellationToken,
  ): Promise<boolean> {
    const uri = item.uri as vscode.Uri;
    const position = this.tree.isFile(item) ? null : { line: item.range?.start.line, character: 0 };
    const start = Date.now();
    run.started(item);
    try {
      requireTrust();
      const given = [uri.toString(), position, "quiet"];
      const result = await this.ask<Result>("mlirls.runTest", given, token);
      if (result) {
        this.record(run, item, result, Date.now() - start);
        if (isAlone) {
          await this.present(item, result);
        }
      }
      return true;
    } catch (error) {
      run.errored(item, new vscode.TestMessage(messageOf(error)));
      if (isAlone) {
        void vscode.window.showErrorMessage(`mlirls: ${messageOf(error)}`);
      }
      return !messageOf(error).includes("a folder that you trust");
    }
  }

  private record(run: vscode.TestRun, item: vscode.TestItem, result: Result, duration: number): void {
    const uri = item.uri as vscode.Uri;
    // A terminal shows it, which must not be commanded by a test's text.
    const log = [result.log, ...result.notes, result.summary, ""].join("\n").replace(/[^\P{Cc}\n\t]/gu, "");
    run.appendOutput(log.replaceAll("\n", "\r\n"), undefined, item);
    const nearest = result.failures.flatMap(({ outputLine }) => outputLine ?? []);
    this.outputs.keep(uri, result.output, nearest);
    if (result.verdict === "UNSUPPORTED") {
      run.skipped(item);
    } else if (!result.failures.length) {
      [...childrenOf(item.children), item].forEach((each) => run.passed(each, each === item ? duration : undefined));
    }
    for (const { line, message } of result.failures) {
      const said = new vscode.TestMessage(message);
      said.location = new vscode.Location(uri, new vscode.Position(line, 0));
      run.failed(chunkAt(item, line) ?? item, said, duration);
    }
  }

  private async present(item: vscode.TestItem, result: Result): Promise<void> {
    const uri = item.uri as vscode.Uri;
    this.lastRun.set(uri.toString(), item);
    const words = `${item.label}: ${[result.summary, ...result.notes].join("; ")}`.replaceAll("$(", "$ (");
    vscode.window.setStatusBarMessage(`$(${result.failures.length ? "error" : "pass"}) ${words}`, STATUS_MS);
    if (result.failures.length && result.output) {
      await this.outputs.show(uri);
    }
  }

  /** Nothing if it is cancelled, by the user or by a newer run. */
  private async ask<T>(command: string, given: unknown[], token: vscode.CancellationToken): Promise<T | undefined> {
    try {
      const params = { command, arguments: given };
      const answer = await this.server.request<T | null>(ExecuteCommandRequest.method, params, token);
      if (!answer) {
        throw new Error("the server cannot read this file");
      }
      return answer;
    } catch (error) {
      if (token.isCancellationRequested || (error as { code?: number }).code === LSPErrorCodes.RequestCancelled) {
        return undefined;
      }
      throw error;
    }
  }
}
