import * as vscode from "vscode";
import { Bytecode } from "./bytecode";
import { Outputs } from "./outputs";
import { passCommands } from "./passes";
import { reproducerCommands } from "./reproducers";
import { messageOf, Server } from "./server";
import { hasFurtherExtension } from "./settings";
import { followTableGenFiles } from "./tablegen";
import { Tests } from "./tests";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const outputs = new Outputs(context, server);
  const bytecode = new Bytecode(context, server);
  const tests = new Tests(context, server);
  const commands: Record<string, (given: unknown[]) => Promise<void> | void> = {
    "mlirls.restart": () => server.restart(),
    "mlirls.showLog": () => server.log.show(),
    "mlirls.runPipeline": (given) => outputs.runPipeline(given),
    "mlirls.showGeneric": (given) => outputs.showGeneric(given),
    "mlirls.showPassChanges": (given) => outputs.showPassChanges(given),
    "mlirls.comparePass": (given) => outputs.comparePass(given),
    "mlirls.saveAsBytecode": () => bytecode.saveAs(),
    "mlirls.runTest": (given) => tests.runTest(given),
    "mlirls.runChunk": () => tests.runChunk(),
    "mlirls.stopTest": () => tests.stop(),
    "mlirls.showTestOutput": () => tests.showOutput(),
    "mlirls.updateChecks": (given) => tests.updateChecks(given),
    ...passCommands(context, server, outputs),
    ...reproducerCommands(server),
  };
  for (const [name, command] of Object.entries(commands)) {
    const reporting = async (...given: unknown[]) => {
      try {
        await command(given);
      } catch (error) {
        server.log.error(messageOf(error));
        void vscode.window.showErrorMessage(`mlirls: ${messageOf(error)}`);
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(name, reporting));
  }

  const notice = (document: vscode.TextDocument) => {
    if (document.languageId === "mlir") {
      server.startOnce();
    } else if (document.languageId === "plaintext" && hasFurtherExtension(document.uri)) {
      void vscode.languages.setTextDocumentLanguage(document, "mlir");
    }
  };
  const noticeAll = () => vscode.workspace.textDocuments.forEach(notice);
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(notice),
    vscode.workspace.onDidChangeConfiguration(noticeAll),
  );
  noticeAll();
  followTableGenFiles(context, server);
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
