// Chooses the rtsearch executable: the one that the setting names, or else the extension's own, unless the project's Go
// needs a newer one that the user has installed.

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";
import { minRevision } from "./api";
import { bundledExecutable } from "./bundled-executable";
import { exec } from "./exec";
import type { Environment } from "./go-config-syntax";
import { commandAction, UserError } from "./notifications";

/** Where the go command runs. Both fields take part in its choice of a toolchain. */
export interface Project {
  cwd: string;
  env?: Environment;
}

interface Executable {
  file: string;
  /** The revision of its API. */
  revision: number;
  /** The newest release of Go that it knows, such as 27 for go1.27. */
  newestGo: number;
}

/** Returns the path of an executable that is new enough for this extension, and if possible for the projects. */
export async function chooseExecutable(projects: Project[]): Promise<string> {
  const setting = vscode.workspace.getConfiguration("rtsearch").get<string>("path")?.trim();
  if (setting) {
    return configuredExecutable(setting);
  }
  const candidates = [bundledExecutable(), findProgram("rtsearch"), findInGoBin()];
  const described = await Promise.all(candidates.map(async (file) => describe(await file)));
  const usable = described.flatMap((found) => (found && found.revision >= minRevision ? [found] : []));
  const [preferred] = usable;
  if (!preferred) {
    throw settingError(
      `The rtsearch in this extension does not run on this machine, which is ${process.platform}-${process.arch}. ` +
        "Install the extension for that platform, put rtsearch on the PATH, or name it in the setting rtsearch.path.",
    );
  }
  // The go command may download a toolchain to tell its version, so it is asked only if the answer matters.
  const newest = usable.reduce((a, b) => (b.newestGo > a.newestGo ? b : a));
  const needed = newest === preferred ? 0 : Math.max(...(await Promise.all(projects.map(goReleaseOf))));
  return needed > preferred.newestGo ? newest.file : preferred.file;
}

/** Returns the executable that the setting rtsearch.path names. No other takes its place. */
async function configuredExecutable(setting: string): Promise<string> {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const expanded = setting.replace(/^~(?=[/\\])/, homedir).replace("${workspaceFolder}", () => root);
  const file = await findProgram(path.basename(expanded) === expanded ? expanded : path.resolve(root, expanded));
  const advice = "Correct the setting rtsearch.path, or clear it to use the extension's own rtsearch.";
  if (!file) {
    throw settingError(`There is no program at ${expanded}. ${advice}`);
  }
  const executable = await describe(file);
  if (!executable) {
    throw settingError(`${file} does not answer as rtsearch does. ${advice}`);
  } else if (executable.revision < minRevision) {
    throw settingError(`${file} is too old for this extension. ${advice}`);
  }
  return file;
}

function settingError(message: string): UserError {
  return new UserError(message, {
    "Open the Setting": commandAction("workbench.action.openSettings", "rtsearch.path"),
  });
}

/** Looks for a program as a shell does. On Windows it passes over .cmd and .bat files, which only a shell can start. */
async function findProgram(name: string, folders?: string): Promise<string | undefined> {
  return (await which(name, { path: folders, pathExt: ".exe", nothrow: true })) ?? undefined;
}

/** Looks for rtsearch where "go install" puts commands. Many people do not have that folder on their PATH. */
async function findInGoBin(): Promise<string | undefined> {
  const [gobin = "", gopath = ""] = (await exec("go", ["env", "GOBIN", "GOPATH"]).catch(() => "")).split("\n");
  const folder = gobin || path.join(gopath.split(path.delimiter)[0] ?? "", "bin");
  return path.isAbsolute(folder) ? findProgram("rtsearch", folder) : undefined;
}

/** Asks an executable for its versions. Returns undefined if there is none, or it does not answer as rtsearch does. */
async function describe(file: string | undefined): Promise<Executable | undefined> {
  if (!file) {
    return undefined;
  }
  try {
    const output = await exec(file, ["version", "--json"]);
    const { event, revision, newestGo } = JSON.parse(output) as { event?: string; revision: number; newestGo?: string };
    return event === "version" ? { file, revision, newestGo: releaseNumber(newestGo) } : undefined;
  } catch {
    return undefined;
  }
}

/** Returns the release of Go that builds a project, or 0 if the go command fails. The build will then say why. */
async function goReleaseOf({ cwd, env }: Project): Promise<number> {
  return releaseNumber(await exec("go", ["env", "GOVERSION"], cwd, { env }).catch(() => ""));
}

/** Returns 27 for a version such as "go1.27.3" or "go1.27rc1", and 0 for any other text. */
function releaseNumber(version = ""): number {
  return Number(/go1\.(\d+)/.exec(version)?.[1] ?? 0);
}
