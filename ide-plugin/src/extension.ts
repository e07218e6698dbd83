import * as vscode from "vscode";
import { Chooser } from "./choose";
import { Commands } from "./commands";
import { Debugger } from "./debugger";
import { History } from "./find-box";
import { highlight } from "./highlight";
import { MatchesView, type Row } from "./matches-view";
import { announce } from "./news";
import type { Session } from "./session";
import { Sessions } from "./sessions";
import { statusBar } from "./status-bar";
import { report } from "./trouble";

export function activate(context: vscode.ExtensionContext): void {
  const sessions = new Sessions();
  const chooser = new Chooser(context.workspaceState);
  const launcher = new Debugger(sessions, chooser);
  const commands = new Commands(sessions, new History(context.workspaceState), chooser, launcher);
  const view = new MatchesView(sessions);

  // Other menus pass other things, so only commands with one caller look at the argument.
  const handlers: Record<string, (argument: never) => unknown> = {
    find: () => commands.find(),
    findIn: () => commands.findIn(),
    findNext: () => commands.next("every"),
    findNextLine: () => commands.next("new"),
    findNextOrigin: () => commands.next("origin"),
    findInSession: (session: Session) => commands.find(session),
    findNextInSession: (session: Session) => commands.next("every", session),
    stop: () => commands.stop(),
    mute: () => commands.mute(),
    unmute: () => commands.unmute(),
    reveal: (row: Row) => view.reveal(row),
    muteRow: (row: Row) => commands.mute(row),
    unmuteRow: (row: Row) => commands.unmute(row),
    "box.matchCase": () => commands.flip("matchCase"),
    "box.wholeWord": () => commands.flip("wholeWord"),
    "box.regexp": () => commands.flip("regexp"),
    "box.older": () => commands.recall(1),
    "box.newer": () => commands.recall(-1),
  };

  context.subscriptions.push(
    ...Object.entries(handlers).map(([name, handle]) =>
      vscode.commands.registerCommand(`rtsearch.${name}`, (argument: unknown) =>
        Promise.resolve(argument as never)
          .then(handle)
          .then(undefined, report),
      ),
    ),
    launcher.register(),
    view,
    highlight(sessions),
    statusBar(sessions),
    announce(sessions),
    menuContext(sessions),
    sessions,
  );
}

/** Keeps the keys up to date that the "when" clauses of package.json read. */
function menuContext(sessions: Sessions): vscode.Disposable {
  const known = new Map<string, boolean>();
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
      if (known.get(key) !== value) {
        known.set(key, value);
        void vscode.commands.executeCommand("setContext", `rtsearch.${key}`, value);
      }
    }
  };
  update();
  return sessions.onDidChange(update);
}
