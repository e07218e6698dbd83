import * as vscode from "vscode";
import { type Filter, type Line, type Methods, type Query, sameLine, type Search } from "./api";
import { type Choice, type Chooser, startsMain } from "./choose";
import { type Debugger, sameProgram } from "./debugger";
import { requireTrust } from "./exec";
import { FindBox, type History, type Option } from "./find-box";
import { basedOn, configurations, isGoLaunch } from "./launch-json";
import { lineOf, type Row } from "./matches-view";
import type { Session } from "./session";
import type { Sessions } from "./sessions";
import { withoutLinks } from "./text";
import { Tool } from "./tool";
import { Trouble } from "./trouble";

/** What the keys, menus and buttons do. */
export class Commands {
  private box?: FindBox;
  /** A program is being chosen. A key that is pressed twice must not start two. */
  private choosing = false;

  constructor(
    private readonly sessions: Sessions,
    private readonly history: History,
    private readonly chooser: Chooser,
    private readonly launcher: Debugger,
  ) {}

  async find(given?: Session): Promise<void> {
    const search = { query: await this.ask(), filter: "every" } as const;
    const session = given ?? this.sessions.current;
    await (session?.live ? session.find(search) : this.start(search, () => sameTests(session) ?? this.usualProgram()));
  }

  async findIn(): Promise<void> {
    const query = await this.ask();
    await this.start({ query, filter: "every" }, async () => this.chooser.program(await Tool.find(), true));
  }

  async next(filter: Filter, session = this.sessions.current): Promise<void> {
    requireTrust();
    const search = { query: session?.query ?? this.history.queries[0] ?? (await this.ask()), filter };
    const last = session?.debug;
    if (session?.live) {
      await session.next(search);
    } else {
      await this.start(search, () =>
        last?.configuration.request === "launch" ? sameProgram(last) : this.usualProgram(),
      );
    }
  }

  async stop(): Promise<void> {
    await this.running().stopSearching();
  }

  /** Mutes the line of a row in the Matches view, or else that of the cursor, which a match has put on itself. */
  async mute(row?: Row): Promise<void> {
    const session = this.running();
    const shown = session.shown && lineOf(session.shown);
    const line = row ? lineOf(row) : (cursorLine(shown) ?? shown);
    if (!line) {
      throw new Trouble("Put the cursor on the line to mute, in a Go file.");
    }
    await session.call("mute", line);
  }

  async unmute(row?: Row): Promise<void> {
    await this.running().call("unmute", row && lineOf(row));
  }

  flip(option: Option): void {
    this.box?.flip(option);
  }

  recall(step: 1 | -1): void {
    this.box?.recall(step);
  }

  private running(): Session {
    if (!this.sessions.live) {
      throw new Trouble("No program is being searched. Start with Find in Runtime.");
    }
    return this.sessions.live;
  }

  private async ask(): Promise<Query> {
    requireTrust();
    const box = (this.box = new FindBox(Tool.find(), this.history.queries, selectedText()));
    void vscode.commands.executeCommand("setContext", "rtsearch.asking", true);
    try {
      const query = await box.ask();
      this.history.add(query);
      return query;
    } finally {
      if (this.box === box) {
        this.box = undefined;
        await vscode.commands.executeCommand("setContext", "rtsearch.asking", false);
      }
    }
  }

  private async start(search: Search, choose: () => Choice | Promise<Choice>): Promise<void> {
    if (this.choosing) {
      return;
    }
    this.choosing = true;
    const choice = await Promise.resolve(choose()).finally(() => (this.choosing = false));
    await this.launcher.start(choice, search);
  }

  private async usualProgram(): Promise<Choice> {
    const tool = await Tool.find();
    const debug = vscode.debug.activeDebugSession;
    if (debug && isGoLaunch(debug.configuration)) {
      // A second copy would fight the first for its ports and files.
      const [restart, another] = ["Restart It", "Leave It Running"];
      const message = `${debug.name} is running under the Go debugger, which cannot search. Restart it under rtsearch?`;
      const answer = await vscode.window.showInformationMessage(
        withoutLinks(message),
        { modal: true },
        restart,
        another,
      );
      if (!answer) {
        throw new vscode.CancellationError();
      } else if (answer === restart) {
        await vscode.debug.stopDebugging(debug);
        const { name } = debug.configuration;
        if (configurations(debug.workspaceFolder).some((config) => isGoLaunch(config) && config.name === name)) {
          return { config: basedOn(name), folder: debug.workspaceFolder };
        }
      }
    }
    return this.chooser.program(tool);
  }
}

/** Returns the tests of a session that has ended, unless another file is open by now. A match has often opened one that is no test. */
function sameTests(ended?: Session): Choice | undefined {
  const last = ended?.debug;
  const wasTests = last?.configuration.request === "launch" && !startsMain(last.configuration);
  return wasTests && ended?.lastFile === vscode.window.activeTextEditor?.document.fileName
    ? sameProgram(last)
    : undefined;
}

function selectedText(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.selection.isSingleLine && !editor.selection.isEmpty
    ? editor.document.getText(editor.selection)
    : undefined;
}

/** The daemon's limit on a message is 1 MiB, and JSON can take several bytes for a character. */
const maxSource = 150_000;

/**
 * Returns the cursor's line with the text of its file, by which the daemon finds that line in
 * the build. A match puts the cursor on a line of the build, which needs no such help.
 */
function cursorLine(match?: Line): Methods["mute"] | undefined {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "go") {
    return undefined;
  }
  const line = { file: editor.document.fileName, line: editor.selection.start.line + 1 };
  const source = editor.document.getText();
  return (match && sameLine(match, line)) || source.length > maxSource ? line : { ...line, source };
}
