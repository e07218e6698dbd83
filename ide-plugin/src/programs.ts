// Lists the programs whose records can answer a question, and asks them.

import * as vscode from "vscode";
import { isExact, type Run, type WhereResult } from "./api";
import { readVia } from "./command-line";
import { rootOf } from "./debug-provider";
import type { ProgramAddress, RtsearchCli } from "./rtsearch-cli";
import type { Session } from "./session";
import type { SessionRegistry } from "./session-registry";

/** A program that is running, or that has left a record. */
export interface Program extends ProgramAddress {
  /** The process ids of the terminals that may show the program's output. */
  terminals: (number | undefined)[];
  /** It is absent if the program keeps no record on this machine. */
  run?: Run;
  /** The debug session of this window, if the program had one when it was listed. */
  session?: Session;
}

/** What the record of a program says of a text. */
export interface Finding {
  text: string;
  program: Program;
  result: WhereResult;
  /** The names of the other programs that were asked, and have no better answer. */
  others: string[];
  /** Is set if the text is that of a search, which is still waiting for its next time or is over. */
  search?: "waiting" | "over";
}

export function isRunning({ run }: Program): boolean {
  return run?.running ?? true;
}

function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}

/** Returns the runs in some folders that have a record. The running ones come first, and then the latest. */
export async function listRuns(cli: RtsearchCli, folders = workspaceFolders()): Promise<Run[]> {
  const runs = (await Promise.all(folders.map((folder) => cli.listRuns(folder)))).flat();
  return [...new Map(runs.map((run) => [run.record, run])).values()].sort((a, b) => +b.running - +a.running);
}

export function programOfSession(session: Session, run?: Run): Program {
  const folder = run?.dir ?? session.cwd ?? workspaceFolders()[0];
  return { name: session.state.name, folder, terminals: [run?.session, session.endpoint?.daemon], run, session };
}

/** Returns the programs of the debug sessions, the focused one first, and then the programs of the other runs. */
export function programsOf(runs: Run[], sessions: SessionRegistry): Program[] {
  const debugged = [...new Set([sessions.live, ...sessions.allLive])].flatMap((session) => {
    const program = session?.state.program;
    const run = runs.find(({ record }) => record === program?.record);
    return program ? [programOfSession(session, run)] : [];
  });
  const others = runs.filter((run) => !debugged.some((program) => program.run === run));
  return [...debugged, ...others.map((run) => ({ name: run.name, folder: run.dir, terminals: [run.session], run }))];
}

/** Returns all programs of the workspace, or of some folders. That includes daemons with no record here, as in a container. */
export async function listPrograms(
  cli: RtsearchCli,
  sessions: SessionRegistry,
  folders = workspaceFolders(),
): Promise<Program[]> {
  const daemonsIn = async (folder: string): Promise<Program[]> =>
    (await cli.listEndpoints(folder)).map(({ name }) => ({ name, folder, terminals: [] }));
  const [runs, ...daemons] = await Promise.all([listRuns(cli, folders), ...folders.map(daemonsIn)]);
  const programs = programsOf(runs, sessions);
  const running = daemons.flat().filter((daemon) => !programs.some(({ name }) => name === daemon.name));
  return [...programs, ...running, ...lastRemoteProgram(sessions)];
}

/**
 * Returns the program of the last debug session, if that has ended and was on another machine. No other "via" of
 * launch.json is tried, since a click must not run a command that the user has not chosen.
 */
function lastRemoteProgram({ current: last }: SessionRegistry): Program[] {
  if (!last?.debugSession || !last.state.program || last.live) {
    return [];
  }
  const via = readVia(last.debugSession.configuration, rootOf(last.debugSession.workspaceFolder));
  return via ? [{ name: last.state.name, folder: last.cwd, terminals: [], via }] : [];
}

/** Grades a result as `rtsearch where` does when it chooses among the records of one module. Greater is better. */
function gradeOf(result: WhereResult): number {
  return [result.answers.length > 0, result.answers[0]?.time, isExact(result), isExact(result) && result.output].filter(
    Boolean,
  ).length;
}

/**
 * Asks programs in turn, until one has written the text out, and returns the first of the best findings. If no record
 * has the text and one could not be read, it throws that error, since the text may be that program's.
 */
export async function askPrograms(
  cli: RtsearchCli,
  programs: Program[],
  text: string,
  signal?: AbortSignal,
): Promise<Finding> {
  const findings: Omit<Finding, "others">[] = [];
  const errors: unknown[] = [];
  for (const program of programs) {
    try {
      const result = (await program.session?.askWhere({ text })) ?? (await cli.askWhere(program, text, signal));
      findings.push({ text, program, result });
      if (isExact(result) && result.output) {
        break;
      }
    } catch (error) {
      errors.push(error);
    }
  }
  const [best, ...rest] = findings.sort((a, b) => gradeOf(b.result) - gradeOf(a.result));
  if (!best || (best.result.answers.length === 0 && errors.length > 0)) {
    throw errors[0];
  }
  const others = new Set(rest.map(({ program }) => program.name).filter((name) => name !== best.program.name));
  return { ...best, others: [...others] };
}
