import * as vscode from "vscode";
import type { Session } from "./session";
import type { Sessions } from "./sessions";
import { count, quote, withoutIcons } from "./text";

interface Status {
  icon: string;
  text: string;
  /** What a click does. */
  action: keyof typeof actions;
}

const actions = {
  find: { command: "rtsearch.findInSession", hint: "Click to search for another text." },
  next: { command: "rtsearch.findNextInSession", hint: "Click to go to the next match." },
};

function describe({ state, query, compiled, matchCount }: Session): Status {
  const text = query ? quote(query.text, 30) : "";
  const resume = state.query ? "next" : "find";
  if (state.status === "idle" || state.status === "building" || state.stop?.reason === "entry") {
    const progress = compiled > 0 ? `: ${count(compiled, "package")}` : "";
    return state.status === "paused"
      ? { icon: "debug-pause", text: "Paused at the start", action: resume }
      : { icon: "loading~spin", text: `Building ${state.name}${progress}`, action: "find" };
  } else if (state.searching) {
    return { icon: "search", text: `Searching for ${text}`, action: "find" };
  } else if (state.stop?.match && state.query && matchCount > 0) {
    return { icon: "debug-pause", text: `Paused at match ${matchCount}: ${text}`, action: resume };
  } else if (state.stop) {
    return { icon: "debug-pause", text: "Paused", action: resume };
  }
  return { icon: "search-stop", text: "Running, not searching", action: resume };
}

/** Shows what each program is doing. */
export function statusBar(sessions: Sessions): vscode.Disposable {
  const items: vscode.StatusBarItem[] = [];
  const listener = sessions.onDidChange(() => {
    const shown = sessions.running.filter(({ state }) => state.status !== "ended");
    vscode.Disposable.from(...items.splice(shown.length)).dispose();
    shown.forEach((session, i) => {
      const item = (items[i] ??= vscode.window.createStatusBarItem(
        `status${i}`,
        vscode.StatusBarAlignment.Left,
        25 - i,
      ));
      const { icon, text, action } = describe(session);
      const { name, program } = session.state;
      const sites = program ? `, with probes on ${count(program.sites, "expression")}` : "";
      item.name = "Find in Runtime";
      item.text = `$(${icon}) ${withoutIcons(shown.length > 1 ? `${name}: ${text}` : text)}`;
      item.tooltip = withoutIcons(`${name}${sites}. ${actions[action].hint}`);
      item.command = { title: "", command: actions[action].command, arguments: [session] };
      item.show();
    });
  });
  return new vscode.Disposable(() => void vscode.Disposable.from(listener, ...items).dispose());
}
