// How a pass looks in the view: its row, the picture of its ops, and its colour.
import * as vscode from "vscode";

export type Place = { uri: string; line: number };
type Counts = Record<string, number>;
export type Pass = Place & {
  number: number;
  name: string;
  argument: string;
  op: string;
  failed: boolean;
  // These come later.
  changed?: boolean | null;
  added?: Counts;
  removed?: Counts;
  dialects?: Counts;
  notes?: string[];
};

export const OPEN_PASS = "mlirls.openPass";
const SCHEME = "mlirls-pass";
const ICON_SIZE = 16;
const BAR_WIDTH = 120;
const MOST_OPS_NAMED = 12;
const GOLDEN_ANGLE = 137.5;
// After a change the editor asks for every row again, so a long list is drawn seldom while its counts come.
const MS_OF_REST_PER_ROW = 4;
const LOOKS: Record<string, vscode.FileDecoration> = {
  "/broken": { color: new vscode.ThemeColor("list.errorForeground"), badge: "!" },
  "/unchanged": { color: new vscode.ThemeColor("disabledForeground") },
};

/** A label would make an icon of `$(name)`. */
export function plain(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

function sum(counts: Counts = {}): number {
  return Object.values(counts).reduce((total, count) => total + count, 0);
}

function picture(width: number, height: number, shapes: string): string {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${shapes}</svg>`;
  return `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
}

/** Word by word, since `appendText` lets no line break at a space. */
function addParagraph(markdown: vscode.MarkdownString, text: string): void {
  markdown.appendMarkdown("\n\n");
  text.split(" ").forEach((word) => markdown.appendText(word).appendMarkdown(" "));
}

function changeOf({ changed, added, removed }: Pass): string {
  const words = [sum(added) && `+${sum(added)}`, sum(removed) && `−${sum(removed)}`, changed === null && "?"];
  return words.filter(Boolean).join(" ") || (changed === undefined ? "" : changed ? "changed" : "no change");
}

export class PassTree implements vscode.TreeDataProvider<Pass>, vscode.FileDecorationProvider {
  passes: Pass[] = [];
  private files = new Set<string>();
  private firstInvalid: number | null = null;
  private mostOps = 1;
  private readonly hues = new Map<string, number>();
  private restsUntil = 0;
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;

  has(file: vscode.Uri): boolean {
    return this.files.has(file.toString());
  }

  replace(passes: Pass[]): void {
    this.passes = passes;
    this.files = new Set([...new Set(passes.map(({ uri }) => uri))].map((uri) => vscode.Uri.parse(uri).toString()));
    this.firstInvalid = null;
    this.mostOps = 1;
    this.restsUntil = 0;
    this.hues.clear();
    this.changes.fire(undefined);
  }

  update(counted: Pass[], firstInvalid: number | null): void {
    if (counted.length === 0 && firstInvalid === this.firstInvalid) {
      return;
    }
    this.firstInvalid = firstInvalid;
    for (const pass of counted) {
      this.passes[pass.number - 1] = pass;
      this.mostOps = Math.max(this.mostOps, sum(pass.dialects));
      for (const dialect of Object.keys(pass.dialects ?? {})) {
        this.hues.set(dialect, this.hues.get(dialect) ?? (210 + this.hues.size * GOLDEN_ANGLE) % 360);
      }
    }
    if (Date.now() >= this.restsUntil || (counted.at(-1)?.number ?? Infinity) >= this.passes.length) {
      this.restsUntil = Date.now() + this.passes.length * MS_OF_REST_PER_ROW;
      this.changes.fire(undefined);
    }
  }

  getChildren(parent?: Pass): Pass[] {
    return parent ? [] : this.passes;
  }

  getTreeItem(pass: Pass): vscode.TreeItem {
    const troubles = [pass.failed && "failed", pass.number === this.firstInvalid && "does not verify"].filter(Boolean);
    const look = troubles.length > 0 ? "/broken" : pass.changed === false ? "/unchanged" : "/plain";
    return {
      id: String(pass.number),
      label: plain(`${pass.number} ${pass.argument || pass.name}`),
      description: plain([...troubles, changeOf(pass), pass.op].filter(Boolean).join(" · ")),
      tooltip: this.tooltip(pass),
      resourceUri: vscode.Uri.from({ scheme: SCHEME, path: look }),
      iconPath: vscode.Uri.parse(this.icon(pass.dialects ?? {})),
      command: { title: "Compare before and after", command: OPEN_PASS, arguments: [pass] },
    };
  }

  private tooltip(pass: Pass): vscode.MarkdownString {
    const tooltip = new vscode.MarkdownString().appendText(`${pass.name} on ${pass.op}`);
    const most = Math.max(...Object.values(pass.dialects ?? {}));
    for (const [dialect, count] of Object.entries(pass.dialects ?? {})) {
      const bar = `<rect width="${Math.ceil((BAR_WIDTH * count) / most)}" height="10" fill="${this.colour(dialect)}"/>`;
      tooltip.appendMarkdown(`  \n![](${picture(BAR_WIDTH, 10, bar)}) `).appendText(`${count} ${dialect}`);
    }
    for (const [words, counts] of Object.entries({ Added: pass.added, Removed: pass.removed })) {
      const ops = Object.entries(counts ?? {}).map(([name, count]) => `${count} ${name}`);
      if (ops.length > 0) {
        const rest = ops.length > MOST_OPS_NAMED ? ", …" : "";
        addParagraph(tooltip, `${words}: ${ops.slice(0, MOST_OPS_NAMED).join(", ")}${rest}`);
      }
    }
    pass.notes?.forEach((note) => addParagraph(tooltip, note));
    return tooltip;
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    return uri.scheme === SCHEME ? LOOKS[uri.path] : undefined;
  }

  private colour(dialect: string): string {
    return `hsl(${this.hues.get(dialect)},60%,55%)`;
  }

  /** Each dialect has its share of the width. The height goes by the root of the count, or a function would vanish. */
  private icon(dialects: Counts): string {
    const [total, counts] = [sum(dialects), new Map(Object.entries(dialects))];
    const height = Math.max(3, Math.round(ICON_SIZE * Math.sqrt(total / this.mostOps)));
    let x = 0;
    const shapes = [...this.hues.keys()]
      .filter((dialect) => counts.has(dialect))
      .map((dialect) => {
        const width = (ICON_SIZE * (counts.get(dialect) ?? 0)) / total;
        x += width;
        const box = `x="${(x - width).toFixed(1)}" y="${(ICON_SIZE - height) / 2}" width="${width.toFixed(1)}" height="${height}"`;
        return `<rect ${box} fill="${this.colour(dialect)}"/>`;
      });
    return picture(ICON_SIZE, ICON_SIZE, shapes.join(""));
  }
}
