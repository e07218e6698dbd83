// Starts a daemon in an integrated terminal, which its program inherits.
//
// It runs as a task: that needs no shell, so nothing is quoted or lands in a history,
// and unlike a plain terminal it keeps the output on show when the process has ended.

import * as fs from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { Endpoint } from "./api";
import type { CommandLine } from "./command-line";
import type { Tool } from "./tool";
import { Trouble } from "./trouble";

/** The names of the tasks that run. A task reuses the terminal of an ended one of its name. */
const taken = new Set<string>();
const daemons = new Set<number>();

/** Reports whether a daemon may be joined: it was started neither here, nor by a search for itself. */
export function isJoinable(endpoint: Endpoint): boolean {
  return !daemons.has(endpoint.daemon) && !endpoint.private;
}

export interface Hosted {
  endpoint: Endpoint;
  /** Kills the daemon, unless it ends by itself soon. */
  reap(): Promise<void>;
}

export async function host(tool: Tool, line: CommandLine, folder?: vscode.WorkspaceFolder): Promise<Hosted> {
  // Only the user can enter this folder, which keeps the token and the environment private.
  const scratch = await fs.mkdtemp(path.join(tmpdir(), "rtsearch-"));
  const [request, results] = [path.join(scratch, "line.json"), path.join(scratch, "results.json")];
  const remove = (): Promise<void> => fs.rm(scratch, { recursive: true, force: true }).catch(() => undefined);
  try {
    // In a task's own arguments and environment, VS Code would substitute ${...} a second time.
    const args = [line.subcommand, "--json", "--output", results, ...line.args];
    await fs.writeFile(request, JSON.stringify({ args, cwd: line.cwd, env: line.env }));
    const { started, ended } = execute(line.name, new vscode.ProcessExecution(tool.path, [`@${request}`]), folder);
    ended.addEventListener("abort", () => void remove()); // until then, Windows keeps the open file
    const execution = await started;
    const endpoint = await listening(results, ended);
    if (!endpoint) {
      execution.terminate();
      throw new Trouble("rtsearch could not start. Its terminal says why: fix that, and search again.");
    }
    daemons.add(endpoint.daemon);
    ended.addEventListener("abort", () => daemons.delete(endpoint.daemon));
    return { endpoint, reap: () => reap(endpoint.daemon, ended) };
  } finally {
    await remove();
  }
}

/** Waits for a daemon's first line. It polls, since an editor often uses up all file watchers. */
async function listening(results: string, ended: AbortSignal): Promise<Endpoint | undefined> {
  for (const deadline = Date.now() + 60_000; !ended.aborted && Date.now() < deadline;) {
    await delay(20);
    const [first, ...rest] = (await fs.readFile(results, "utf8").catch(() => "")).split("\n");
    if (first && rest.length > 0) {
      return JSON.parse(first) as Endpoint;
    }
  }
  return undefined;
}

function execute(
  program: string,
  process: vscode.ProcessExecution,
  folder?: vscode.WorkspaceFolder,
): { started: Promise<vscode.TaskExecution>; ended: AbortSignal } {
  let name = program;
  for (let n = 2; taken.has(name); n++) {
    name = `${program} ${n}`;
  }
  taken.add(name);
  const task = new vscode.Task(
    { type: "rtsearch", name },
    folder ?? vscode.TaskScope.Workspace,
    name,
    "rtsearch",
    process,
    [],
  );
  task.presentationOptions = {
    panel: vscode.TaskPanelKind.Dedicated,
    clear: true,
    echo: false,
    focus: true,
    showReuseMessage: false,
  };

  const ending = new AbortController();
  const end = (): void => {
    listener.dispose();
    taken.delete(name);
    ending.abort();
  };
  const listener = vscode.tasks.onDidEndTask(({ execution }) => {
    if (execution.task.definition.type === "rtsearch" && execution.task.name === name) {
      end();
    }
  });
  const started = Promise.resolve(vscode.tasks.executeTask(task));
  started.catch(end);
  return { started, ended: ending.signal };
}

async function reap(pid: number, ended: AbortSignal): Promise<void> {
  try {
    await delay(3000, undefined, { signal: ended });
    process.kill(pid, "SIGKILL"); // a daemon takes its program with it even so
  } catch {
    // It has ended.
  }
}
