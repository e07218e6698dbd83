// Finds the rtsearch executable, and runs its short subcommands. daemon-task.ts starts daemons.

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";
import { type Answer, type Endpoint, minRevision, type Query, type Run, type WhereResult } from "./api";
import { type Via, viaFlags } from "./command-line";
import { exec, ExitError, nonEmptyLines, requireTrust } from "./exec";
import { commandAction, UserError } from "./notifications";

const installCommand = "go install github.com/rtsearch/rtsearch/cmd/rtsearch@latest";

/** Returns an error that states a problem with the executable, and says how to install rtsearch. */
function installationError(problem: string): UserError {
  return new UserError(`${problem} Run "${installCommand}", or give the right place in the setting rtsearch.path.`, {
    "Copy the Command": () => vscode.env.clipboard.writeText(installCommand),
    "Open the Setting": commandAction("workbench.action.openSettings", "rtsearch.path"),
  });
}

/** What is wrong with a query. The code is from rtsearch's "error" event, and is absent if there was no such event. */
export interface QueryProblem {
  code?: string;
  message: string;
}

/** How a command of rtsearch names a program. */
export interface ProgramAddress {
  name: string;
  /** A folder in which rtsearch knows the program by its name. */
  folder?: string;
  /** It is set if the program's record is on another machine, and no connection leads there. */
  via?: Via;
}

/** An rtsearch executable that is new enough for this extension. */
export class RtsearchCli {
  private constructor(readonly path: string) {}

  /** Finds the executable, and checks its revision. The result is not cached, so a new installation is seen at once. */
  static async find(): Promise<RtsearchCli> {
    requireTrust();
    const file = await locateExecutable();
    const revision = await readRevision(file);
    if (revision === undefined) {
      throw installationError(`${file} does not answer as rtsearch does.`);
    } else if (revision < minRevision) {
      throw installationError(`${file} is too old for this extension.`);
    }
    return new RtsearchCli(file);
  }

  /** Returns what rtsearch finds wrong with a query, or undefined if the query is valid. */
  async validateQuery(query: Query): Promise<QueryProblem | undefined> {
    const flags = [query.ignoreCase && "-i", query.wholeWord && "-w", query.regexp && "-E", query.fixed && "-F"];
    try {
      await exec(this.path, [
        "find",
        "--check",
        "--json",
        ...flags.filter((flag) => typeof flag === "string"),
        `--text=${query.text}`,
      ]);
      return undefined;
    } catch (error) {
      if (error instanceof ExitError) {
        const [event] = nonEmptyLines(error.stdout);
        return event ? (JSON.parse(event) as QueryProblem) : { message: error.message };
      }
      throw error;
    }
  }

  /** Returns the daemons of a folder's module, and of the modules below it. */
  async listEndpoints(folder: string): Promise<Endpoint[]> {
    return nonEmptyLines(await exec(this.path, ["endpoints"], folder)).map((line) => JSON.parse(line) as Endpoint);
  }

  /** Returns the runs that have a record, of a folder's module and of the modules below it. */
  async listRuns(folder: string): Promise<Run[]> {
    return nonEmptyLines(await exec(this.path, ["records"], folder)).map((line) => JSON.parse(line) as Run);
  }

  /** Asks the record of a program for a text. Given a name, `where` never runs a program. */
  async askWhere({ name, folder, via }: ProgramAddress, text: string, signal?: AbortSignal): Promise<WhereResult> {
    const args = ["where", "--json", `--name=${name}`, ...(via ? viaFlags(via) : []), "-"];
    const output = await exec(this.path, args, folder, { input: text, signal }).catch((error: unknown) => {
      if (error instanceof ExitError && error.code === 1) {
        return error.stdout; // The text was not found.
      }
      throw error;
    });
    return readWhereEvents(output);
  }
}

/** Puts the events of `rtsearch where --json` together, as the API's method "where" gives them. */
function readWhereEvents(output: string): WhereResult {
  const events = nonEmptyLines(output).map((line) => JSON.parse(line) as { event: string });
  const all = (name: string): unknown[] => events.filter(({ event }) => event === name);
  return {
    answers: all("answer") as Answer[],
    output: all("output")[0] as WhereResult["output"],
    difference: (all("difference") as { edits: WhereResult["difference"] }[])[0]?.edits,
    gaps: (all("gap") as { message: string }[]).map(({ message }) => message),
  };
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

/** Returns the executable that the setting rtsearch.path names, or else looks on the PATH and in Go's bin folder. */
async function locateExecutable(): Promise<string> {
  const setting = vscode.workspace.getConfiguration("rtsearch").get<string>("path")?.trim();
  if (setting) {
    const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
    const expanded = setting.replace(/^~(?=[/\\])/, homedir).replace("${workspaceFolder}", () => root);
    const file = await which(path.basename(expanded) === expanded ? expanded : path.resolve(root, expanded), {
      nothrow: true,
    });
    if (!file) {
      throw installationError(`There is no program at ${expanded}.`);
    }
    return file;
  }
  const file = (await which("rtsearch", { nothrow: true })) ?? (await findInGoBin());
  if (!file) {
    throw installationError("Find in Runtime needs the rtsearch command, which is not installed.");
  }
  return file;
}

/** Looks for rtsearch where "go install" puts commands. Many people do not have that folder on their PATH. */
async function findInGoBin(): Promise<string | null> {
  const [gobin = "", gopath = ""] = (await exec("go", ["env", "GOBIN", "GOPATH"]).catch(() => "")).split("\n");
  const folder = gobin || path.join(gopath.split(path.delimiter)[0] ?? "", "bin");
  return path.isAbsolute(folder) ? which("rtsearch", { path: folder, nothrow: true }) : null;
}
