// Asks the go command what can be run.

import * as path from "node:path";
import * as vscode from "vscode";
import { exec, isMissing, lines, Refusal } from "./exec";
import { Trouble } from "./trouble";

export interface Runnable {
  /** A package's folder, or a file that stands alone. */
  program: string;
  test: boolean;
}

interface Package {
  name: string;
  tests: boolean;
  folder: string;
}

async function list(pattern: string, cwd: string): Promise<Package[]> {
  const tags = vscode.workspace.getConfiguration("go", vscode.Uri.file(cwd)).get<string>("buildTags");
  const format = "{{.Name}}\t{{if or .TestGoFiles .XTestGoFiles}}tests{{end}}\t{{.Dir}}";
  try {
    const output = await exec(
      "go",
      ["list", "-e", "-find", ...(tags ? [`-tags=${tags}`] : []), "-f", format, pattern],
      cwd,
    );
    return lines(output).map((line) => {
      const [name = "", tests, folder = ""] = line.split("\t");
      return { name, tests: !!tests, folder };
    });
  } catch (error) {
    throw isMissing(error)
      ? new Trouble("The go command is not on the PATH. Install Go, and start VS Code again.")
      : error;
  }
}

/** Returns nothing where the go command refuses. */
function refused(error: unknown): Package[] {
  if (error instanceof Refusal) {
    return [];
  }
  throw error;
}

/** Returns the main package or the tests that a file belongs to. */
export async function runnableOf(file: string): Promise<Runnable | undefined> {
  const folder = path.dirname(file);
  if (file.endsWith("_test.go")) {
    return { program: folder, test: true };
  }
  const [whole] = await list(".", folder).catch(refused);
  if (whole?.name === "main") {
    return { program: folder, test: false };
  }
  // It may be outside any module, or kept out of its package by "//go:build ignore".
  const [alone] = await list(file, folder).catch(refused);
  return alone?.name === "main" ? { program: file, test: false } : undefined;
}

/** Returns the main packages, and then the tests, of all modules in the workspace. */
export async function allRunnable(): Promise<Runnable[]> {
  const modules = await vscode.workspace.findFiles("**/go.mod", "**/{node_modules,vendor,testdata,.*}/**");
  const roots = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath); // which may lie inside a module
  const moduleFolders = new Set(modules.map((uri) => path.dirname(uri.fsPath)));
  const packages = new Map<string, Package>();
  let refusal: unknown;
  for (const folder of new Set([...moduleFolders, ...roots])) {
    const listed = await list("./...", folder).catch((error: unknown) => {
      refusal ??= moduleFolders.has(folder) ? error : undefined;
      return refused(error);
    });
    for (const p of listed) {
      packages.set(p.folder, p);
    }
  }
  const sorted = [...packages.values()].sort((a, b) => a.folder.localeCompare(b.folder));
  const runnable = [
    ...sorted.filter((p) => p.name === "main").map((p) => ({ program: p.folder, test: false })),
    ...sorted.filter((p) => p.tests).map((p) => ({ program: p.folder, test: true })),
  ];
  const [lone] = runnable.length === 0 && modules.length === 0 ? await vscode.workspace.findFiles("main.go") : [];
  if (lone) {
    return [{ program: lone.fsPath, test: false }];
  } else if (runnable.length === 0 && refusal instanceof Refusal) {
    throw new Trouble(`The packages cannot be listed. Fix this, and search again: ${refusal.message}`);
  }
  return runnable;
}
