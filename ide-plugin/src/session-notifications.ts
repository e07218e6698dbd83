// Turns the events of sessions into notifications that say what happened, and what the user can do about it.

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Match } from "./api";
import { describeQuery, formatCount, toSentence } from "./format";
import { openLaunchJSONAction } from "./launch-json";
import { type Actions, commandAction, showNotification } from "./notifications";
import type { Session, SessionEvent } from "./session";
import type { StartFailure } from "./session-failure";
import type { SessionRegistry } from "./session-registry";
import { expressionRange, isDocumentOf, openLocation } from "./source-location";

export function registerSessionNotifications(sessions: SessionRegistry): vscode.Disposable {
  const output = vscode.window.createOutputChannel("rtsearch");
  // The id of the last process for which an edited file was reported. Each process gets one such warning.
  let warnedPid: number | undefined;
  const listener = sessions.onEvent(([session, event]) => {
    switch (event.kind) {
      case "failed":
        notifyFailure(session, event.failure, output);
        break;
      case "ended":
        notifyExit(session, event);
        break;
      case "match":
        if (isStale(event.match) && warnedPid !== session.state.program?.pid) {
          warnedPid = session.state.program?.pid;
          const message = `${path.basename(event.match.file)} has changed since the build, so its lines may be off. Restart to build again.`;
          showNotification("Warning", message, { Restart: commandAction("workbench.action.debug.restart") });
        }
        break;
      case "lost":
        showNotification(
          "Error",
          `The rtsearch daemon of ${session.title} has died. Its terminal may say why. Search again to start a new one.`,
          {
            "Search Again": commandAction("rtsearch.findNextInSession", session),
          },
        );
    }
  });
  return vscode.Disposable.from(output, listener);
}

/** Reports whether a match's position may be out of date. An open document is checked, since it may be unsaved. */
function isStale(match: Match): boolean {
  const document = vscode.workspace.textDocuments.find((document) => isDocumentOf(document, match.file));
  return document ? !expressionRange(match, document) : !!match.edited;
}

/** Reports a failed build or start. The notification has the first line; the output channel gets a longer message. */
function notifyFailure(session: Session, failure: StartFailure, output: vscode.OutputChannel): void {
  if (failure.kind === "cancelled") {
    return;
  }
  const folder = failure.folder ?? session.cwd;
  const [firstLine = "", ...otherLines] = failure.text.trim().split("\n");
  const actions: Actions = {};
  const [, reportedPath, line, column] = /^(.+?):(\d+)(?::(\d+))?: /.exec(firstLine) ?? [];
  const file =
    reportedPath && folder && existsSync(path.resolve(folder, reportedPath)) && path.resolve(folder, reportedPath);
  if (file) {
    actions["Go to the Error"] = () => openLocation({ file, line: Number(line), column: Number(column ?? 1) });
  }
  if (otherLines.length > 0) {
    output.replace(`${[firstLine, ...otherLines].join("\n")}\n`);
    actions["Show All"] = () => {
      output.show();
    };
  }
  if (failure.kind === "compile") {
    showNotification(
      "Error",
      `${session.title} does not compile. Fix this, and search again: ${file ? vscode.workspace.asRelativePath(file) + firstLine.slice(reportedPath.length) : firstLine}`,
      actions,
    );
  } else {
    const programActions = { "Choose Another Program": commandAction("rtsearch.findIn"), ...openLaunchJSONAction };
    showNotification(
      "Error",
      `${session.title} cannot be started. ${toSentence(firstLine)}`,
      file ? actions : { ...actions, ...programActions },
    );
  }
}

/** The exit code of a program that Ctrl-C has ended. */
const interruptedCode = 130;

/** Shows the terminal of a task, or else the terminal that was used last. */
function showTerminal(name: string): void {
  (vscode.window.terminals.find((terminal) => terminal.name === name) ?? vscode.window.activeTerminal)?.show();
}

/** Reports the failure of a program that has ended by itself, or else the outcome of its search. */
function notifyExit(session: Session, { exit, searching, failure }: Extract<SessionEvent, { kind: "ended" }>): void {
  const { state, matchCount, panicked, title: name } = session;
  const { query } = state;
  const searchAgain = { "Search Again": commandAction("rtsearch.findNextInSession", session) };
  if (exit.stopped || exit.detached) {
    return;
  } else if (exit.code > 0 && exit.code !== interruptedCode && matchCount === 0) {
    const how = panicked ? "crashed" : `failed with exit code ${exit.code}`;
    const outcome = query ? ` It had no match of ${describeQuery(query)}.` : "";
    showNotification(
      "Error",
      `${name} ${how}${failure ? `: ${failure.replace(/[^.?!…]$/, "$&.")}` : ". Its output may say why."}${outcome}`,
      { "Show Terminal": () => showTerminal(name), ...(query ? searchAgain : {}) },
    );
    return;
  } else if (!query) {
    return;
  }
  const ending = `${name} ended${exit.code === 0 ? "" : ` with exit code ${exit.code}`}`;
  if (matchCount > 0 && searching) {
    const repeats = exit.repeats ? ` It passed over ${formatCount(exit.repeats, "repeat")} after the last one.` : "";
    showNotification(
      "Information",
      `${ending}, after ${formatCount(matchCount, "match", "matches")} of ${describeQuery(query)}.${repeats}`,
      searchAgain,
    );
  } else if (matchCount === 0 && !searching) {
    showNotification(
      "Warning",
      `${ending} with the search off. Continue runs without searching; Find Next in Runtime runs and searches.`,
      searchAgain,
    );
  } else if (matchCount === 0 && query.at) {
    showNotification("Warning", `${ending} before it paused at ${describeQuery({ text: "", at: query.at })}.`);
  } else if (matchCount === 0) {
    const tips = [
      "Try a shorter piece of the text, and leave out what differs between runs.",
      ...(query.ignoreCase ? [] : ["Or turn off Match Case."]),
      ...(query.wholeWord ? ["Or turn off Match Whole Word."] : []),
      ...(state.muted?.length ? ["Muted lines were passed over."] : []),
      'To search dependencies too, give a "scope" in launch.json.',
    ];
    showNotification("Warning", `${ending}, and ${describeQuery(query)} was not found. ${tips.join(" ")}`, {
      "Change the Text": commandAction("rtsearch.find"),
    });
  }
}
