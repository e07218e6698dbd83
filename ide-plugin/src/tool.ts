import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";
import { type Endpoint, type Query, revision } from "./api";
import { exec, lines, Refusal, requireTrust } from "./exec";
import { running, Trouble } from "./trouble";

const install = "go install github.com/rtsearch/rtsearch/cmd/rtsearch@latest";

function unusable(problem: string): Trouble {
  return new Trouble(`${problem} Run "${install}", or give the right place in the setting rtsearch.path.`, {
    "Copy the Command": () => vscode.env.clipboard.writeText(install),
    "Open the Setting": running("workbench.action.openSettings", "rtsearch.path"),
  });
}

/** The rtsearch command. */
export class Tool {
  private constructor(readonly path: string) {}

  /** Finds a command that fits this extension. Nothing is remembered, so a new one is seen at once. */
  static async find(): Promise<Tool> {
    requireTrust();
    const file = await locate();
    const actual = await readRevision(file);
    if (actual === undefined) {
      throw unusable(`${file} does not answer as rtsearch does.`);
    } else if (actual < revision) {
      throw unusable(`${file} is too old for this extension.`);
    }
    return new Tool(file);
  }

  /** Returns what is wrong with a query, if anything. */
  async check(query: Query): Promise<string | undefined> {
    const flags = [query.ignoreCase && "-i", query.wholeWord && "-w", query.regexp && "-E"];
    try {
      await exec(this.path, [
        "find",
        "--check",
        ...flags.filter((flag) => typeof flag === "string"),
        `--text=${query.text}`,
      ]);
      return undefined;
    } catch (error) {
      if (error instanceof Refusal) {
        return error.message;
      }
      throw error;
    }
  }

  /** Returns the daemons of a folder's module, and of the modules below it. */
  async endpoints(folder: string): Promise<Endpoint[]> {
    return lines(await exec(this.path, ["endpoints"], folder)).map((line) => JSON.parse(line) as Endpoint);
  }
}

/** Returns the API revision that an executable reports, or undefined if it does not answer as rtsearch does. */
async function readRevision(file: string): Promise<number | undefined> {
  try {
    const output = await exec(file, ["version", "--json"]);
    const version = JSON.parse(output) as { event?: string; revision?: number } | null;
    return version?.event === "version" ? version.revision : undefined;
  } catch {
    return undefined;
  }
}

async function locate(): Promise<string> {
  const setting = vscode.workspace.getConfiguration("rtsearch").get<string>("path")?.trim();
  if (setting) {
    const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
    const named = setting.replace(/^~(?=[/\\])/, homedir).replace("${workspaceFolder}", () => root);
    const file = await which(path.basename(named) === named ? named : path.resolve(root, named), { nothrow: true });
    if (!file) {
      throw unusable(`There is no program at ${named}.`);
    }
    return file;
  }
  const file = (await which("rtsearch", { nothrow: true })) ?? (await installedByGo());
  if (!file) {
    throw unusable("Find in Runtime needs the rtsearch command, which is not installed.");
  }
  return file;
}

/** Looks where "go install" puts commands, which many people do not have on the PATH. */
async function installedByGo(): Promise<string | null> {
  const [gobin = "", gopath = ""] = (await exec("go", ["env", "GOBIN", "GOPATH"]).catch(() => "")).split("\n");
  const folder = gobin || path.join(gopath.split(path.delimiter)[0] ?? "", "bin");
  return path.isAbsolute(folder) ? which("rtsearch", { path: folder, nothrow: true }) : null;
}
