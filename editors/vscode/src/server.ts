// The life of the language server: start, stop and log.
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
import { Status, type VersionInUse } from "./status";
import { tableGenFeature } from "./tablegen";

export const OUTPUT_SCHEME = "mlirls-output";
export const BYTECODE_SCHEME = "mlirls-bytecode";

/** A message may quote the file, and a notification would make a link of `[text](command:...)`. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replaceAll("](", "] (");
}

type Suggestions = vscode.CompletionItem[] | vscode.CompletionList | null | undefined;

/** After `arith.`, its ops are listed at once. */
function withDialectsOpening(suggestions: Suggestions): Suggestions {
  for (const item of Array.isArray(suggestions) ? suggestions : (suggestions?.items ?? [])) {
    if (item.kind === vscode.CompletionItemKind.Module) {
      item.command = { title: "List the dialect", command: "editor.action.triggerSuggest" };
    }
  }
  return suggestions;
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
  private readonly status: Status;
  private client: Client | undefined;
  private lastChange = Promise.resolve();
  private wasNeeded = false;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.status = new Status(context, (uri) => this.versionOf(uri));
    context.subscriptions.push(
      this.log,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.wasNeeded && this.restart()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (this.wasNeeded && change.affectsConfiguration(`${SECTION}.server`)) {
          void this.restart();
        } else if (change.affectsConfiguration(SECTION)) {
          this.sendSettings();
        }
      }),
    );
  }

  /** The extension also wakes for plain text, which needs no server. */
  startOnce(): void {
    if (!this.wasNeeded) {
      void this.restart();
    }
  }

  /** Restarts take turns, so that two servers never run at once. */
  restart(): Promise<void> {
    this.wasNeeded = true;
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

  async request<Result>(method: string, params: object, token?: vscode.CancellationToken): Promise<Result> {
    this.startOnce();
    await this.lastChange;
    if (!this.client || this.client.state === State.Stopped) {
      throw new Error("the server is not running; run 'MLIR: Restart Server'");
    }
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  private async versionOf(uri: vscode.Uri): Promise<VersionInUse | undefined> {
    const params = { command: "mlirls.version", arguments: [uri.toString()] };
    // A status has nothing to say of a failure, and `server.path` may name a server that is too old to know.
    const answer = await this.request<VersionInUse | null>(ExecuteCommandRequest.method, params).catch(() => null);
    return answer ?? undefined;
  }

  private async start(): Promise<void> {
    this.status.show(State.Starting);
    const program = await locateServer(this.context);
    this.log.info(`Starting ${[program.command, ...program.args].join(" ")}`);
    const env = { ...process.env, MLIRLS_WORKSPACE: vscode.workspace.isTrusted ? "trusted" : "untrusted" };
    // Relative paths in `opt.args` must not lead into an untrusted folder.
    const options = vscode.workspace.isTrusted ? { env } : { env, cwd: homedir() };
    const client = new Client(SECTION, "mlirls", { ...program, options }, this.clientOptions());
    this.client = client;
    client.registerFeature(tableGenFeature(client));
    client.onDidChangeState(({ newState }) => this.status.show(newState));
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
        handleDiagnostics: (uri, diagnostics, next) => {
          next(uri, diagnostics);
          this.status.noteDiagnostics(uri);
        },
        provideCompletionItem: async (document, position, context, token, next) =>
          withDialectsOpening(await next(document, position, context, token)),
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
    this.status.show(State.Stopped);
    const choice = await vscode.window.showErrorMessage(`mlirls cannot start: ${message}`, "Retry", "Open Settings");
    if (choice === "Retry") {
      await this.restart();
    } else if (choice) {
      await vscode.commands.executeCommand("workbench.action.openSettings", `${SECTION}.server.path`);
    }
  }
}
