// The entry point of the extension, which runs an rtsearch daemon for each debug session and shows its state. Queries
// are left to rtsearch, even the check of their syntax. The files divide the work like this:
//
// Taking input: commands, find-box, query-history, selection.
// Choosing a program: program-chooser, go-packages, go-tests, test-lens, launch-json.
// Starting it: debug-provider, command-line, go-config-syntax, daemon-task, rtsearch-cli, exec.
// Finding rtsearch: executable-choice, bundled-executable.
// Talking to its daemon: session, session-registry, debug-adapter, daemon-socket, api.
// Showing results: highlight, matches-view, status-bar, behind-status, session-notifications, notifications,
// source-location, same-file, format.
// Looking back from a text: where-commands, terminal-links, terminal-spans, programs, answer-view, answer-rows,
// shown-already.

import * as vscode from "vscode";
import type { AnswerRow } from "./answer-rows";
import { AnswerView } from "./answer-view";
import { registerBehindStatus } from "./behind-status";
import { installBundledExecutable } from "./bundled-executable";
import { Commands } from "./commands";
import { DebugProvider } from "./debug-provider";
import { registerHighlights } from "./highlight";
import { MatchesView, type Row } from "./matches-view";
import { reportError } from "./notifications";
import { type ProgramChoice, ProgramChooser } from "./program-chooser";
import { QueryHistory } from "./query-history";
import { Selections } from "./selection";
import type { Session } from "./session";
import { registerSessionNotifications } from "./session-notifications";
import { SessionRegistry } from "./session-registry";
import { showIfShownAlready } from "./shown-already";
import { registerStatusBar } from "./status-bar";
import { TerminalLinks } from "./terminal-links";
import { registerTestLenses, testAtCursor } from "./test-lens";
import { WhereCommands } from "./where-commands";

export function activate(context: vscode.ExtensionContext): void {
  installBundledExecutable(context);
  const sessions = new SessionRegistry();
  const chooser = new ProgramChooser(context.workspaceState);
  const debugProvider = new DebugProvider(sessions, chooser);
  const history = new QueryHistory(context.workspaceState);
  const selections = new Selections();
  const answerView = new AnswerView();
  const commands = new Commands(sessions, history, chooser, debugProvider, selections, (session, query) => {
    showIfShownAlready(session, query, sessions, answerView).catch(reportError);
  });
  const whereCommands = new WhereCommands(sessions, debugProvider, selections, answerView);
  const view = new MatchesView(sessions);

  // The argument that VS Code passes depends on the menu that ran the command. So only the commands that are run from
  // a single place use their argument.
  const handlers: Record<string, (argument: never) => unknown> = {
    find: () => commands.find(),
    findFromTerminal: () => commands.find(undefined, true),
    findIn: () => commands.findInAnotherProgram(),
    findInTest: () => commands.findInTest(testAtCursor()),
    findInNamedTest: (test: ProgramChoice) => commands.findInTest(test),
    findNext: () => commands.next("distinct"),
    findNextEvaluation: () => commands.next("every"),
    back: () => commands.back(),
    findNextLine: () => commands.next("new"),
    findNextOrigin: () => commands.next("origin"),
    findInSession: (session: Session) => commands.find(session),
    findNextInSession: (session: Session) => commands.next("distinct", session),
    stop: () => commands.stopSearching(),
    mute: () => commands.mute(),
    unmute: () => commands.unmute(),
    reveal: (row: Row) => view.goToRow(row),
    muteRow: (row: Row) => commands.mute(row),
    unmuteRow: (row: Row) => commands.unmute(row),
    where: () => whereCommands.whereTyped(),
    whereClipboard: () => whereCommands.whereClipboard(),
    whereSelection: () => whereCommands.whereSelection(),
    pauseAtAnswer: () => whereCommands.pause(),
    pauseAtAnswerRow: (row: AnswerRow) => whereCommands.pause(row.pauseAt),
    openAnswerRow: ({ place }: AnswerRow) => place && answerView.open(place, true),
    "box.matchCase": () => commands.toggleOption("matchCase"),
    "box.wholeWord": () => commands.toggleOption("wholeWord"),
    "box.regexp": () => commands.toggleOption("regexp"),
    "box.fixed": () => commands.toggleOption("fixed"),
    "box.older": () => commands.browseHistory(1),
    "box.newer": () => commands.browseHistory(-1),
  };

  context.subscriptions.push(
    ...Object.entries(handlers).map(([name, handle]) =>
      vscode.commands.registerCommand(`rtsearch.${name}`, (argument: unknown) =>
        Promise.resolve(argument as never)
          .then(handle)
          .then(undefined, reportError),
      ),
    ),
    debugProvider.register(),
    view,
    answerView,
    selections,
    vscode.window.registerTerminalLinkProvider(
      new TerminalLinks(sessions, (line, terminal) => whereCommands.where(line, terminal).catch(reportError)),
    ),
    registerTestLenses(),
    registerHighlights(sessions),
    registerStatusBar(sessions),
    registerBehindStatus(sessions),
    registerSessionNotifications(sessions),
    trackContextKeys(sessions),
    sessions,
  );
}

/** Maintains the context keys that the "when" clauses in package.json read. */
function trackContextKeys(sessions: SessionRegistry): vscode.Disposable {
  const published = new Map<string, boolean>();
  const update = (): void => {
    const { current, live } = sessions;
    const keys = {
      active: true,
      used: !!current,
      live: !!live,
      searching: !!live?.query && (live.state.searching || !live.state.program),
      hasMuted: !!live?.state.muted?.length,
    };
    for (const [key, value] of Object.entries(keys)) {
      if (published.get(key) !== value) {
        published.set(key, value);
        void vscode.commands.executeCommand("setContext", `rtsearch.${key}`, value);
      }
    }
  };
  update();
  return sessions.onDidChange(update);
}
