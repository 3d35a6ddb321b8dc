// Finds the server: in the setting, then in PATH, then inside this extension.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import which from "which";
import { serverPath } from "./settings";

export interface Program {
  command: string;
  args: string[];
}

const PYTHONS = ["python3", "python", "py", ...[15, 14, 13, 12, 11].map((minor) => `python3.${minor}`)];
// Python sees neither the current folder nor the user's packages.
const ISOLATED = ["-I", "-S", "-c"];
const PROBE = "import sys; assert sys.version_info >= (3, 11); sys.stdout.buffer.write(sys.executable.encode())";
const UNPACK = "import sys, zipfile\nfor wheel in sys.argv[2:]: zipfile.ZipFile(wheel).extractall(sys.argv[1])";
const SERVE = "import sys; sys.path.insert(0, sys.argv.pop(1)); from mlirls.cli import main; main()";

export async function locateServer(context: vscode.ExtensionContext): Promise<Program> {
  const named = serverPath();
  const command = await findProgram(named || "mlirls");
  if (command) {
    return { command, args: [] };
  }
  if (named) {
    throw new Error(`'${named}', which the setting mlirls.server.path names, is not a program.`);
  }
  const python = await findPython();
  return { command: python, args: [...ISOLATED, SERVE, await unpackedServer(context, python)] };
}

async function findProgram(name: string): Promise<string | undefined> {
  const found = await which(name, { all: true, nothrow: true });
  return found?.find((each) => path.isAbsolute(each));
}

/** Away from the workspace, whose files could otherwise choose what a version manager runs. */
async function run(command: string, args: string[]): Promise<string> {
  const options = { cwd: path.parse(tmpdir()).root, timeout: 60_000, windowsHide: true };
  return (await promisify(execFile)(command, args, options)).stdout.trim();
}

async function* pythonCandidates(): AsyncGenerator<string | undefined> {
  for (const name of PYTHONS) {
    yield await findProgram(name);
  }
  const uv = await findProgram("uv");
  yield uv && (await run(uv, ["python", "find", "--system", "--no-project", ">=3.11"]).catch(() => undefined));
}

async function findPython(): Promise<string> {
  for await (const candidate of pythonCandidates()) {
    const python = candidate && (await run(candidate, [...ISOLATED, PROBE]).catch(() => undefined));
    if (python) {
      return python;
    }
  }
  throw new Error(
    "Python 3.11 or later was not found. Install it from python.org or with your package manager, and retry.",
  );
}

/** The wheels are pure Python, so unpacking installs them: that needs neither pip nor the network. */
async function unpackedServer(context: vscode.ExtensionContext, python: string): Promise<string> {
  const shipped = context.asAbsolutePath("dist/wheels");
  const digest = await fs.readFile(context.asAbsolutePath("dist/wheels.digest"), "utf8");
  const storage = context.globalStorageUri.fsPath;
  const folder = path.join(storage, `server-${digest}`);
  if (existsSync(folder)) {
    return folder;
  }
  const progress = { location: vscode.ProgressLocation.Notification, title: "Setting up the MLIR language server" };
  await vscode.window.withProgress(progress, async () => {
    await fs.mkdir(storage, { recursive: true });
    const draft = await fs.mkdtemp(path.join(storage, "draft-"));
    try {
      const wheels = (await fs.readdir(shipped)).map((name) => path.join(shipped, name));
      await run(python, [...ISOLATED, UNPACK, draft, ...wheels]);
      await fs.rename(draft, folder);
    } catch (error) {
      // Another window may have got there first.
      if (!existsSync(folder)) {
        throw error;
      }
    } finally {
      await fs.rm(draft, { recursive: true, force: true });
    }
    await removeOldCopies(storage);
  });
  return folder;
}

/** The one before the newest stays: a window that has not been reloaded may still run it. */
async function removeOldCopies(storage: string): Promise<void> {
  const folders = (await fs.readdir(storage)).filter((name) => name.startsWith("server-"));
  const copies = await Promise.all(
    folders.map(async (name) => ({ name, time: (await fs.stat(path.join(storage, name))).mtimeMs })),
  );
  for (const { name } of copies.sort((a, b) => b.time - a.time).slice(2)) {
    await fs.rm(path.join(storage, name), { recursive: true, force: true }).catch(() => undefined);
  }
}
