// What each test's last run gave to FileCheck, shown beside the test.
import * as path from "node:path";
import * as vscode from "vscode";

// Not a scheme that the server reads: the output may be a log, or LLVM IR.
const SCHEME = "mlirls-test";

export class TestOutputs implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, { text: string; nearest: number[] }>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  });

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.highlight,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === SCHEME && this.mark()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.mark()),
    );
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString())?.text ?? "";
  }

  /** `nearest` are the lines to point out. */
  keep(test: vscode.Uri, text: string, nearest: number[]): void {
    const uri = uriOf(test, "output");
    this.texts.set(uri.toString(), { text, nearest });
    this.changes.fire(uri);
    this.mark();
  }

  /** For the other side of a diff. */
  keepProposal(test: vscode.Uri, text: string): vscode.Uri {
    const uri = uriOf(test, "updated");
    this.texts.set(uri.toString(), { text, nearest: [] });
    this.changes.fire(uri);
    return uri;
  }

  async show(test: vscode.Uri): Promise<void> {
    const uri = uriOf(test, "output");
    if (!this.texts.has(uri.toString())) {
      throw new Error("this test has not been run");
    }
    const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    const viewColumn = shown?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true });
    this.mark();
  }

  private mark(): void {
    for (const editor of vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === SCHEME)) {
      const lines = this.texts.get(editor.document.uri.toString())?.nearest ?? [];
      const ranges = lines.map((line) => new vscode.Range(line, 0, line, 0));
      editor.setDecorations(this.highlight, ranges);
      if (ranges[0]) {
        editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
  }
}

function uriOf(test: vscode.Uri, kind: string): vscode.Uri {
  const { dir, name } = path.posix.parse(test.path);
  return test.with({ scheme: SCHEME, path: `${dir}/${name}.${kind}.mlir` });
}
