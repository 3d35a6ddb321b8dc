// Making, running and reducing a reproducer in a real VS Code. It needs what editor.test.ts needs.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import which from "which";
import { eventually, Workbench } from "./workbench";

describe("reproducers", () => {
  const code = new Workbench();
  const program = path.join(code.home, "my-opt");
  before(() => {
    // While `my-opt.slow` exists, it stalls on the first text that has lost the `addi`.
    const stall = `[ -e "$0.slow" ] && case "$text" in *addi*|"") ;; *) : > "$0.stalled"; sleep 50;; esac`;
    const script = `#!/bin/sh\ntext=$(cat)\n${stall}\nprintf '%s\\n' "$text" | '${which.sync("mlir-opt-22")}' "$@"\n`;
    fs.writeFileSync(program, script, { mode: 0o755 });
    const files = ["dump.mlir", "crash.mlir"].map((name) => `tests/editors/files/${name}`);
    return code.start({ files, settings: { "mlirls.opt.path": program, "editor.inlayHints.enabled": "off" } });
  });
  afterEach(() => code.closeEditors());
  after(() => code.stop());

  it("makes a test from a dump", async () => {
    await code.open("dump.mlir");
    await code.command("MLIR: Make a Reproducer");
    await code.shows("The input of canonicalize on @f");
    assert.match((await code.lines()).join("\n"), /RUN: [^]*func\.func\(canonicalize\)/);
  });

  it("runs a crash reproducer", async () => {
    await code.open("crash.mlir");
    await code.command("MLIR: Run This Crash Reproducer");
    await code.shows("my-opt crashed");
    assert.ok((await code.lines()).includes("//     test-pass-crash"));
  });

  it("reduces it into a new document", async () => {
    await code.open("crash.mlir");
    await code.command("MLIR: Reduce This Input");
    await code.answer("Passes that fail", "");
    await code.shows("Reduced from 15 lines to 5.");
    assert.match(fs.readFileSync(path.join(code.folder, "crash.mlir"), "utf8"), /addi/);
  });

  it("keeps the smallest input so far when it is cancelled", async () => {
    fs.writeFileSync(`${program}.slow`, "");
    await code.open("crash.mlir");
    await code.command("MLIR: Reduce This Input");
    await code.answer("Passes that fail", "func.func(test-pass-failure)");
    await eventually("the program to stall", () => fs.existsSync(`${program}.stalled`));
    await code.page
      .locator(".notification-list-item", { hasText: "Reducing" })
      .getByText("Cancel", { exact: true })
      .click();
    await code.shows("It was stopped early.");
  });
});
