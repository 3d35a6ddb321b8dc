// The lit tests of the workspace, in the Test Explorer: folders, files, and the chunks of a file that is open.
import * as path from "node:path";
import * as vscode from "vscode";
import { type CodeLens, CodeLensRequest } from "vscode-languageclient/node";
import type { Server } from "./server";

const FILES = "**/*.mlir";
const FILES_AT_ONCE = 50;
const QUIET_MS = 500;

export class TestTree {
  readonly controller = vscode.tests.createTestController("mlirls", "MLIR lit tests");
  private readonly files = new Map<string, vscode.TestItem>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private watcher?: vscode.FileSystemWatcher;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.controller.resolveHandler = () => this.discover();
    this.controller.refreshHandler = () => this.discover();
    context.subscriptions.push(
      this.controller,
      vscode.workspace.onDidOpenTextDocument((document) => this.readSoon(document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.readSoon(document)),
    );
    vscode.workspace.textDocuments.forEach((document) => this.readSoon(document));
  }

  isFile(item: vscode.TestItem): boolean {
    return this.files.get(item.id) === item;
  }

  /** The file's item, or that of its chunk at a line. */
  async itemAt(document: vscode.TextDocument, line?: number): Promise<vscode.TestItem> {
    await this.read(document);
    const file = this.files.get(document.uri.toString());
    if (!file) {
      throw new Error(document.uri.scheme === "file" ? "the file has no RUN line" : "save the test in a file first");
    }
    return (line !== undefined && chunkAt(file, line)) || file;
  }

  private async discover(): Promise<void> {
    if (!this.watcher) {
      this.context.subscriptions.push((this.watcher = vscode.workspace.createFileSystemWatcher(FILES)));
      for (const event of [this.watcher.onDidCreate, this.watcher.onDidChange, this.watcher.onDidDelete]) {
        event((uri) => this.look(uri));
      }
    }
    const uris = await vscode.workspace.findFiles(FILES);
    while (uris.length) {
      await Promise.all(uris.splice(0, FILES_AT_ONCE).map((uri) => this.look(uri)));
    }
  }

  private async look(uri: vscode.Uri): Promise<void> {
    const isTest = await vscode.workspace.fs.readFile(uri).then(
      (data) => Buffer.from(data).includes("RUN:"),
      () => false,
    );
    this.list(uri, isTest);
  }

  private readSoon(document: vscode.TextDocument): void {
    if (document.languageId === "mlir") {
      const key = document.uri.toString();
      clearTimeout(this.timers.get(key));
      // A server that is not running has said so already.
      const timer = setTimeout(() => void this.read(document).catch(() => undefined), QUIET_MS);
      this.timers.set(key, timer);
    }
  }

  private async read(document: vscode.TextDocument): Promise<void> {
    const file = this.list(document.uri, document.uri.scheme === "file" && document.getText().includes("RUN:"));
    if (!file) {
      return;
    }
    const params = { textDocument: { uri: file.id } };
    const lenses = (await this.server.request<CodeLens[] | null>(CodeLensRequest.method, params)) ?? [];
    const [first, ...starts] = lenses.map(({ range }) => range.start.line);
    file.range = new vscode.Range(first ?? 0, 0, first ?? 0, 0);
    const chunks = starts.map((start, index) => {
      const id = `${file.id}#${index}`;
      const chunk = file.children.get(id) ?? this.controller.createTestItem(id, "", document.uri);
      chunk.range = new vscode.Range(start, 0, Math.max(start, (starts[index + 1] ?? document.lineCount) - 1), 0);
      chunk.label = /^[^/\n]*?(@[\w.$-]+)/m.exec(document.getText(chunk.range))?.[1] ?? `chunk ${index + 1}`;
      return chunk;
    });
    file.children.replace(chunks);
  }

  private list(uri: vscode.Uri, isTest: boolean): vscode.TestItem | undefined {
    const id = uri.toString();
    if (!isTest) {
      this.remove(this.files.get(id));
      this.files.delete(id);
    } else if (!this.files.has(id)) {
      this.files.set(id, this.place(uri));
    }
    return this.files.get(id);
  }

  /** Below the items of its folders, up to that of the workspace. */
  private place(uri: vscode.Uri): vscode.TestItem {
    const root = vscode.workspace.getWorkspaceFolder(uri)?.uri;
    const isTop = !root || root.toString() === uri.toString();
    const siblings = isTop ? this.controller.items : this.place(vscode.Uri.joinPath(uri, "..")).children;
    const id = uri.toString();
    const item = siblings.get(id) ?? this.controller.createTestItem(id, path.posix.basename(uri.path), uri);
    if (!siblings.get(id)) {
      siblings.add(item);
    }
    return item;
  }

  private remove(item: vscode.TestItem | undefined): void {
    if (item) {
      const folder = item.parent;
      (folder?.children ?? this.controller.items).delete(item.id);
      this.remove(folder?.children.size === 0 ? folder : undefined);
    }
  }
}

export function childrenOf(items: vscode.TestItemCollection): vscode.TestItem[] {
  return [...items].map(([, item]) => item);
}

export function chunkAt(file: vscode.TestItem, line: number): vscode.TestItem | undefined {
  const chunks = childrenOf(file.children);
  return chunks.find(({ range }) => range && line <= range.end.line) ?? chunks.at(-1);
}
