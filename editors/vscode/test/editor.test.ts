// The packed extension in a real VS Code. `npm run package` comes first; code-server, chromium, mlirls and mlir-opt-22
// must be in PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import which from "which";
import mistakes from "../../../tests/editors/mistakes.json";
import { eventually, type Setup, Workbench } from "./workbench";

const OWN_FILES = ["chunks.mlir", "dump.mlir", "typing.mlir", "kernel.ttir", "kernel.air", "flang.fir"];
const FILES = [...mistakes.map(({ file }) => file), ...OWN_FILES.map((name) => `tests/editors/files/${name}`)];

function session(setup: (home: string) => Partial<Setup>): Workbench {
  const code = new Workbench();
  // Hints would stand among the underlined characters.
  const settings = { "editor.inlayHints.enabled": "off" };
  before(() => {
    const own = setup(code.home);
    return code.start({ files: FILES, ...own, settings: { ...settings, ...own.settings } });
  });
  afterEach(() => code.closeEditors());
  after(() => code.stop());
  return code;
}

/** A folder to be all of PATH. */
function holdingOnly(home: string, programs: Record<string, string>): string {
  const folder = path.join(home, "bin");
  fs.mkdirSync(folder);
  for (const [name, target] of Object.entries(programs)) {
    fs.symlinkSync(target, path.join(folder, name));
  }
  return folder;
}

/** A script that leaves `NAME.ran` beside itself, and then runs the real program. */
function writeTelltale(script: string, program: string): void {
  fs.writeFileSync(script, `#!/bin/sh\n: > "$0.ran"\nexec '${which.sync(program)}' "$@"\n`, { mode: 0o755 });
}

/** A test that, if it fails, leaves a picture and prints the server's log. */
function check(code: Workbench, name: string, body: () => Promise<void>): void {
  it(name, async (test) => {
    try {
      await body();
    } catch (error) {
      const picture = path.join(tmpdir(), `mlirls-failure-${Date.now()}.png`);
      await code.page.screenshot({ path: picture });
      test.diagnostic(`${picture}\n${code.log()}`);
      throw error;
    }
  });
}

function checkMending(code: Workbench, chosen: typeof mistakes): void {
  for (const { file, wrong, hover, mended } of chosen) {
    check(code, `shows, explains and mends the mistake in ${path.basename(file)}`, async () => {
      await code.open(path.basename(file));
      assert.equal(await code.underlined(), wrong);
      await (await code.hover(wrong)).locator(".rendered-markdown", { hasText: hover }).first().waitFor();
      await code.page.keyboard.press("Escape");
      await code.takeFirstCodeAction();
      await code.shows(mended);
      await code.squiggles.waitFor({ state: "detached" });
    });
  }
}

describe("with mlirls in PATH", () => {
  const code = session(() => ({}));

  checkMending(code, mistakes);

  check(code, "shows its state, restarts, and shows its log", async () => {
    await code.open("llvm-constant.mlir");
    await code.squiggles.waitFor();
    const [old] = code.languageServers();
    assert.ok(old?.command.endsWith(which.sync("mlirls")));
    await code.command("MLIR: Restart Server");
    await eventually("one new server", () => code.languageServers().filter(({ pid }) => pid !== old?.pid).length === 1);
    await code.page.getByLabel("mlirls is running").first().click();
    await code.page.locator(".panel .view-line", { hasText: "Starting" }).first().waitFor();
    await code.command("View: Toggle Panel Visibility");
    await eventually("the old server to end", () => code.languageServers().length === 1);
    await code.squiggles.waitFor();
  });

  check(code, "checks an untitled document, where a value's name is one word", async () => {
    await code.page.keyboard.press("Control+Alt+n");
    await code.editor.waitFor();
    await code.command("Change Language Mode");
    await code.page.getByPlaceholder("Select Language Mode").fill("mlir");
    await code.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: "MLIR" }).waitFor();
    await code.page.keyboard.press("Enter");
    await code.page.keyboard.insertText("%x = arith.negf %a.b : f32");
    assert.equal(await code.underlined(), "%a.b");
    await eventually("the name to be selected", async () => {
      await code.click(".b");
      await code.page.keyboard.press("Control+d");
      await code.page.waitForTimeout(600); // or the next click would make a double one
      return code.page.getByText("(4 selected)").isVisible();
    });
    await code.page.keyboard.press("Control+/");
    await code.shows("// %x");
    await code.squiggles.waitFor({ state: "detached" });
  });

  check(code, "marks the operand that is being typed", async () => {
    await code.open("chunks.mlir");
    await code.click("return");
    await code.page.keyboard.press("Control+Shift+Enter");
    await code.page.keyboard.insertText("%product = arith.muli %two");
    await code.page.keyboard.type(",");
    await code.page.locator(".parameter-hints-widget .parameter.active", { hasText: "%rhs" }).waitFor();
  });

  check(code, "lets Enter end a line that ends in a whole word", async () => {
    await code.open("typing.mlir");
    await code.click("return");
    await code.page.keyboard.press("Control+Shift+Enter");
    const endings = [
      ["%a = arith.constant 1 : ", "i", "i1", "4"],
      ["%b = arith.constant 1 : ", "i", "i1", "3"],
      ["%c = arith.constant 1 : ", "i", "i1", "ndex"],
      ["%d = arith.constant 1.0 : ", "f", "f32", "32"],
    ] as const;
    for (const [start, letter, suggestion, rest] of endings) {
      await code.page.keyboard.insertText(start);
      await code.page.keyboard.type(letter);
      await code.suggests(suggestion);
      await code.page.keyboard.type(`${rest}\n`);
    }
    await code.page.keyboard.insertText("// end");
    await code.shows("// end");
    const typed = endings.map(([start, letter, , rest]) => start + letter + rest);
    assert.deepEqual((await code.lines()).slice(1, 6), [...typed, "// end"]);
  });

  check(code, "goes from a dialect to its op, and to a value that fits", async () => {
    await code.open("typing.mlir");
    await code.click("return");
    await code.page.keyboard.press("Control+Shift+Enter");
    await code.page.keyboard.insertText("%a = ari");
    await code.page.keyboard.type("t");
    await code.suggests("arith");
    await code.page.keyboard.press("Enter");
    await code.suggests("arith.addf");
    await code.page.keyboard.press("Enter");
    await code.shows("arith.addf %lhs, %rhs : type");
    await code.page.keyboard.type("%");
    await code.suggests("%real");
  });

  check(code, "takes other compilers' files for MLIR, and those that a setting names", async () => {
    for (const name of ["kernel.ttir", "flang.fir", "kernel.air"]) {
      code.configureWorkspace({ "mlirls.extensions": name.endsWith(".air") ? [".air"] : [] });
      await code.open(name);
      assert.equal(await code.underlined(), "%absent");
    }
  });

  check(code, "judges by the version that is set, and shows which", async () => {
    const status = code.page.locator(".statusbar-item", { hasText: "mlirls" });
    await code.open("typing.mlir");
    await status.getByText("any MLIR").waitFor();
    code.configureWorkspace({ "mlirls.mlirVersion": 19 });
    await status.getByText("MLIR 19").waitFor();
    await code.page
      .getByLabel(/mlirls is running.*19.*mlirVersion/)
      .first()
      .waitFor();
    code.configureWorkspace({});
    await status.getByText("any MLIR").waitFor();
    fs.writeFileSync(path.join(code.folder, "mlirls.toml"), 'mlirVersion = "trunk"\n');
    await status.getByText("MLIR trunk").waitFor();
    fs.rmSync(path.join(code.folder, "mlirls.toml"));
  });

  check(code, "shows what a pass changed, as a code action", async () => {
    await code.open("dump.mlir");
    await code.click("return");
    await code.takeFirstCodeAction();
    await code.shows("- %0 = arith.addi");
  });

  check(code, "compares the programs before and after a pass side by side", async () => {
    await code.open("dump.mlir");
    await code.click("return");
    await code.command("MLIR: Compare Before and After This Pass");
    await code.page.locator(".monaco-diff-editor .view-line", { hasText: "arith.addi" }).first().waitFor();
  });

  check(code, "runs a pipeline on one chunk, and shows the result's generic form", async () => {
    await code.open("chunks.mlir");
    await code.click("arith.addi");
    await code.command("MLIR: Run Pass Pipeline");
    await code.answer("Pass pipeline", "no-such-pass");
    await code.notifies("no-such-pass");
    await code.command("MLIR: Run Pass Pipeline");
    await code.answer("Pass pipeline", "canonicalize,cse");
    await code.shows("arith.constant 4 : i32");
    assert.doesNotMatch(await code.editor.innerText(), /@first/);
    await code.command("MLIR: Show Generic Form");
    await code.shows('"arith.constant"');
  });

  check(code, "saves as bytecode, and edits that as text", async () => {
    const file = path.join(code.folder, "chunks.mlirbc");
    const decoded = () => execFileSync("mlir-opt-22", [file]).toString();
    await code.open("chunks.mlir");
    await code.command("MLIR: Save as Bytecode");
    await code.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await code.open("chunks.mlirbc", "chunks.mlirbc.mlir");
    await code.click("second");
    await code.page.keyboard.insertText("the_");
    await code.page.keyboard.press("Control+s");
    await eventually("the new name in the file", () => decoded().includes("@the_second"));
    const good = fs.readFileSync(file);
    assert.equal(good.toString("latin1", 0, 4), "ML\xefR");

    await code.click("addi");
    await code.page.keyboard.insertText("x");
    await code.squiggles.first().waitFor();
    await code.page.keyboard.press("Control+s");
    await code.notifies("Failed to save");
    assert.deepEqual(fs.readFileSync(file), good);
  });

  check(code, "follows a change of settings", async () => {
    await code.open("llvm-constant.mlir");
    await code.squiggles.waitFor();
    code.configureWorkspace({ "mlirls.severity": { "llvm-constant": "warning" } });
    await code.editor.locator(".squiggly-warning").waitFor();
  });
});

describe("with Python alone in PATH", () => {
  const code = session((home) => {
    const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"]).toString().trim();
    return { PATH: holdingOnly(home, { python3: fs.realpathSync(python) }) };
  });

  checkMending(code, mistakes.slice(0, 3));

  check(code, "recovers when its own copy of the server is killed", async () => {
    await code.open("llvm-constant.mlir");
    await code.squiggles.waitFor();
    const [server] = code.languageServers();
    assert.ok(server && server.command.includes("globalStorage"));
    process.kill(server.pid, "SIGKILL");
    await eventually("a new server", () => code.languageServers().some(({ pid }) => pid !== server.pid));
    await code.click("weights :");
    await code.page.keyboard.insertText("x");
    await eventually("a second squiggle", async () => (await code.squiggles.count()) === 2);
  });
});

describe("with nothing in PATH", () => {
  const code = session((home) => ({ PATH: holdingOnly(home, {}) }));

  check(code, "says what to install", async () => {
    await code.open("llvm-constant.mlir");
    await code.notifies("Python 3.11 or later was not found");
    await code.page.getByLabel("mlirls is stopped").first().waitFor();
  });

  check(code, "says when the setting names no program, and then takes one below ~", async () => {
    await code.open("llvm-constant.mlir");
    code.configureWorkspace({ "mlirls.server.path": "~/absent" });
    await code.notifies("absent', which the setting mlirls.server.path names");
    writeTelltale(path.join(code.home, "server"), "mlirls");
    code.configureWorkspace({ "mlirls.server.path": "~/server" });
    await code.squiggles.waitFor();
  });
});

describe("in an untrusted folder", () => {
  const code: Workbench = session(() => ({
    isUntrusted: true,
    settings: { "mlirls.opt.path": "./opt" },
    prepare({ folder }) {
      writeTelltale(path.join(folder, "server"), "mlirls");
      writeTelltale(path.join(folder, "opt"), "mlir-opt-22");
      code.configureWorkspace({ "mlirls.server.path": "${workspaceFolder}/server", "mlirls.opt.enable": true });
    },
  }));
  const ran = () => fs.readdirSync(code.folder).filter((name) => name.endsWith(".ran"));

  check(code, "runs none of the folder's programs until it is trusted", async () => {
    await code.open("chunks.mlir");
    await code.command("MLIR: Show Generic Form");
    await code.shows('"func.func"');
    await code.command("MLIR: Run This Test");
    await code.notifies("only in a folder that you trust");
    assert.deepEqual(ran(), []);

    await code.page.locator(".statusbar").getByText("Restricted Mode").click();
    await code.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await eventually("both programs to run", () => ran().length === 2);
  });
});

describe("with a large file", () => {
  const functions = (indent: string) =>
    Array.from(
      { length: 3000 },
      (_, n) =>
        `func.func @f${n}(%a: i32) -> i32 {\n${indent}%sum = arith.addi %a, ${n === 1 ? "%b" : "%a"} : i32\n` +
        `${indent}return %sum : i32 // ${n % 99 ? "e" : "é"}\n}\n`,
    ).join("");
  const code = session(() => ({
    prepare: ({ folder }) => fs.writeFileSync(path.join(folder, "large.mlir"), functions("")),
  }));

  check(code, "explains, checks, folds and formats it", async () => {
    const file = path.join(code.folder, "large.mlir");
    await code.open("large.mlir");
    assert.equal(await code.underlined(), "%b");
    await (await code.hover("%sum")).locator(".rendered-markdown", { hasText: "i32" }).first().waitFor();
    await code.page.keyboard.press("Escape");
    // No line is indented, so these cannot be the editor's own folds.
    await code.editor.locator(".codicon-folding-expanded").first().waitFor({ state: "attached" });
    await code.command("Format Document");
    await code.page.locator(".tab.active.dirty").waitFor();
    await code.page.keyboard.press("Control+s");
    await eventually("the formatted text", () => fs.readFileSync(file, "utf8") === functions("  "));
  });
});
