// The status bar's item: whether the server runs, and which MLIR it takes the active file for.
import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";

export interface VersionInUse {
  version: string | null;
  summary: string;
}

const LOOKS = {
  [State.Running]: ["check", "running"],
  [State.Starting]: ["loading~spin", "starting"],
  [State.Stopped]: ["error", "stopped"],
  [State.StartFailed]: ["error", "stopped"],
};

function activeDocument(): vscode.TextDocument | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document?.languageId === "mlir" ? document : undefined;
}

export class Status {
  private readonly item = vscode.window.createStatusBarItem("mlirls.status", vscode.StatusBarAlignment.Right);
  private state = State.Starting;
  private questions = 0;
  private inUse?: VersionInUse;

  constructor(
    context: vscode.ExtensionContext,
    private readonly askVersion: (uri: vscode.Uri) => Promise<VersionInUse | undefined>,
  ) {
    this.item.name = "MLIR Language Server";
    this.item.command = "mlirls.showLog";
    context.subscriptions.push(
      this.item,
      vscode.window.onDidChangeActiveTextEditor(() => this.refresh()),
      vscode.workspace.onDidOpenTextDocument(() => this.refresh()), // a change of language comes as this
    );
  }

  show(state: State): void {
    this.state = state;
    this.refresh();
  }

  /** The server judges a file again whenever its version may have changed, as when `mlirls.toml` does. */
  noteDiagnostics(uri: vscode.Uri): void {
    if (uri.toString() === activeDocument()?.uri.toString()) {
      this.refresh();
    }
  }

  private refresh(): void {
    const document = activeDocument();
    const question = ++this.questions;
    if (document && this.state === State.Running) {
      void this.askVersion(document.uri).then((inUse) => {
        if (question === this.questions) {
          this.inUse = inUse;
          this.draw();
        }
      });
    } else {
      this.inUse = undefined;
    }
    this.draw();
  }

  private draw(): void {
    const [icon, word] = LOOKS[this.state];
    const { version, summary = "" } = this.inUse ?? {};
    const tooltip = new vscode.MarkdownString(`mlirls is ${word}.\n\n`)
      .appendText(summary) // it may quote a path
      .appendMarkdown("\n\n[Restart](command:mlirls.restart) · [Show log](command:mlirls.showLog)");
    tooltip.isTrusted = { enabledCommands: ["mlirls.restart", "mlirls.showLog"] };
    this.item.text = `$(${icon}) mlirls${this.inUse ? `: ${version ? `MLIR ${version}` : "any MLIR"}` : ""}`;
    this.item.tooltip = tooltip;
    this.item.accessibilityInformation = { label: `mlirls is ${word}. ${summary}`.trim() };
    if (activeDocument()) {
      this.item.show();
    } else {
      this.item.hide();
    }
  }
}
