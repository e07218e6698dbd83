// Asks the go command which main packages and tests there are.

import * as path from "node:path";
import * as vscode from "vscode";
import { exec, ExitError, isCommandNotFound, nonEmptyLines } from "./exec";
import { UserError } from "./notifications";

/** A main package, or the tests of a package. */
export interface Runnable {
  /** The package's folder, or a Go file that is built by itself. */
  program: string;
  test: boolean;
}

interface Package {
  name: string;
  hasTests: boolean;
  folder: string;
}

/** Runs "go list" with the build tags from the Go extension's settings. */
async function listPackages(pattern: string, cwd: string): Promise<Package[]> {
  const tags = vscode.workspace.getConfiguration("go", vscode.Uri.file(cwd)).get<string>("buildTags");
  const format = "{{.Name}}\t{{if or .TestGoFiles .XTestGoFiles}}tests{{end}}\t{{.Dir}}";
  try {
    const output = await exec(
      "go",
      ["list", "-e", "-find", ...(tags ? [`-tags=${tags}`] : []), "-f", format, pattern],
      cwd,
    );
    return nonEmptyLines(output).map((line) => {
      const [name = "", tests, folder = ""] = line.split("\t");
      return { name, hasTests: !!tests, folder };
    });
  } catch (error) {
    throw isCommandNotFound(error)
      ? new UserError("The go command is not on the PATH. Install Go, and start VS Code again.")
      : error;
  }
}

/** Treats a failure of "go list" as an empty list. Other errors, such as a missing go command, are thrown again. */
function ignoreExitError(error: unknown): Package[] {
  if (error instanceof ExitError) {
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
  const [folderPackage] = await listPackages(".", folder).catch(ignoreExitError);
  if (folderPackage?.name === "main") {
    return { program: folder, test: false };
  }
  // The file may be outside any module, or excluded from its package by "//go:build ignore".
  const [filePackage] = await listPackages(file, folder).catch(ignoreExitError);
  return filePackage?.name === "main" ? { program: file, test: false } : undefined;
}

/** Returns the main packages, and then the tests, of all modules in the workspace. */
export async function allRunnable(): Promise<Runnable[]> {
  const modules = await vscode.workspace.findFiles("**/go.mod", "**/{node_modules,vendor,testdata,.*}/**");
  // A workspace folder may lie inside a module, and then has packages but no go.mod.
  const roots = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const moduleFolders = new Set(modules.map((uri) => path.dirname(uri.fsPath)));
  const packages = new Map<string, Package>();
  let firstError: unknown;
  for (const folder of new Set([...moduleFolders, ...roots])) {
    const listed = await listPackages("./...", folder).catch((error: unknown) => {
      // A failure is expected in a folder without a go.mod, so only a failure in a module is kept for the user.
      firstError ??= moduleFolders.has(folder) ? error : undefined;
      return ignoreExitError(error);
    });
    for (const pkg of listed) {
      packages.set(pkg.folder, pkg);
    }
  }
  const sorted = [...packages.values()].sort((a, b) => a.folder.localeCompare(b.folder));
  const runnable = [
    ...sorted.filter((pkg) => pkg.name === "main").map((pkg) => ({ program: pkg.folder, test: false })),
    ...sorted.filter((pkg) => pkg.hasTests).map((pkg) => ({ program: pkg.folder, test: true })),
  ];
  const [mainFile] = runnable.length === 0 && modules.length === 0 ? await vscode.workspace.findFiles("main.go") : [];
  if (mainFile) {
    return [{ program: mainFile.fsPath, test: false }];
  } else if (runnable.length === 0 && firstError instanceof ExitError) {
    throw new UserError(`The packages cannot be listed. Fix this, and search again: ${firstError.message}`);
  }
  return runnable;
}
