// Packs the extension and the rtsearch executable of one platform into a .vsix.
//
//   --platform GOOS/GOARCH   by default this machine's
//   --binary FILE            the executable, which by default is built from this repository
//   --version VERSION        by default the one in package.json
//   --output FILE            by default rtsearch.vsix in this folder

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

/** VS Code's name for each platform. */
const targets = {
  "linux/amd64": "linux-x64",
  "linux/arm64": "linux-arm64",
  "darwin/amd64": "darwin-x64",
  "darwin/arm64": "darwin-arm64",
  "windows/amd64": "win32-x64",
  "windows/arm64": "win32-arm64",
};

const source = import.meta.dirname;
const repository = join(source, "..");

function go(args, env = {}) {
  const options = { cwd: repository, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "inherit"] };
  return execFileSync("go", args, options).toString();
}

/** Puts the executable for a platform into a folder, and returns its checksum. */
function addExecutable(folder, platform, prebuilt) {
  const [GOOS, GOARCH] = platform.split("/");
  const file = join(folder, GOOS === "windows" ? "rtsearch.exe" : "rtsearch");
  if (prebuilt) {
    cpSync(prebuilt, file);
  } else {
    // Without the tag, Delve has no debugger for windows/arm64.
    go(["build", "-tags=exp.winarm64", "-ldflags=-s -w", "-o", file, "./cmd/rtsearch"], { GOOS, GOARCH });
  }
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}

/** Bundles the extension's code into a folder, and returns the licences of the libraries in the bundle. */
async function addBundle(folder) {
  const { metafile } = await build({
    absWorkingDir: source,
    entryPoints: ["src/extension.ts"],
    outdir: folder,
    bundle: true,
    platform: "node",
    target: "node22",
    external: ["vscode", "bufferutil", "utf-8-validate"], // VS Code provides the first; the others are optional for ws.
    metafile: true,
  });
  const libraries = Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/[^/]+/.exec(file) ?? []);
  const notices = [...new Set(libraries)].map((library) => {
    const licence = readdirSync(join(source, library)).find((name) => /^licen[cs]e/i.test(name));
    return `${library.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(source, library, licence), "utf8")}`;
  });
  return notices.join("\n\n");
}

const text = { type: "string" };
const { values: flags } = parseArgs({ options: { platform: text, binary: text, version: text, output: text } });
const platform = flags.platform ?? go(["env", "GOHOSTOS", "GOHOSTARCH"]).trim().replace("\n", "/");
if (!Object.hasOwn(targets, platform)) {
  console.error(`There is no rtsearch for ${platform}. The platforms are ${Object.keys(targets).join(", ")}.`);
  process.exit(2);
}

// A release packs several platforms at once, so each gets a folder of its own.
const staging = mkdtempSync(join(tmpdir(), "rtsearch-vsix-"));
try {
  const manifest = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));
  manifest.version = flags.version ?? manifest.version;
  manifest.executableSum = addExecutable(join(staging, "bin"), platform, flags.binary); // for bundled-executable.ts
  writeFileSync(join(staging, "package.json"), JSON.stringify(manifest, null, 2));
  cpSync(join(source, "README.md"), join(staging, "README.md"));

  // The licences of the libraries must be distributed with them.
  cpSync(join(repository, "LICENSE"), join(staging, "LICENSE"));
  writeFileSync(join(staging, "dist/NOTICES.txt"), await addBundle(join(staging, "dist")));
  writeFileSync(join(staging, "bin/NOTICES.txt"), go(["run", "./scripts/notices", platform]));

  const packagePath = resolve(flags.output ?? join(source, "rtsearch.vsix"));
  await createVSIX({ cwd: staging, packagePath, target: targets[platform], dependencies: false });
} finally {
  rmSync(staging, { recursive: true });
}
