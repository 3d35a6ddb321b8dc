import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const SECTION = "mlirls";

const FOLDER = "${workspaceFolder}";
const HOME = /^~(?=[/\\])/;

function isPath(program: string): boolean {
  return /[/\\]/.test(program);
}

/**
 * VS Code hides an untrusted workspace's own settings. But the user's settings may point into it too, as
 * `build/bin/mlir-opt` does.
 */
function programSetting(key: string, scope?: vscode.Uri): string {
  const program = vscode.workspace.getConfiguration(SECTION, scope).get<unknown>(key);
  if (typeof program !== "string") {
    return "";
  }
  const isRelative = isPath(program) && !path.isAbsolute(program) && !HOME.test(program);
  return (isRelative || program.includes(FOLDER)) && !vscode.workspace.isTrusted ? "" : program;
}

/** A name to look up in PATH, an absolute path, or nothing. */
export function serverPath(): string {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const program = programSetting("server.path")
    .replace(HOME, homedir)
    .replaceAll(FOLDER, () => folder);
  return isPath(program) ? path.resolve(folder, program) : program;
}

/** Whether the setting `extensions` makes a file MLIR. The server complains of an entry that is no extension. */
export function hasFurtherExtension(file: vscode.Uri): boolean {
  const listed = vscode.workspace.getConfiguration(SECTION, file).get<unknown>("extensions");
  const fits = (each: unknown) =>
    typeof each === "string" && each.startsWith(".") && file.path.toLowerCase().endsWith(each.toLowerCase());
  return Array.isArray(listed) && listed.some(fits);
}

/** The section as the server is to see it. It expands the paths itself. */
export function serverSettings(scope?: vscode.Uri): object {
  const section = vscode.workspace.getConfiguration(SECTION, scope);
  return {
    mlirVersion: section.get("mlirVersion"),
    extensions: section.get("extensions"),
    severity: section.get("severity"),
    ignoredDialects: section.get("ignoredDialects"),
    exclude: section.get("exclude"),
    opt: { enable: section.get("opt.enable"), path: programSetting("opt.path", scope), args: section.get("opt.args") },
    tblgen: { path: programSetting("tblgen.path", scope) },
    test: { build: vscode.workspace.isTrusted ? section.get("test.build") : "", timeout: section.get("test.timeout") },
  };
}
