// Makes docs/images/passes.png. Needs what the editor's tests need.
import * as path from "node:path";
import { ROOT, Workbench } from "../test/workbench";

async function main(): Promise<void> {
  const code = new Workbench();
  try {
    await code.start({
      files: ["tests/editors/files/pipeline.mlir"],
      scale: 2,
      settings: {
        "workbench.colorTheme": "Default Dark Modern",
        "diffEditor.useInlineViewWhenSpaceIsLimited": false,
        "editor.fontFamily": "DejaVu Sans Mono",
        "editor.fontSize": 12,
      },
    });
    const { page } = code;
    await page.setViewportSize({ width: 1400, height: 440 });
    await code.open("pipeline.mlir");
    await code.command("MLIR: Show the Passes of This Log");
    await page.locator(".pane-header", { hasText: "a project" }).click();
    await page.getByText("does not verify").waitFor();
    await page.locator(".monaco-list-row", { hasText: "lower-affine" }).click();
    await page.locator(".monaco-diff-editor .char-insert").first().waitFor();
    await page.mouse.move(700, 400);
    const clip = { x: 0, y: 35, width: 1400, height: 290 };
    await page.screenshot({ path: path.join(ROOT, "docs/images/passes.png"), clip });
  } finally {
    await code.stop();
  }
}

void main();
