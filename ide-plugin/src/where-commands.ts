// The commands that go from a text that a program has shown to the code behind it, and that pause there.

import * as path from "node:path";
import * as vscode from "vscode";
import type { AnswerView } from "./answer-view";
import type { Answer, Pause, Query, Run, WhereResult } from "./api";
import { isJoinable } from "./daemon-task";
import { type DebugProvider, programOf } from "./debug-provider";
import { requireTrust } from "./exec";
import { debugType } from "./launch-json";
import { commandAction, showNotification, UserError } from "./notifications";
import type { ProgramChoice } from "./program-chooser";
import { askPrograms, isRunning, listPrograms, type Program } from "./programs";
import { RtsearchCli } from "./rtsearch-cli";
import { type Selections, terminalSelection } from "./selection";
import type { Session } from "./session";
import type { SessionRegistry } from "./session-registry";

/** What the user has to repeat so that a line runs again, by the trigger of its pause. */
const repeatables: Partial<Record<string, string>> = { request: "the request", keyboard: "what you typed" };

/** Each public method implements a command. */
export class WhereCommands {
  /** Counts the questions, so that a slow answer cannot replace the answer to a later question. */
  private questionCount = 0;
  /** True while a pause is being set, so that a double click does not start two programs. */
  private pausing = false;

  constructor(
    private readonly sessions: SessionRegistry,
    private readonly debugProvider: DebugProvider,
    private readonly selections: Selections,
    private readonly view: AnswerView,
  ) {}

  /** Asks for a text, and shows the code behind it. */
  async whereTyped(): Promise<void> {
    requireTrust();
    const text = await vscode.window.showInputBox({
      title: "Show the Code Behind a Text",
      placeHolder: "A text that a program has shown",
      prompt: "Paste it as you saw it, with its times and ids.",
      value: this.selections.take(),
      ignoreFocusOut: true,
    });
    if (text?.trim()) {
      await this.where(text);
    }
  }

  async whereClipboard(): Promise<void> {
    requireTrust();
    const text = await vscode.env.clipboard.readText();
    await (text.trim() ? this.where(text) : this.whereTyped());
  }

  async whereSelection(): Promise<void> {
    const text = terminalSelection();
    await (text ? this.where(text, vscode.window.activeTerminal) : this.whereTyped());
  }

  /** Shows the answer for a text, and opens its line. The programs of a terminal are asked before any others. */
  async where(text: string, terminal?: vscode.Terminal): Promise<void> {
    this.questionCount++;
    const questionNumber = this.questionCount;
    const progress = { location: vscode.ProgressLocation.Window, title: "Looking for the code behind the text" };
    const finding = await vscode.window.withProgress(progress, async () => {
      const cli = await RtsearchCli.find();
      const programs = await listPrograms(cli, this.sessions);
      if (programs.length === 0) {
        throw new UserError(
          'No program here has left a record of its texts. Start it with Find in Runtime, "rtsearch run" or "rtsearch exec", and have it show the text.',
          { "Find in Runtime": commandAction("rtsearch.find") },
        );
      }
      const pid = (await terminal?.processId) ?? -1;
      programs.sort((a, b) => +b.terminals.includes(pid) - +a.terminals.includes(pid));
      return askPrograms(cli, programs, text);
    });
    if (questionNumber === this.questionCount) {
      const [best] = finding.result.answers;
      await this.view.show(finding);
      if (best && path.isAbsolute(best.file)) {
        await this.view.open(best, false);
      }
    }
  }

  /** Searches for the pause of an answer in the view, by default the best. It joins or starts the program if need be. */
  async pause(answer = this.view.finding?.result.answers[0]): Promise<void> {
    const { finding } = this.view;
    const pause = answer?.pause;
    if (!finding || !pause) {
      throw new UserError("There is no answer to pause at. Show the code behind a text first.");
    } else if (this.pausing) {
      return;
    }
    this.pausing = true;
    try {
      const cli = await RtsearchCli.find();
      const program = await this.programNow(cli, pause, finding.program);
      if (program.run && !program.session && !isRunning(program)) {
        const search = { query: queryForNewBuild(pause, finding.result), filter: "every" } as const;
        await this.debugProvider.start(this.sameAgain(program.run), search);
      } else {
        const session = program.session ?? (await this.join(cli, program));
        await session.call("back", { pause });
        const toRepeat = repeatables[pause.trigger ?? ""];
        if (session.live && toRepeat) {
          showNotification(
            "Information",
            `Repeat ${toRepeat}, to pause at ${path.basename(pause.file)}:${pause.line}.`,
          );
        }
      }
    } finally {
      this.pausing = false;
    }
  }

  /** Returns the program of a pause as it is now. Since the answer, it may have ended or been started anew. */
  private async programNow(cli: RtsearchCli, { run }: Pause, asked: Program): Promise<Program> {
    const { name, record } = run ?? { name: asked.name, record: asked.run?.record };
    const folder = run?.dir ?? asked.folder;
    const programs = await listPrograms(cli, this.sessions, folder ? [folder] : []);
    const isSame = (program: Program): boolean =>
      program.name === name && (!!run || !asked.run || !program.run?.test === !asked.run.test);
    const program =
      programs.find((program) => !run && !!asked.session && program.session === asked.session) ??
      programs.find((program) => !!record && program.run?.record === record) ??
      programs.find(isSame);
    if (!program) {
      throw new UserError(`${name} has ended, and has left no record here. Start it, and ask for the text again.`);
    }
    return program;
  }

  /** Starts a debug session in a program that is running under a daemon of another terminal. */
  private async join(cli: RtsearchCli, { name, folder = "", via }: Program): Promise<Session> {
    const last = this.sessions.current?.debugSession;
    if (via && last) {
      return this.debugProvider.start(programOf(last));
    } else if (!(await cli.listEndpoints(folder)).some((endpoint) => endpoint.name === name && isJoinable(endpoint))) {
      throw new UserError(`${name} belongs to a command that cannot be joined. End that command, and try again.`);
    }
    const config = { type: debugType, request: "attach", name, daemon: name, cwd: folder };
    return this.debugProvider.start({ config, folder: workspaceFolderOf(folder) });
  }

  /** Returns the configuration of a run that has ended: its debug session's, or else one made of its command line. */
  private sameAgain(run: Run): ProgramChoice {
    const last = this.sessions.current;
    if (last?.debugSession?.configuration.request === "launch" && last.state.program?.record === run.record) {
      return programOf(last.debugSession);
    } else if (run.command) {
      throw new UserError(`${run.name} has ended. Start it again with "rtsearch exec", and then pause here.`);
    }
    const { name, givenName: daemon, dir: cwd, args, test, scope, tags, ldflags, race, exec } = run;
    const packages = run.packages?.map((given) => (/^\.|\.go$/.test(given) ? path.resolve(cwd, given) : given));
    const fields = { program: packages ?? run.packageDir, daemon, cwd, args, scope, tags, ldflags, race, exec };
    return {
      config: { type: debugType, request: "launch", name, test: !!test, ...fields },
      folder: workspaceFolderOf(cwd),
    };
  }
}

function workspaceFolderOf(folder: string): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder));
}

/** Returns the query of a pause. In a file that has been edited the line may have moved, so the words then do alone. */
function queryForNewBuild({ file, line, text, failing, template }: Pause, { answers }: WhereResult): Query {
  const places = answers.flatMap((answer: Answer) => [answer, ...answer.pieces]);
  if (!places.some((place) => place.edited && place.file === file)) {
    return { text, at: { file, line }, failing, template };
  } else if (text === "") {
    throw new UserError(
      `${path.basename(file)} has changed since the run. Run the program, and ask for the text again.`,
    );
  }
  return { text };
}
