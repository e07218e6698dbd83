// Provides the rtsearch executable that the extension carries.
//
// It runs as a copy in the extension's storage. A daemon starts its own executable again for each build, and one that
// was started in a terminal may outlive an update, at which VS Code removes the extension's folder. Besides, the file
// in that folder may have lost its executable bit, and the folder may be read-only.

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import type * as vscode from "vscode";

const fileName = process.platform === "win32" ? "rtsearch.exe" : "rtsearch";
/** For how many milliseconds the copy of another version is kept after its last use. */
const copyLifetimeMs = 30 * 24 * 60 * 60 * 1000;

let paths: { original: string; copy: string } | undefined;
/** The latest request for the copy. Each waits for the one before it, so that the file is copied once. */
let latestRequest: Promise<string | undefined> = Promise.resolve(undefined);

/** Makes the copy, and adds its folder to the PATH of terminals. It comes last there, after the user's own rtsearch. */
export function installBundledExecutable(context: vscode.ExtensionContext): void {
  const { executableSum } = context.extension.packageJSON as { executableSum: string };
  const copies = path.join(context.globalStorageUri.fsPath, "bin");
  const folder = path.join(copies, executableSum.slice(0, 16));
  paths = { original: context.asAbsolutePath(path.join("bin", fileName)), copy: path.join(folder, fileName) };

  const terminalEnvironment = context.environmentVariableCollection;
  terminalEnvironment.description = "Adds the rtsearch command to the end of the PATH.";
  terminalEnvironment.append("PATH", path.delimiter + folder);

  // Windows refuses to remove a copy that is running, and a later start tries again.
  bundledExecutable()
    .then(() => removeUnusedCopies(copies))
    .catch(() => undefined);
}

/** Returns the path of the copy, or of the original if no copy can be made. */
export function bundledExecutable(): Promise<string | undefined> {
  if (paths) {
    const { original, copy } = paths;
    latestRequest = latestRequest
      .then(() => refreshCopy(original, copy))
      .then(
        () => copy,
        () => (existsSync(copy) ? copy : original),
      );
  }
  return latestRequest;
}

/** Makes the copy if it is missing, and notes the time of this use in its folder's time of modification. */
async function refreshCopy(original: string, copy: string): Promise<void> {
  const folder = path.dirname(copy);
  if (!existsSync(copy)) {
    // Another window may do the same at the same time, and must not run half of a file.
    const unfinished = path.join(folder, randomUUID());
    await fs.mkdir(folder, { recursive: true });
    try {
      await fs.copyFile(original, unfinished);
      await fs.chmod(unfinished, 0o755);
      await fs.rename(unfinished, copy);
    } finally {
      await fs.rm(unfinished, { force: true });
    }
  }
  await fs.utimes(folder, new Date(), new Date());
}

async function removeUnusedCopies(copies: string): Promise<void> {
  for (const name of await fs.readdir(copies)) {
    const folder = path.join(copies, name);
    const { mtimeMs } = await fs.stat(folder);
    if (Date.now() - mtimeMs > copyLifetimeMs) {
      await fs.rm(folder, { recursive: true });
    }
  }
}
