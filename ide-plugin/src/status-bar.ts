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
  find: { command: "rtsearch.find", hint: "Click to search for another text." },
  next: { command: "rtsearch.findNext", hint: "Click to go to the next match." },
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
  } else if (state.stop?.match && matchCount > 0) {
    return { icon: "debug-pause", text: `Paused at match ${matchCount}: ${text}`, action: resume };
  } else if (state.stop) {
    return { icon: "debug-pause", text: "Paused", action: resume };
  }
  return { icon: "search-stop", text: "Running, not searching", action: resume };
}

/** Shows what the current session is doing. */
export function statusBar(sessions: Sessions): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left, 25);
  item.name = "Find in Runtime";
  const listener = sessions.onDidChange(() => {
    const session = sessions.live;
    if (!session || session.state.status === "ended") {
      item.hide();
      return;
    }
    const { icon, text, action } = describe(session);
    const sites = session.state.program ? `, with probes on ${count(session.state.program.sites, "expression")}` : "";
    item.text = `$(${icon}) ${withoutIcons(text)}`;
    item.tooltip = withoutIcons(`${session.state.name}${sites}. ${actions[action].hint}`);
    item.command = actions[action].command;
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}
