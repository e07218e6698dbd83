// The commands behind the extension's keys, menus and buttons. extension.ts registers them under their ids.

import * as vscode from "vscode";
import { type Filter, type Line, type Methods, type Query, sameLine, type Search } from "./api";
import { type DebugProvider, programOf } from "./debug-provider";
import { requireTrust } from "./exec";
import { FindBox, type QueryOption } from "./find-box";
import { escapeLinks } from "./format";
import { configBasedOn, isGoLaunch, readConfigurations } from "./launch-json";
import { lineOf, type Row } from "./matches-view";
import { showNotification, UserError } from "./notifications";
import { type ProgramChoice, type ProgramChooser, startsMain } from "./program-chooser";
import type { QueryHistory } from "./query-history";
import { RtsearchCli } from "./rtsearch-cli";
import type { Selections } from "./selection";
import type { Session } from "./session";
import type { SessionRegistry } from "./session-registry";

/** Each public method implements a command. */
export class Commands {
  /** The find box, while it is open. */
  private findBox?: FindBox;
  /** True while a program is being chosen, so that a key that is pressed twice does not start two programs. */
  private choosing = false;

  constructor(
    private readonly sessions: SessionRegistry,
    private readonly history: QueryHistory,
    private readonly chooser: ProgramChooser,
    private readonly debugProvider: DebugProvider,
    private readonly selections: Selections,
    /** Is called when a new search has begun in a program that was running before. */
    private readonly onLateSearch: (session: Session, query: Query) => void,
  ) {}

  /**
   * Asks for a query, and searches the given or the current session. If that is not live, it starts a program.
   * `inTerminal` says that the terminal has the focus.
   */
  async find(given?: Session, inTerminal = false): Promise<void> {
    const search = { query: await this.askForQuery(inTerminal), filter: "every" } as const;
    const session = given ?? this.sessions.current;
    if (session?.live) {
      await session.find(search);
      this.onLateSearch(session, search.query);
    } else {
      await this.startSession(search, () => testsToRepeat(session) ?? this.defaultProgram());
    }
  }

  /** Asks for a query and for a program, and searches that program in a new session. */
  async findInAnotherProgram(): Promise<void> {
    const query = await this.askForQuery();
    await this.startSession({ query, filter: "every" }, async () =>
      this.chooser.chooseProgram(await RtsearchCli.find(), true),
    );
  }

  /**
   * Asks for a query, and searches one test from its start. This replaces any earlier search of one test, because
   * VS Code would keep its focus on the test that has paused first.
   */
  async findInTest(test: ProgramChoice): Promise<void> {
    const search = { query: await this.askForQuery(), filter: "every" } as const;
    const session = this.sessions.allLive.find(({ debugSession }) => debugSession?.configuration.__oneTest);
    const earlier = session?.debugSession;
    if (session && ["name", "program"].every((key) => earlier?.configuration[key] === test.config[key])) {
      await vscode.workspace.saveAll(); // VS Code does this itself when it starts a session.
      await session.find(search, true);
      return;
    } else if (earlier) {
      await vscode.debug.stopDebugging(earlier);
    }
    await this.startSession(search, () => test);
  }

  /** Goes to the next match. If the session has ended, it starts the program again with the last query. */
  async next(filter: Filter, session = this.sessions.current): Promise<void> {
    requireTrust();
    const search = { query: session?.query ?? this.history.queries[0] ?? (await this.askForQuery()), filter };
    const previous = session?.debugSession;
    if (session?.live) {
      await session.next(search);
    } else {
      // The first match is no repeat, and scripts that share the daemon inherit the filter of its search.
      await this.startSession({ ...search, filter: filter === "distinct" ? "every" : filter }, () =>
        previous?.configuration.request === "launch" ? programOf(previous) : this.defaultProgram(),
      );
    }
  }

  /** Pauses at the line behind the text of the latest match, and says if the user has to do something for that. */
  async back(): Promise<void> {
    const session = this.requireLiveSession();
    const pause = (await session.askBehind())?.pause;
    await session.call("back", undefined);
    if (pause?.trigger && pause.trigger !== "pending") {
      showNotification("Information", `This ${pause.plan}.`);
    }
  }

  /** Ends the search, and leaves the program running or paused as it is. */
  async stopSearching(): Promise<void> {
    await this.requireLiveSession().stopSearching();
  }

  /**
   * Mutes the line of a row in the Matches view. Without a row, it mutes the cursor's line, or the highlighted
   * match's line if no Go file is active.
   */
  async mute(row?: Row): Promise<void> {
    const session = this.requireLiveSession();
    const matchLine = session.highlighted && lineOf(session.highlighted);
    const line = row ? lineOf(row) : (cursorLine(matchLine) ?? matchLine);
    if (!line) {
      throw new UserError("Put the cursor on the line to mute, in a Go file.");
    }
    await session.call("mute", line);
  }

  /** Unmutes the line of a row, or all lines. */
  async unmute(row?: Row): Promise<void> {
    await this.requireLiveSession().call("unmute", row && lineOf(row));
  }

  toggleOption(option: QueryOption): void {
    this.findBox?.toggleOption(option);
  }

  browseHistory(step: 1 | -1): void {
    this.findBox?.browseHistory(step);
  }

  private requireLiveSession(): Session {
    if (!this.sessions.live) {
      throw new UserError("No program is being searched. Start with Find in Runtime.");
    }
    return this.sessions.live;
  }

  /** Opens the find box, and adds the query that the user enters to the history. */
  private async askForQuery(inTerminal = false): Promise<Query> {
    requireTrust();
    const findBox = new FindBox(RtsearchCli.find(), this.history.queries, this.selections.take(inTerminal));
    this.findBox = findBox;
    void vscode.commands.executeCommand("setContext", "rtsearch.asking", true);
    try {
      const query = await findBox.ask();
      this.history.add(query);
      return query;
    } finally {
      // A newer find box may have replaced this one.
      if (this.findBox === findBox) {
        this.findBox = undefined;
        await vscode.commands.executeCommand("setContext", "rtsearch.asking", false);
      }
    }
  }

  /** Starts a debug session that searches the program that `choose` returns. */
  private async startSession(search: Search, choose: () => ProgramChoice | Promise<ProgramChoice>): Promise<void> {
    if (this.choosing) {
      return;
    }
    this.choosing = true;
    const choice = await Promise.resolve(choose()).finally(() => (this.choosing = false));
    const session = await this.debugProvider.start(choice, search);
    if (choice.config.request === "attach") {
      this.onLateSearch(session, search.query);
    }
  }

  /**
   * Chooses the program when the command names none. If the Go debugger runs one, it offers to restart that program.
   */
  private async defaultProgram(): Promise<ProgramChoice> {
    const cli = await RtsearchCli.find();
    const debug = vscode.debug.activeDebugSession;
    if (debug && isGoLaunch(debug.configuration)) {
      // A second copy of the program would compete with the first for ports and files.
      const [restart, leaveRunning] = ["Restart It", "Leave It Running"];
      const message = `${debug.name} is running under the Go debugger, which cannot search. Restart it under rtsearch?`;
      const answer = await vscode.window.showInformationMessage(
        escapeLinks(message),
        { modal: true },
        restart,
        leaveRunning,
      );
      if (!answer) {
        throw new vscode.CancellationError();
      } else if (answer === restart) {
        await vscode.debug.stopDebugging(debug);
        const { name } = debug.configuration;
        if (readConfigurations(debug.workspaceFolder).some((config) => isGoLaunch(config) && config.name === name)) {
          return { config: configBasedOn(name), folder: debug.workspaceFolder };
        }
      }
    }
    return this.chooser.chooseProgram(cli);
  }
}

/**
 * Returns the tests that an ended session ran, unless the user has opened another file since. The open file alone
 * would mislead, because a match in a test run often opens a file that is not a test.
 */
function testsToRepeat(ended?: Session): ProgramChoice | undefined {
  const previous = ended?.debugSession;
  const wasTests = previous?.configuration.request === "launch" && !startsMain(previous.configuration);
  return wasTests && ended?.fileOpenAtEnd === vscode.window.activeTextEditor?.document.fileName
    ? programOf(previous)
    : undefined;
}

/** The longest source to send. The daemon limits a message to 1 MiB, and JSON can take several bytes per character. */
const maxSourceLength = 150_000;

/**
 * Returns the cursor's line. The file may have been edited, so its text is included, from which the daemon finds the
 * same line in the build. The text is left out if the cursor is on the match, whose line number is from the build.
 */
function cursorLine(match?: Line): Methods["mute"] | undefined {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "go") {
    return undefined;
  }
  const line = { file: editor.document.fileName, line: editor.selection.start.line + 1 };
  const source = editor.document.getText();
  return (match && sameLine(match, line)) || source.length > maxSourceLength ? line : { ...line, source };
}
