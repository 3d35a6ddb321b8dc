// The view of passes and following an op, in a real VS Code. It needs what editor.test.ts needs.
import assert from "node:assert/strict";
import { after, afterEach, before, describe, it } from "node:test";
import { eventually, Workbench } from "./workbench";

describe("a log of pass dumps", () => {
  const code = new Workbench();
  const view = () => code.page.locator(".pane", { has: code.page.locator(".pane-header", { hasText: "MLIR Passes" }) });
  const row = (words: string) => view().locator(".monaco-list-row", { hasText: words });
  const colour = (words: string) =>
    row(words)
      .locator(".label-name")
      .evaluate((label) => getComputedStyle(label).color);
  before(() => code.start({ files: ["tests/editors/files/pipeline.mlir", "tests/editors/files/chunks.mlir"] }));
  afterEach(() => code.closeEditors());
  after(() => code.stop());

  it("lists the passes, and opens the diff of the one that is chosen", async () => {
    await code.open("pipeline.mlir");
    await code.command("MLIR: Show the Passes of This Log");
    await row("canonicalize").getByText("−2 · @sum").waitFor();
    await code.page.locator(".pane-header", { hasText: "a project" }).click(); // to make room for all rows
    await row("my-narrow").getByText("does not verify").waitFor();
    await row("my-emit").getByText("failed").waitFor();
    await eventually("three colours", async () => {
      return new Set(await Promise.all(["canonicalize", "sccp", "my-narrow"].map(colour))).size === 3;
    });
    const icon = row("lower-affine").locator(".custom-view-tree-node-item-icon");
    assert.match(await icon.evaluate((each) => getComputedStyle(each).backgroundImage), /image\/svg/);

    await row("lower-affine").click();
    await code.page.locator(".monaco-diff-editor .view-line", { hasText: "affine.for" }).first().waitFor();
    await code.page.locator(".monaco-diff-editor .view-line", { hasText: "scf.for" }).first().waitFor();
    await code.page.locator(".pane-header", { hasText: "a project" }).click();
    await code.open("chunks.mlir");
    await view().waitFor({ state: "detached" });
  });

  it("follows an op to the dump before", async () => {
    await code.open("pipeline.mlir");
    await code.page.keyboard.press("Control+Home");
    await code.click("affine.store %1");
    await code.command("MLIR: Follow This Op");
    const step = (words: string) => code.page.locator(".quick-input-list .monaco-list-row", { hasText: words });
    await step("Rewritten by pass 4 (lower-affine)").waitFor();
    await step("Became memref.store").waitFor();
    await step("Already in the first dump").click();
    await code.page.locator(".statusbar-item", { hasText: "Ln 8, Col 5" }).waitFor();
  });
});
