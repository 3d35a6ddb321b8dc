// Makes mlirls.vsix: the bundled extension, and wheels of the server and of all that it needs.
import { createVSIX } from "@vscode/vsce";
import { build, type Metafile } from "esbuild";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";

const WHEELS = "dist/wheels";

function uv(...args: string[]): void {
  execFileSync("uv", args, { stdio: "inherit" });
}

function wheels(): string[] {
  const names = fs.readdirSync(WHEELS).filter((name) => name.endsWith(".whl"));
  return names.sort().map((name) => `${WHEELS}/${name}`);
}

function collectWheels(): void {
  uv("build", "--quiet", "--wheel", "--no-create-gitignore", "--out-dir", WHEELS, "../..");
  const anywhere = ["--only-binary=:all:", "--platform=any", "--python-version=3.11"];
  uv("tool", "run", "--quiet", "pip", "download", "--quiet", ...anywhere, "--dest", WHEELS, ...wheels());
  const digest = wheels().reduce((hash, wheel) => hash.update(fs.readFileSync(wheel)), createHash("sha256"));
  fs.writeFileSync("dist/wheels.digest", digest.digest("hex").slice(0, 16));
}

/** The wheels carry their own. */
function collectLicences(bundle: Metafile): void {
  const folders = Object.keys(bundle.inputs).flatMap(
    (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
  );
  const notices = [...new Set(folders)].sort().flatMap((folder) =>
    fs
      .readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `# ${folder.split("node_modules/").pop()}\n\n${fs.readFileSync(`${folder}/${name}`, "utf8")}`),
  );
  fs.writeFileSync("dist/ThirdPartyNotices.txt", notices.join("\n\n"));
  fs.copyFileSync("../../LICENSE", "dist/LICENSE.txt");
}

async function main(): Promise<void> {
  fs.rmSync("dist", { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    bundle: true,
    external: ["vscode"],
    platform: "node",
    target: "node20",
    metafile: true,
  });
  collectLicences(metafile);
  collectWheels();
  await createVSIX({
    packagePath: "mlirls.vsix",
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
}

void main();
