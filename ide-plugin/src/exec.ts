import { execFile } from "node:child_process";
import * as vscode from "vscode";
import { running, Trouble } from "./trouble";

/** A command ran, and failed. The message is what it said. */
export class Refusal extends Error {}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new Trouble("Find in Runtime builds and runs the code in this folder. Trust the folder, and search again.", {
      "Manage Workspace Trust": running("workbench.trust.manage"),
    });
  }
}

/** Runs a command with no shell, and returns its output. */
export function exec(command: string, args: string[], cwd?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    requireTrust();
    // Without PWD, the go command would name files by the targets of symbolic links.
    const env = { ...process.env, PWD: cwd ?? process.env.PWD };
    const options = { cwd, env, maxBuffer: Infinity, timeout: 60_000, windowsHide: true };
    execFile(command, args, options, (error, stdout, stderr) => {
      if (!error) {
        resolve(stdout);
      } else if (typeof error.code === "number") {
        reject(new Refusal(stderr.trim().replace(/^rtsearch: /, "")));
      } else {
        reject(error.killed ? new Error(`${command} did not finish within a minute`) : (error as Error));
      }
    }).stdin?.end();
  });
}

export function isMissing(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "ENOENT";
}

export function lines(output: string): string[] {
  return output.split("\n").filter((line) => line !== "");
}
