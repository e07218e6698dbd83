// The status bar items, one for each program that is being debugged.

import * as vscode from "vscode";
import { describeQuery, escapeIcons, formatCount } from "./format";
import type { Session } from "./session";
import type { SessionRegistry } from "./session-registry";

interface Status {
  icon: string;
  text: string;
  /** What a click does. */
  action: keyof typeof clickActions;
}

const clickActions = {
  find: { command: "rtsearch.findInSession", hint: "Click to search for another text." },
  next: { command: "rtsearch.findNextInSession", hint: "Click to go to the next match." },
};

function statusOf({ state, query, compiledPackages: compiled, matchCount }: Session): Status {
  const text = query ? describeQuery(query, 30) : "";
  const repeats = state.stop?.repeats ?? state.repeats;
  const passedOver = repeats ? ` (passed over ${formatCount(repeats, "repeat")})` : "";
  const resumeAction = state.query ? "next" : "find";
  if (state.status === "idle" || state.status === "building" || state.stop?.reason === "entry") {
    const progress = compiled > 0 ? ` (${formatCount(compiled, "package")})` : "";
    return state.status === "paused"
      ? { icon: "debug-pause", text: "Paused at the start", action: resumeAction }
      : { icon: "loading~spin", text: `Building${progress}`, action: "find" };
  } else if (state.searching) {
    return { icon: "search", text: `Searching for ${text}${passedOver}`, action: "find" };
  } else if (state.stop?.match && state.query && matchCount > 0) {
    return { icon: "debug-pause", text: `Paused at match ${matchCount}: ${text}${passedOver}`, action: resumeAction };
  } else if (state.stop) {
    return { icon: "debug-pause", text: "Paused", action: resumeAction };
  }
  return { icon: "search-stop", text: "Running, not searching", action: resumeAction };
}

/** Keeps the status bar up to date with what each program is doing. */
export function registerStatusBar(sessions: SessionRegistry): vscode.Disposable {
  const items: vscode.StatusBarItem[] = [];
  const listener = sessions.onDidChange(() => {
    const shown = sessions.allLive.filter(({ state }) => state.status !== "ended");
    vscode.Disposable.from(...items.splice(shown.length)).dispose();
    shown.forEach((session, i) => {
      const item = (items[i] ??= vscode.window.createStatusBarItem(
        `status${i}`,
        vscode.StatusBarAlignment.Left,
        25 - i,
      ));
      const { icon, text, action } = statusOf(session);
      const { title, state } = session;
      const { program } = state;
      const sites = program ? `, with probes on ${formatCount(program.sites, "expression")}` : "";
      item.name = "Find in Runtime";
      item.text = `$(${icon}) ${escapeIcons(`${title}: ${text}`)}`;
      item.tooltip = escapeIcons(`${title}${sites}. ${clickActions[action].hint}`);
      item.command = { title: "", command: clickActions[action].command, arguments: [session] };
      item.show();
    });
  });
  return new vscode.Disposable(() => void vscode.Disposable.from(listener, ...items).dispose());
}
