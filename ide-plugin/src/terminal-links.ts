// Makes the lines in a program's terminal links to the code behind them.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { isExact, type Run } from "./api";
import { askPrograms, isRunning, listRuns, type Program, programsOf } from "./programs";
import { RtsearchCli } from "./rtsearch-cli";
import type { SessionRegistry } from "./session-registry";
import { linkableSpans } from "./terminal-spans";

/** For how many milliseconds a list of the runs is used. */
const listLifetimeMs = 2000;
/** How many milliseconds to wait for a new list. VS Code shows none of its own links until it has ours. */
const listPatienceMs = 250;
/** For how many milliseconds the mouse has to rest on a line before a record is read for that line. */
const restMs = 100;

interface LineLink extends vscode.TerminalLink {
  line: string;
  terminal: vscode.Terminal;
}

/** VS Code asks this for links whenever the mouse reaches another line, in any terminal. */
export class TerminalLinks implements vscode.TerminalLinkProvider<LineLink> {
  private cli?: RtsearchCli;
  private runs: Run[] = [];
  private listing = Promise.resolve();
  private listExpiry = 0;

  constructor(
    private readonly sessions: SessionRegistry,
    private readonly onClick: (line: string, terminal: vscode.Terminal) => Promise<void>,
  ) {}

  /** `line` has no colours, and VS Code has joined its rows if it is wrapped. */
  async provideTerminalLinks(
    { line, terminal }: vscode.TerminalLinkContext,
    token: vscode.CancellationToken,
  ): Promise<LineLink[]> {
    const pid = await terminal.processId;
    await Promise.race([this.refreshRuns(), delay(listPatienceMs)]);
    const programs = programsOf(this.runs, this.sessions).filter(({ terminals }) => terminals.includes(pid ?? -1));
    if (programs.length === 0 || !(programs.some(isRunning) || (await this.wasShown(line, programs, token)))) {
      return [];
    }
    const folders = [terminal.shellIntegration?.cwd?.fsPath, ...programs.map(({ folder }) => folder)];
    const exists = (file: string): boolean =>
      folders.some((folder) => folder && existsSync(path.resolve(folder, file.replace(/^~/, homedir))));
    return linkableSpans(line, exists).map((span) => ({
      ...span,
      tooltip: "Show the code behind this line",
      line,
      terminal,
    }));
  }

  handleTerminalLink({ line, terminal }: LineLink): Promise<void> {
    return this.onClick(line, terminal);
  }

  /** Lists the runs again if the list is old. A hover is no occasion for an error message, so a failure lists none. */
  private refreshRuns(): Promise<void> {
    if (Date.now() >= this.listExpiry) {
      this.listExpiry = Infinity;
      this.listing = (async () => {
        try {
          this.cli ??= await RtsearchCli.find();
          this.runs = await listRuns(this.cli);
        } catch {
          this.cli = undefined;
          this.runs = [];
        }
        this.listExpiry = Date.now() + listLifetimeMs;
      })();
    }
    return this.listing;
  }

  /** Reports whether programs that have ended have shown a line. Their terminal may have gone on to other commands. */
  private async wasShown(line: string, programs: Program[], token: vscode.CancellationToken): Promise<boolean> {
    const cancellation = new AbortController();
    const listener = token.onCancellationRequested(() => cancellation.abort());
    try {
      await delay(restMs, undefined, { signal: cancellation.signal });
      return !!this.cli && isExact((await askPrograms(this.cli, programs, line, cancellation.signal)).result);
    } catch {
      return false;
    } finally {
      listener.dispose();
    }
  }
}
