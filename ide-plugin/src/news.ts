// Says what has become of a search, and what to do about it.

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { buildCancelled, type Match } from "./api";
import { openLaunchJSON } from "./launch-json";
import { isFile, open, rangeOf } from "./place";
import type { News, Session } from "./session";
import type { Sessions } from "./sessions";
import { count, quote, sentence } from "./text";
import { type Actions, running, tell } from "./trouble";

export function announce(sessions: Sessions): vscode.Disposable {
  const output = vscode.window.createOutputChannel("rtsearch");
  let warned: number | undefined; // of an edit, for this process
  const listener = sessions.onNews(([session, news]) => {
    switch (news.kind) {
      case "failed":
        failed(session, news.message, output);
        break;
      case "ended":
        ended(session, news);
        break;
      case "match":
        if (isStale(news.match) && warned !== session.state.program?.pid) {
          warned = session.state.program?.pid;
          const message = `${path.basename(news.match.file)} has changed since the build, so its lines may be off. Restart to build again.`;
          tell("Warning", message, { Restart: running("workbench.action.debug.restart") });
        }
        break;
      case "lost":
        tell(
          "Error",
          `The rtsearch daemon of ${session.state.name} has died. Its terminal may say why. Search again to start a new one.`,
          {
            "Search Again": running("rtsearch.findNextInSession", session),
          },
        );
    }
  });
  return vscode.Disposable.from(output, listener);
}

function isStale(match: Match): boolean {
  const document = vscode.workspace.textDocuments.find((document) => isFile(document, match.file));
  return document ? !rangeOf(match, document) : !!match.edited;
}

function failed(session: Session, message: string, output: vscode.OutputChannel): void {
  // The paths in a compiler's errors start at the folder that the message names, or else at the daemon's.
  const [heading = "", folder = session.cwd] = /^cannot build(?: in (.+?))?: /.exec(message) ?? [];
  const [first = "", ...rest] = message.slice(heading.length).trim().split("\n");
  const actions: Actions = {};
  const [, written, line, column] = /^(.+?):(\d+)(?::(\d+))?: /.exec(first) ?? [];
  const file = written && folder && existsSync(path.resolve(folder, written)) && path.resolve(folder, written);
  if (file) {
    actions["Go to the Error"] = () => open({ file, line: Number(line), column: Number(column ?? 1) });
  }
  if (rest.length > 0) {
    output.replace(`${[first, ...rest].join("\n")}\n`);
    actions["Show All"] = () => {
      output.show();
    };
  }
  if (heading) {
    tell(
      "Error",
      `${session.state.name} does not compile. Fix this, and search again: ${file ? vscode.workspace.asRelativePath(file) + first.slice(written.length) : first}`,
      actions,
    );
  } else if (message !== buildCancelled) {
    const choice = { "Choose Another Program": running("rtsearch.findIn"), ...openLaunchJSON };
    const cause = first
      .replace("add --test", 'open a test file, or set "test" in launch.json')
      .replace(/^--scope/, "the scope");
    tell(
      "Error",
      `${session.state.name} cannot be started. ${sentence(cause)}`,
      file ? actions : { ...actions, ...choice },
    );
  }
}

function ended(session: Session, { exit, searching }: Extract<News, { kind: "ended" }>): void {
  const { state, matchCount, panicked } = session;
  const { query, name } = state;
  if (!query || exit.stopped || exit.detached) {
    return;
  }
  const how = `${name} ended${exit.code === 0 ? "" : ` with exit code ${exit.code}`}`;
  const again = { "Search Again": running("rtsearch.findNextInSession", session) };
  if (matchCount > 0 && searching) {
    tell("Information", `${how}, after ${count(matchCount, "match", "matches")} of ${quote(query.text)}.`, again);
  } else if (matchCount === 0 && panicked) {
    tell("Warning", `${name} crashed before ${quote(query.text)} was found. Its terminal has the traceback.`, again);
  } else if (matchCount === 0 && !searching) {
    tell(
      "Warning",
      `${how} with the search off. Continue runs without searching; Find Next in Runtime runs and searches.`,
      again,
    );
  } else if (matchCount === 0) {
    const tips = [
      ...(exit.code === 0 ? [] : ["See its terminal for why it failed."]),
      "Try a shorter piece of the text, since there may be markup or escapes in between.",
      ...(query.ignoreCase ? [] : ["Or turn off Match Case."]),
      ...(query.wholeWord ? ["Or turn off Match Whole Word."] : []),
      ...(state.muted?.length ? ["Muted lines were passed over."] : []),
      'To search dependencies too, give a "scope" in launch.json.',
    ];
    tell("Warning", `${how}, and ${quote(query.text)} was not found. ${tips.join(" ")}`, {
      "Change the Text": running("rtsearch.find"),
    });
  }
}
