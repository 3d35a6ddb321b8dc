// The life of the language server: start, stop, status and log.
import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  type DynamicFeature,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import { locateServer } from "./locate";
import { SECTION, serverSettings } from "./settings";

export const OUTPUT_SCHEME = "mlirls-output";
export const BYTECODE_SCHEME = "mlirls-bytecode";

/** A message may quote the file, and a notification would make a link of `[text](command:...)`. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replaceAll("](", "] (");
}

class Client extends LanguageClient {
  /** The library would register the server's commands itself, and drop their output. */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    if (!("registrationType" in feature && feature.registrationType.method === ExecuteCommandRequest.method)) {
      super.registerFeature(feature);
    }
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel("mlirls", { log: true });
  private readonly status = vscode.window.createStatusBarItem("mlirls.status", vscode.StatusBarAlignment.Right);
  private client: Client | undefined;
  private lastChange = Promise.resolve();

  constructor(private readonly context: vscode.ExtensionContext) {
    this.status.name = "MLIR Language Server";
    this.status.command = "mlirls.showLog";
    context.subscriptions.push(
      this.log,
      this.status,
      vscode.window.onDidChangeActiveTextEditor(() => this.placeStatus()),
      vscode.workspace.onDidOpenTextDocument(() => this.placeStatus()), // a change of language comes as this
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration(`${SECTION}.server`)) {
          void this.restart();
        } else if (change.affectsConfiguration(SECTION)) {
          this.sendSettings();
        }
      }),
    );
  }

  /** Restarts take turns, so that two servers never run at once. */
  restart(): Promise<void> {
    this.lastChange = this.stop().then(() => this.start().catch((error) => void this.reportFailure(error)));
    return this.lastChange;
  }

  stop(): Promise<void> {
    this.lastChange = this.lastChange.then(async () => {
      const client = this.client;
      this.client = undefined;
      await client?.dispose().catch((error) => this.log.warn(messageOf(error)));
    });
    return this.lastChange;
  }

  async request<Result>(method: string, params: object): Promise<Result> {
    await this.lastChange;
    if (!this.client || this.client.state === State.Stopped) {
      throw new Error("the server is not running; run 'MLIR: Restart Server'");
    }
    return this.client.sendRequest(method, params);
  }

  private async start(): Promise<void> {
    this.showState(State.Starting);
    const program = await locateServer(this.context);
    this.log.info(`Starting ${[program.command, ...program.args].join(" ")}`);
    // Relative paths in `opt.args` must not lead into an untrusted folder.
    const options = vscode.workspace.isTrusted ? {} : { cwd: homedir() };
    const client = new Client(SECTION, "mlirls", { ...program, options }, this.clientOptions());
    this.client = client;
    client.onDidChangeState(({ newState }) => this.showState(newState));
    await client.start();
    this.sendSettings();
  }

  private clientOptions(): LanguageClientOptions {
    const schemes = ["file", "untitled", OUTPUT_SCHEME, BYTECODE_SCHEME];
    return {
      documentSelector: schemes.map((scheme) => ({ scheme, language: "mlir" })),
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        workspace: {
          configuration: ({ items }) =>
            items.map(({ scopeUri }) => serverSettings(scopeUri ? vscode.Uri.parse(scopeUri) : undefined)),
        },
      },
    };
  }

  private sendSettings(): void {
    if (this.client?.isRunning()) {
      this.client
        .sendNotification(DidChangeConfigurationNotification.type, { settings: { [SECTION]: serverSettings() } })
        .catch((error) => this.log.warn(messageOf(error)));
    }
  }

  private async reportFailure(error: unknown): Promise<void> {
    const message = messageOf(error);
    this.log.error(message);
    this.showState(State.Stopped);
    const choice = await vscode.window.showErrorMessage(`mlirls cannot start: ${message}`, "Retry", "Open Settings");
    if (choice === "Retry") {
      await this.restart();
    } else if (choice) {
      await vscode.commands.executeCommand("workbench.action.openSettings", `${SECTION}.server.path`);
    }
  }

  private showState(state: State): void {
    const [icon, word] =
      state === State.Running
        ? ["check", "running"]
        : state === State.Starting
          ? ["loading~spin", "starting"]
          : ["error", "stopped"];
    const tooltip = new vscode.MarkdownString(
      `mlirls is ${word}.\n\n[Restart](command:mlirls.restart) · [Show log](command:mlirls.showLog)`,
    );
    tooltip.isTrusted = { enabledCommands: ["mlirls.restart", "mlirls.showLog"] };
    this.status.text = `$(${icon}) mlirls`;
    this.status.tooltip = tooltip;
    this.status.accessibilityInformation = { label: `mlirls is ${word}` };
    this.placeStatus();
  }

  private placeStatus(): void {
    if (vscode.window.activeTextEditor?.document.languageId === "mlir") {
      this.status.show();
    } else {
      this.status.hide();
    }
  }
}
