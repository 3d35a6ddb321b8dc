// The life of a lit test in a real VS Code. It needs what editor.test.ts needs, and FileCheck-22.
// With MLIRLS_PICTURES set to a folder, it leaves a picture of each step there; docs/images/test-failure.png is one.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, before, describe, it } from "node:test";
import { eventually, Workbench } from "./workbench";

const RUN = "// RUN: mlir-opt %s -split-input-file -canonicalize | FileCheck %s";
const SCALE = `func.func @scale(%value: i32) -> i32 {
  %two = arith.constant 2 : i32
  %factor = arith.addi %two, %two : i32
  %scaled = arith.muli %value, %factor : i32
  return %scaled : i32
}
`;
const FILES = {
  "scale.mlir": `${RUN}\n\nfunc.func @first() {\n  return\n}\n\n// -----\n\n${SCALE}`,
  "slip.mlir": `${RUN}\n// CHECK: %[[SUM:.*]] = arith.constant\n// CHECK: arith.muli %{{.*}}, %[[SMU]]\n${SCALE}`,
  "closed.mlir": `${RUN}\n// CHECK: no such words\n${SCALE}`,
};
const EDITORS = { x: 48, y: 35, width: 1100, height: 425 };

describe("a lit test", () => {
  const code = new Workbench();
  const slow = path.join(code.folder, "tools/bin/slow-opt");
  const picture = (name: string, folder = process.env.MLIRLS_PICTURES, clip?: typeof EDITORS) =>
    folder && code.page.screenshot({ path: path.join(folder, `${name}.png`), clip });
  const status = (words: string) => code.page.locator(".statusbar-item", { hasText: words });
  // One that VS Code draws from its cache is no link, and does nothing.
  const lens = (title: string) => code.editor.locator(".codelens-decoration a", { hasText: title });

  function step(name: string, body: () => Promise<void>): void {
    it(name, async (test) => {
      try {
        await body();
      } catch (error) {
        await picture(`mlirls-failure-${Date.now()}`, tmpdir());
        test.diagnostic(`There is a picture in ${tmpdir()}.\n${code.log()}`);
        throw error;
      }
    });
  }

  /** Its lenses move its lines as they come. */
  async function open(name: string): Promise<void> {
    await code.open(name);
    await lens("Run this test").waitFor();
  }

  async function updateChecks(words: string): Promise<void> {
    await code.click("%scaled");
    await code.command("MLIR: Update the CHECK Lines");
    await code.page.locator(".monaco-diff-editor .modified .view-line", { hasText: words }).first().waitFor();
    await code.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: "Apply" }).waitFor();
    await picture("preview");
    await code.page.keyboard.press("Enter");
    await code.shows(words);
  }

  before(() =>
    code.start({
      files: [],
      settings: {
        "editor.inlayHints.enabled": "off",
        "editor.fontFamily": "DejaVu Sans Mono",
        "editor.hover.above": false,
        "editor.fontSize": 12,
        "editor.lightbulb.enabled": "off",
        "mlirls.test.build": "tools",
        "mlirls.test.timeout": 600,
        "mlirls.test.rerunOnSave": true,
        "workbench.colorTheme": "Default Dark Modern",
      },
      prepare: () => {
        fs.mkdirSync(path.dirname(slow), { recursive: true });
        fs.writeFileSync(slow, '#!/bin/sh\n: > "$0.$$"\nexec sleep 600\n', { mode: 0o755 });
        for (const [name, text] of Object.entries(FILES)) {
          fs.writeFileSync(path.join(code.folder, name), text);
        }
      },
    }),
  );
  after(() => code.stop());

  step("has its variable mended and renamed, and offers its passes", async () => {
    await open("slip.mlir");
    assert.equal(await code.underlined(), "SMU");
    await code.click("SMU");
    await code.takeFirstCodeAction();
    await code.shows("%[[SUM]]");
    await code.click("SUM");
    await code.page.keyboard.press("F2");
    await code.page.locator(".rename-box input:focus").fill("FACTOR");
    await code.page.keyboard.press("Enter");
    await code.shows("%[[FACTOR:.*]]");
    await code.shows("%[[FACTOR]]");
    await code.command("MLIR: Run Pass Pipeline");
    await code.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: "from a RUN line" }).waitFor();
    await picture("pipeline");
    await code.page.keyboard.press("Enter");
    await code.shows("arith.constant 4");
    await code.closeEditors();
  });

  step("is generated, run, broken, shown failing and updated", async () => {
    await open("scale.mlir");
    await code.command("View: Toggle Primary Side Bar Visibility");
    await updateChecks("arith.constant 4");
    await code.command("MLIR: Run This Test");
    await status("scale.mlir: passed").waitFor();
    await picture("passed");

    await code.click("2 : i32");
    await code.page.keyboard.press("Delete");
    await code.page.keyboard.type("3");
    await code.page.keyboard.press("Control+s");
    assert.match(await code.underlined(), /^CHECK.*arith\.constant 4/);
    await code.page.locator(".editor-group-container:not(.active) .view-line", { hasText: "constant 6" }).waitFor();
    await (await code.hover("C4_I32:")).getByText("the nearest line of the output").waitFor();
    await picture("test-failure", undefined, EDITORS);
    await code.page.keyboard.press("Escape");

    await updateChecks("arith.constant 6");
    await code.squiggles.waitFor({ state: "detached" });
    await lens("Run this chunk").last().click();
    await status("@scale: passed").waitFor();
  });

  step("is listed and run in the Test Explorer, open or not", async () => {
    await code.command("Testing: Focus on Test Explorer View");
    const row = (label: RegExp) => code.page.locator(".test-explorer").getByRole("treeitem", { name: label });
    await row(/a project/).click();
    await eventually("the tests", () => row(/closed\.mlir/).count());
    await code.command("Test: Run All Tests");
    await row(/closed\.mlir.*Failed/).waitFor();
    await row(/scale\.mlir.*Passed/).waitFor();
    await picture("explorer");
  });

  step("is cancelled", async () => {
    await code.click("mlir-opt %s");
    await code.page.keyboard.press("Control+Delete");
    await code.page.keyboard.type("slow");
    await code.page.keyboard.press("Escape");
    await code.command("MLIR: Run This Test");
    const mark = await eventually("the program", () =>
      fs.readdirSync(path.dirname(slow)).find((name) => path.extname(name)),
    );
    await code.command("MLIR: Stop the Test");
    await eventually("its end", () => !fs.existsSync(`/proc/${path.extname(mark).slice(1)}`));
  });
});
