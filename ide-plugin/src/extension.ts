// The entry point of the extension, which runs an rtsearch daemon for each debug session and shows its state. Queries
// are left to rtsearch, even the check of their syntax. The files divide the work like this:
//
// Taking input: commands, find-box, query-history.
// Choosing a program: program-chooser, go-packages, launch-json.
// Starting it: debug-provider, command-line, go-config-syntax, daemon-task, rtsearch-cli, exec.
// Talking to its daemon: session, session-registry, debug-adapter, daemon-socket, api.
// Showing results: highlight, matches-view, status-bar, behind-status, session-notifications, notifications,
// source-location, format.

import * as vscode from "vscode";
import { registerBehindStatus } from "./behind-status";
import { Commands } from "./commands";
import { DebugProvider } from "./debug-provider";
import { registerHighlights } from "./highlight";
import { MatchesView, type Row } from "./matches-view";
import { reportError } from "./notifications";
import { ProgramChooser } from "./program-chooser";
import { QueryHistory } from "./query-history";
import type { Session } from "./session";
import { registerSessionNotifications } from "./session-notifications";
import { SessionRegistry } from "./session-registry";
import { registerStatusBar } from "./status-bar";

export function activate(context: vscode.ExtensionContext): void {
  const sessions = new SessionRegistry();
  const chooser = new ProgramChooser(context.workspaceState);
  const debugProvider = new DebugProvider(sessions, chooser);
  const commands = new Commands(sessions, new QueryHistory(context.workspaceState), chooser, debugProvider);
  const view = new MatchesView(sessions);

  // The argument that VS Code passes depends on the menu that ran the command. So only the commands that are run from
  // a single place use their argument.
  const handlers: Record<string, (argument: never) => unknown> = {
    find: () => commands.find(),
    findIn: () => commands.findInAnotherProgram(),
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
    "box.matchCase": () => commands.toggleOption("matchCase"),
    "box.wholeWord": () => commands.toggleOption("wholeWord"),
    "box.regexp": () => commands.toggleOption("regexp"),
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
