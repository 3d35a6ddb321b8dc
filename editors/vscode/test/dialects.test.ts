// The toy dialect without its mlirls.toml, and with an llvm-tblgen only in its build folder.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, describe, it } from "node:test";
import which from "which";
import { eventually, Workbench } from "./workbench";

const tblgen = which.sync("llvm-tblgen-22", { nothrow: true });

describe("a project that is not set up", { skip: !tblgen && "needs llvm-tblgen-22" }, () => {
  const code = new Workbench();
  const within = (name: string) => path.join(code.folder, name);
  const hasRun = () => fs.existsSync(within("build/bin/llvm-tblgen.ran"));
  const pick = (title: string) => code.page.locator(".notification-toast .monaco-button", { hasText: title }).click();

  function rewrite(name: string, old: string, fresh: string): void {
    fs.writeFileSync(within(name), fs.readFileSync(within(name), "utf8").replace(old, fresh));
  }

  function prepare(): void {
    fs.mkdirSync(within("build/bin"), { recursive: true });
    fs.writeFileSync(within("build/CMakeCache.txt"), "");
    const script = `#!/bin/sh\n: > "$0.ran"\nexec '${tblgen}' "$@"\n`;
    fs.writeFileSync(within("build/bin/llvm-tblgen"), script, { mode: 0o755 });
    rewrite("count.mlir", "tally.read", "tally.raed");
    rewrite("TallyOps.td", "tally/TallyBase.td", "TallyBase.td");
    rewrite("TallyOps.td", "type($counter)", "type($cuonter)");
  }

  before(() => {
    const names = ["count.mlir", "include/tally/TallyBase.td", "include/tally/TallyOps.td"];
    const files = names.map((name) => `examples/toy-dialect/${name}`);
    const settings = { "editor.inlayHints.enabled": "off" };
    return code.start({ files, settings, prepare, PATH: path.dirname(which.sync("mlirls")) });
  });
  after(() => code.stop());

  it("runs nothing that the user declines", async () => {
    await code.open("count.mlir");
    await pick("Never");
    await code.notifies("were not read");
    assert.equal(hasRun(), false);
    assert.equal(await code.squiggles.count(), 0);
  });

  it("shows the dialect's errors once the user agrees, and writes mlirls.toml", async () => {
    await code.command("MLIR: Set Up This Project Again");
    await pick("Run It");
    await code.notifies("found the dialect tally");
    assert.equal(await code.underlined(), "tally.raed");
    await pick("Write mlirls.toml");
    await eventually("mlirls.toml", () => fs.existsSync(within("mlirls.toml")));
  });

  it("shows a fault of a format in the .td file, and the uses of an op", async () => {
    await code.open("TallyOps.td");
    assert.equal(await code.underlined(), "$cuonter");
    await code.click("Tally_NewOp");
    await code.command("Peek References");
    await code.page.locator(".peekview-widget .referenceMatch", { hasText: "tally.new" }).waitFor();
  });
});
