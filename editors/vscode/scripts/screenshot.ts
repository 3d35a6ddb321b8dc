// Makes docs/images/hover.png. Needs what the editor's tests need.
import * as path from "node:path";
import { eventually, ROOT, Workbench } from "../test/workbench";

async function main(): Promise<void> {
  const code = new Workbench();
  try {
    await code.start({
      files: ["examples/spirv-execution-mode.mlir"],
      scale: 2,
      settings: {
        "workbench.colorTheme": "Default Dark Modern",
        "editor.hover.above": false,
        "editor.lightbulb.enabled": "off",
        "editor.occurrencesHighlight": "off",
        "editor.overviewRulerBorder": false,
        "editor.stickyScroll.enabled": false,
        "editor.fontFamily": "DejaVu Sans Mono",
      },
    });
    await code.open("spirv-execution-mode.mlir");
    await code.underlined();
    await code.shows("y size");
    const hover = await code.hover("8,");
    await hover.getByText("Quick Fix").waitFor();
    const editor = await eventually("the editor", () => code.editor.boundingBox());
    const first = await eventually("a line", () => code.editor.getByText("EntryPoint").first().boundingBox());
    const box = await eventually("the hover", () => hover.boundingBox());
    const clip = { x: editor.x, y: first.y - 2, width: editor.width, height: box.y + box.height + 16 - first.y };
    await code.page.screenshot({ path: path.join(ROOT, "docs/images/hover.png"), clip });
  } finally {
    await code.stop();
  }
}

void main();
