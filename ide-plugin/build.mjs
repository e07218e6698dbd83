// Bundles the extension, and packs it into rtsearch.vsix.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

process.chdir(import.meta.dirname);

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node22",
  external: ["vscode", "bufferutil", "utf-8-validate"], // VS Code provides the first; the others are optional for ws.
  metafile: true,
});

// The licences of the bundled libraries must be distributed with them.
const bundled = new Set(Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/[^/]+/.exec(file) ?? []));
const notices = [...bundled].map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(folder, licence), "utf8")}`;
});
writeFileSync("dist/NOTICES.txt", notices.join("\n\n"));
copyFileSync("../LICENSE", "LICENSE");

await createVSIX({ packagePath: "rtsearch.vsix", dependencies: false });
