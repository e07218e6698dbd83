// Starts a daemon in an integrated terminal, which the daemon's program inherits.
//
// The daemon runs as a task of VS Code. A task needs no shell, so nothing has to be quoted or ends up in the shell's
// history. And unlike a plain terminal, it keeps showing the output after the process has ended.

import * as fs from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { Endpoint } from "./api";
import type { CommandLine } from "./command-line";
import { UserError } from "./notifications";
import type { RtsearchCli } from "./rtsearch-cli";

/** The names of the running tasks. A new task reuses the terminal of an ended task with the same name. */
const runningTaskNames = new Set<string>();
/** The process ids of the running daemons that this window started. */
const ownDaemonPids = new Set<number>();

/** Reports whether a search may join a daemon: this window did not start it, and it is not private. */
export function isJoinable(endpoint: Endpoint): boolean {
  return !ownDaemonPids.has(endpoint.daemon) && !endpoint.private;
}

/** A daemon that this window started. */
export interface DaemonTask {
  /** The name of the task, and of its terminal. */
  name: string;
  endpoint: Endpoint;
  /** Gives the daemon three seconds to end by itself, and then kills it. */
  killAfterGracePeriod(): Promise<void>;
}

/** Starts a daemon, and returns when it listens. */
export async function startDaemonTask(
  cli: RtsearchCli,
  commandLine: CommandLine,
  folder?: vscode.WorkspaceFolder,
): Promise<DaemonTask> {
  // Only the user can read this folder, which keeps the token and the environment private.
  const tempFolder = await fs.mkdtemp(path.join(tmpdir(), "rtsearch-"));
  const commandFile = path.join(tempFolder, "line.json");
  const eventsFile = path.join(tempFolder, "results.json");
  const removeTempFolder = (): Promise<void> =>
    fs.rm(tempFolder, { recursive: true, force: true }).catch(() => undefined);
  try {
    // The command line goes into a file, which "rtsearch @FILE" reads. If it were in the task's own arguments and
    // environment, VS Code would substitute ${...} a second time.
    const args = [commandLine.subcommand, "--json", "--output", eventsFile, ...commandLine.args];
    // The heading is needed because a terminal's tab has room for only a few letters.
    const { cwd, env, summary } = commandLine;
    const heading = `rtsearch runs ${commandLine.name}${["", "."].includes(summary) ? "" : `: ${summary}`}`;
    await fs.writeFile(commandFile, JSON.stringify({ args, cwd, env, heading }));
    const { name, started, ended } = runTask(
      commandLine.name,
      new vscode.ProcessExecution(cli.path, [`@${commandFile}`]),
      folder,
    );
    // Windows cannot remove a file that the daemon has open, so the removal is tried again when the task ends.
    ended.addEventListener("abort", () => void removeTempFolder());
    const execution = await started;
    const endpoint = await waitForEndpoint(eventsFile, ended);
    if (!endpoint) {
      execution.terminate();
      throw new UserError("rtsearch could not start. Its terminal says why: fix that, and search again.");
    }
    ownDaemonPids.add(endpoint.daemon);
    ended.addEventListener("abort", () => ownDaemonPids.delete(endpoint.daemon));
    return { name, endpoint, killAfterGracePeriod: () => killAfterGracePeriod(endpoint.daemon, ended) };
  } finally {
    await removeTempFolder();
  }
}

/**
 * Waits for the daemon's first event, which has its endpoint. Returns undefined if the task ends first, or after a
 * minute. It polls the file, because an editor often uses up all of the system's file watchers.
 */
async function waitForEndpoint(eventsFile: string, ended: AbortSignal): Promise<Endpoint | undefined> {
  for (const deadline = Date.now() + 60_000; !ended.aborted && Date.now() < deadline;) {
    await delay(20);
    const [first, ...rest] = (await fs.readFile(eventsFile, "utf8").catch(() => "")).split("\n");
    // The first line is complete once a newline follows it.
    if (first && rest.length > 0) {
      return JSON.parse(first) as Endpoint;
    }
  }
  return undefined;
}

/** Runs a process as a task that is named after the program. The signal `ended` is aborted when the task ends. */
function runTask(
  program: string,
  execution: vscode.ProcessExecution,
  folder?: vscode.WorkspaceFolder,
): { name: string; started: Promise<vscode.TaskExecution>; ended: AbortSignal } {
  let name = program;
  for (let n = 2; runningTaskNames.has(name); n++) {
    name = `${program}-${n}`;
  }
  runningTaskNames.add(name);
  const task = new vscode.Task(
    { type: "rtsearch", name },
    folder ?? vscode.TaskScope.Workspace,
    name,
    "rtsearch",
    execution,
    [],
  );
  task.presentationOptions = {
    panel: vscode.TaskPanelKind.Dedicated,
    clear: true,
    echo: false,
    focus: true,
    showReuseMessage: false,
  };

  const endController = new AbortController();
  const end = (): void => {
    listener.dispose();
    runningTaskNames.delete(name);
    endController.abort();
  };
  const listener = vscode.tasks.onDidEndTask(({ execution }) => {
    if (execution.task.definition.type === "rtsearch" && execution.task.name === name) {
      end();
    }
  });
  const started = Promise.resolve(vscode.tasks.executeTask(task));
  started.catch(end);
  return { name, started, ended: endController.signal };
}

async function killAfterGracePeriod(pid: number, ended: AbortSignal): Promise<void> {
  try {
    await delay(3000, undefined, { signal: ended });
    process.kill(pid, "SIGKILL"); // A program that the daemon launched dies with it.
  } catch {
    // The daemon has ended by itself.
  }
}
