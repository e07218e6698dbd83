// Runs the short subcommands of rtsearch. daemon-task.ts starts daemons.

import * as vscode from "vscode";
import type { Answer, Endpoint, Query, Run, WhereResult } from "./api";
import { type Via, viaFlags } from "./command-line";
import { exec, ExitError, nonEmptyLines, requireTrust } from "./exec";
import { chooseExecutable, type Project } from "./executable-choice";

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
  /** The latest launch of this window. The executable that has written its record must also read it. */
  private static lastLaunch: Project[] = [];

  private constructor(readonly path: string) {}

  /**
   * Chooses the executable for the workspace's folders, and for a launch if one is given. The result is not cached, so
   * a new installation is seen at once.
   */
  static async find(launch?: Project): Promise<RtsearchCli> {
    requireTrust();
    if (launch) {
      RtsearchCli.lastLaunch = [launch];
    }
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => ({ cwd: uri.fsPath }));
    return new RtsearchCli(await chooseExecutable([...folders, ...RtsearchCli.lastLaunch]));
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
