// Opens `a.mlirbc` as the text document `mlirls-bytecode:a.mlirbc.mlir`, and saves that as bytecode again.
import * as fs from "node:fs/promises";
import * as vscode from "vscode";
import { activeEditor } from "./outputs";
import { BYTECODE_SCHEME, messageOf, type Server } from "./server";

const SUFFIX = ".mlir";

function textOf(file: vscode.Uri): vscode.Uri {
  return file.with({ scheme: BYTECODE_SCHEME, path: file.path + SUFFIX });
}

function fileOf(text: vscode.Uri): vscode.Uri {
  return text.with({ scheme: "file", path: text.path.replace(/(?<=\.mlirbc)\.mlir$/, "") });
}

/** By way of a second file, so that a failure leaves the old one whole. */
async function replaceFile(name: string, bytes: Uint8Array): Promise<void> {
  const target = await fs.realpath(name).catch(() => name);
  const old = await fs.stat(target).catch(() => undefined);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    await fs.writeFile(draft, bytes, { mode: old?.mode });
    await fs.rename(draft, target);
  } finally {
    await fs.rm(draft, { force: true });
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

export class Bytecode implements vscode.FileSystemProvider, vscode.CustomReadonlyEditorProvider {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  readonly readDirectory = refuse;
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      this.changes,
      vscode.workspace.registerFileSystemProvider(BYTECODE_SCHEME, this, { isCaseSensitive: true }),
      vscode.window.registerCustomEditorProvider("mlirls.bytecode", this),
    );
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose: () => undefined };
  }

  /** This editor only makes way for the text, or says why there is none. */
  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    const makeWay = async () => {
      const text = await vscode.workspace.openTextDocument(textOf(uri));
      await vscode.window.showTextDocument(text, { viewColumn: panel.viewColumn, preview: false });
    };
    void makeWay()
      .catch((error) => void vscode.window.showErrorMessage(`mlirls: ${messageOf(error)}`))
      .finally(() => void panel.dispose());
  }

  watch(uri: vscode.Uri): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(fileOf(uri), "*"));
    const announce = () => this.changes.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    return vscode.Disposable.from(watcher, watcher.onDidChange(announce), watcher.onDidCreate(announce));
  }

  stat(uri: vscode.Uri): Thenable<vscode.FileStat> {
    return vscode.workspace.fs.stat(fileOf(uri));
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from(await this.convert("mlir/convertFromBytecode", fileOf(uri)));
  }

  /** The server converts the open document, so nothing else can be written here. */
  async writeFile(uri: vscode.Uri): Promise<void> {
    if (!vscode.workspace.textDocuments.some((each) => each.uri.toString() === uri.toString())) {
      throw vscode.FileSystemError.NoPermissions("Use 'MLIR: Save as Bytecode' to make another bytecode file.");
    }
    await this.save(uri, fileOf(uri));
  }

  async saveAs(): Promise<void> {
    const { uri } = activeEditor().document;
    const source = uri.scheme === BYTECODE_SCHEME ? fileOf(uri) : uri;
    const usual = source.with({ path: source.path.replace(/(\.mlir(bc)?)?$/, ".mlirbc") });
    const target = await vscode.window.showSaveDialog({
      defaultUri: source.scheme === "file" ? usual : undefined,
      filters: { "MLIR bytecode": ["mlirbc"] },
    });
    if (target) {
      await this.save(uri, target);
    }
  }

  private async save(document: vscode.Uri, file: vscode.Uri): Promise<void> {
    await replaceFile(file.fsPath, Buffer.from(await this.convert("mlir/convertToBytecode", document), "base64"));
  }

  private async convert(method: string, uri: vscode.Uri): Promise<string> {
    return (await this.server.request<{ output: string }>(method, { uri: uri.toString() })).output;
  }
}
