// The status bar item that names the line behind the text of the current match, such as the birth of an error.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Answer } from "./api";
import { escapeIcons } from "./format";
import type { Session } from "./session";
import type { SessionRegistry } from "./session-registry";

const placeOf = ({ file, line }: Answer): string => `${path.basename(file)}:${line}`;

/** Says where the text of a session's match comes from, and what going back would do. */
function describe({ state, behind }: Session): string[] {
  const birth = state.stop?.birth;
  const phrases: string[] = [];
  if (birth) {
    phrases.push(birth.kind === "sentinel" ? "Error declared here" : `Error born at ${placeOf(birth)}`);
  }
  if (behind && !(birth && placeOf(birth) === placeOf(behind))) {
    phrases.push(`Text ${behind.uncertain ? "perhaps " : ""}from ${placeOf(behind)}`);
  }
  if (behind?.pause) {
    phrases.push(behind.pause.trigger ? "Run on and pause there" : "Restart and pause there");
  }
  return phrases;
}

export function registerBehindStatus(sessions: SessionRegistry): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("behind", vscode.StatusBarAlignment.Left, 10);
  item.name = "Line Behind the Text";
  const listener = sessions.onDidChange(() => {
    const session = sessions.live;
    const phrases = session?.state.stop?.match ? describe(session) : [];
    const plan = session?.behind?.pause?.plan;
    item.text = `$(arrow-left) ${escapeIcons(phrases.join(" · "))}`;
    item.tooltip = plan && escapeIcons(`A click ${plan}.`);
    item.command = plan && "rtsearch.back";
    if (phrases.length > 0) {
      item.show();
    } else {
      item.hide();
    }
  });
  return vscode.Disposable.from(item, listener);
}
