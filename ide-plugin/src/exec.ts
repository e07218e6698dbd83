// Runs the short commands, of go and of rtsearch, whose output the extension reads.

import { execFile } from "node:child_process";
import * as vscode from "vscode";
import { commandAction, UserError } from "./notifications";

/** The error for a command that exited with a nonzero code. Its message is the command's standard error. */
export class ExitError extends Error {
  constructor(
    message: string,
    readonly stdout: string,
    readonly code: number,
  ) {
    super(message);
  }
}

/** Throws unless the user trusts the workspace. Nothing may be run in a workspace that is not trusted. */
export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new UserError(
      "Find in Runtime builds and runs the code in this folder. Trust the folder, and search again.",
      {
        "Manage Workspace Trust": commandAction("workbench.trust.manage"),
      },
    );
  }
}

/** Runs a command without a shell, and returns its standard output. `env` adds variables, and `signal` ends it early. */
export function exec(
  command: string,
  args: string[],
  cwd?: string,
  { input, signal, env: added }: { input?: string; signal?: AbortSignal; env?: Record<string, string> } = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    requireTrust();
    // Without PWD, the go command would name files by the targets of symbolic links.
    const env = { ...process.env, ...added, PWD: cwd ?? process.env.PWD };
    const options = { cwd, env, signal, maxBuffer: Infinity, timeout: 60_000, windowsHide: true };
    execFile(command, args, options, (error, stdout, stderr) => {
      if (!error) {
        resolve(stdout);
      } else if (typeof error.code === "number") {
        reject(new ExitError(stderr.trim().replace(/^rtsearch: /, ""), stdout, error.code));
      } else {
        reject(error.killed ? new Error(`${command} did not finish within a minute`) : (error as Error));
      }
    })
      .stdin?.on("error", () => undefined) // A command that refuses its input says why, and need not read all of it.
      .end(input);
  });
}

/** Reports whether an error from exec means that the command was not found. */
export function isCommandNotFound(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "ENOENT";
}

export function nonEmptyLines(output: string): string[] {
  return output.split("\n").filter((line) => line !== "");
}
