// A real VS Code with the packed extension: conda-forge's code-server, seen through Chromium.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import which from "which";

export const ROOT = path.resolve(__dirname, "../../..");

// Only a failure waits this long, and a busy machine can take a minute to start the workbench.
const PATIENCE = 180_000;
const QUIET = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export interface Setup {
  /** From the repository's root. They are copied into the workspace. */
  files: string[];
  settings?: object;
  PATH?: string;
  isUntrusted?: boolean;
  scale?: number;
  prepare?: (code: Workbench) => void;
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

function writeJson(file: string, value: object): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(value));
}

export async function eventually<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(100)) {
    const found = await probe();
    if (found) {
      return found;
    }
  }
  throw new Error(`waited in vain for ${what}`);
}

/** For a gesture that VS Code may drop without a sign, and that does no harm if it is made twice. */
async function insist(gesture: () => Promise<void>, effect: Locator): Promise<void> {
  await eventually(String(effect), async () => {
    await gesture();
    return effect.waitFor({ timeout: 15_000 }).then(
      () => true,
      () => false,
    );
  });
}

export class Workbench {
  readonly home = fs.mkdtempSync(path.join(tmpdir(), "mlirls-vscode-"));
  readonly folder = path.join(this.home, "a project");
  page!: Page;
  private browser?: Browser;
  private server?: ChildProcess;

  async start(setup: Setup): Promise<void> {
    fs.mkdirSync(this.folder);
    for (const file of setup.files) {
      fs.copyFileSync(path.join(ROOT, file), path.join(this.folder, path.basename(file)));
    }
    this.configureWorkspace({});
    setup.prepare?.(this);
    writeJson(path.join(this.home, "data/User/settings.json"), { ...QUIET, ...setup.settings });
    const address = await this.serve(setup);
    this.browser = await chromium.launch({ executablePath: which.sync("chromium") });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 800 }, deviceScaleFactor: setup.scale });
    this.page.setDefaultTimeout(PATIENCE);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
    await this.page.locator(".explorer-item").first().waitFor();
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    this.endServer();
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private endServer(): void {
    if (this.server?.pid && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
    }
    this.server = undefined;
  }

  configureWorkspace(settings: object): void {
    writeJson(path.join(this.folder, ".vscode/settings.json"), settings);
  }

  private async serve(setup: Setup): Promise<string> {
    const prefix = path.resolve(which.sync("code-server"), "../..");
    const node = path.join(prefix, "bin/node");
    const entry = path.join(prefix, "share/code-server/out/node/entry.js");
    const common = [entry, "--user-data-dir", `${this.home}/data`, "--extensions-dir", `${this.home}/extensions`];
    // VSCODE_CLI keeps a login shell from putting its own PATH in place of this one.
    const env = { HOME: this.home, PATH: setup.PATH ?? process.env.PATH, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
    execFileSync(node, [...common, "--install-extension", path.join(__dirname, "../mlirls.vsix")], { env });
    const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const trust = setup.isUntrusted ? [] : ["--disable-workspace-trust"];
    const server = spawn(node, [...common, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...offline, ...trust], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.server = server;
    process.once("exit", () => this.endServer()); // an interrupted run leaves nothing behind either
    let address: string | undefined;
    createInterface(server.stdout).on("line", (line) => (address ??= /http:\/\/127\.0\.0\.1:\d+\//.exec(line)?.[0]));
    return eventually("code-server's address", () => address);
  }

  /** The language servers that this VS Code has started. */
  languageServers(): { pid: number; command: string }[] {
    const listing = execFileSync("ps", ["-ww", "-o", "pid=,args=", "--sid", String(this.server?.pid)]).toString();
    return [...listing.matchAll(/^ *(\d+) (.*(?:\/mlirls$|mlirls\.cli.*))/gm)].map(([, pid, command]) => ({
      pid: Number(pid),
      command: String(command),
    }));
  }

  log(): string {
    const folder = path.join(this.home, "data/logs");
    const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
    const logs = names.filter((name) => name.endsWith("/mlirls.log"));
    return logs.map((name) => fs.readFileSync(path.join(folder, name), "utf8")).join("");
  }

  get editor(): Locator {
    return this.page.locator(".editor-group-container.active .editor-instance > .monaco-editor");
  }

  get squiggles(): Locator {
    return this.editor.locator(".squiggly-error");
  }

  /** When a file comes or goes, the explorer gives its rows to other files, even between aiming and clicking. */
  async open(name: string, tab = name): Promise<void> {
    await insist(
      () => this.page.locator(".explorer-item").getByText(name, { exact: true }).dblclick(),
      this.page.locator(".editor-group-container.active .tab.active").getByText(tab, { exact: true }),
    );
    await this.editor.locator(".view-line").first().waitFor();
  }

  /** By the keyboard, since this list reuses its rows too. */
  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: title }).waitFor();
    await this.page.keyboard.press("Enter");
  }

  /** Answers the input box that has this title. */
  async answer(title: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async shows(words: string): Promise<void> {
    await this.editor.locator(".view-line", { hasText: words }).first().waitFor();
  }

  /** The lines on the screen, without their indentation. */
  async lines(): Promise<string[]> {
    const drawn = await this.editor
      .locator(".view-lines > .view-line")
      .evaluateAll((lines) => lines.map((line) => ({ y: line.getBoundingClientRect().y, text: line.textContent })));
    return drawn.sort((a, b) => a.y - b.y).map(({ text }) => (text ?? "").replaceAll("\u00a0", " ").trim());
  }

  /** Waits until Enter would accept this suggestion. */
  async suggests(label: string): Promise<void> {
    const focused = this.page.locator(".suggest-widget.visible .monaco-list-row.focused .label-name");
    await focused.getByText(label, { exact: true }).waitFor();
  }

  async notifies(words: string): Promise<void> {
    await this.page.locator(".notification-list-item-message", { hasText: words }).first().waitFor();
  }

  /** Each UTF-16 unit on the screen, and where it is. */
  private characters(): Promise<(Box & { unit: string })[]> {
    return this.editor.locator(".view-lines").evaluate((lines) => {
      const found = [];
      const walker = document.createTreeWalker(lines, NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        for (const [index, unit] of (node.textContent ?? "").split("").entries()) {
          const range = new Range();
          range.setStart(node, index);
          range.setEnd(node, index + 1);
          const { x, y, width, height } = range.getBoundingClientRect();
          found.push({ unit: unit.replace("\u00a0", " "), x, y, width, height });
        }
      }
      return found.sort((a, b) => (Math.abs(a.y - b.y) > 8 ? a.y - b.y : 0));
    });
  }

  /** The text under the only squiggle, as it is drawn. */
  async underlined(): Promise<string> {
    const box = await eventually("a squiggle", () => this.squiggles.boundingBox());
    const within = (middle: number, start: number, length: number) => start < middle && middle < start + length;
    return (await this.characters())
      .filter(
        ({ x, y, width, height }) =>
          within(x + width / 2, box.x, box.width) && within(y + height / 2, box.y, box.height),
      )
      .map(({ unit }) => unit)
      .join("");
  }

  /** Moves the mouse onto the start of the last `words` on the screen. */
  private async pointAt(words: string): Promise<void> {
    const { x, y, height } = await eventually(words, async () => {
      const characters = await this.characters();
      return characters[
        characters
          .map(({ unit }) => unit)
          .join("")
          .lastIndexOf(words)
      ];
    });
    await this.page.mouse.move(x + 2, y + height / 2, { steps: 2 });
  }

  async click(words: string): Promise<void> {
    await this.pointAt(words);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  async hover(words: string): Promise<Locator> {
    await this.click(words);
    await this.page.mouse.move(0, 0);
    await this.command("Show or Focus Hover");
    const hover = this.editor.locator(".monaco-hover:visible");
    await hover.locator(".rendered-markdown", { hasNotText: "Loading" }).first().waitFor();
    return hover;
  }

  /**
   * Shortly after the cursor moves or diagnostics come, VS Code asks for code actions by itself, for the light bulb.
   * That cancels a request by the key that is still unanswered half a second later, and no menu opens.
   */
  async takeFirstCodeAction(): Promise<void> {
    const first = this.page.locator(".action-widget .monaco-list-row.action.focused");
    await insist(() => this.page.keyboard.press("Control+."), first);
    await this.page.keyboard.press("Enter");
  }

  async closeEditors(): Promise<void> {
    await this.page.keyboard.press("Escape");
    while ((await this.page.locator(".tabs-container .tab").count()) > 0) {
      const count = await this.page.locator(".tabs-container .tab").count();
      await this.command("View: Revert and Close Editor");
      await eventually("a tab to close", async () => (await this.page.locator(".tabs-container .tab").count()) < count);
    }
  }
}
