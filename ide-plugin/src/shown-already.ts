// Tells the user that the text of a search was shown before the search began. A line from start-up does not come again,
// so the search would otherwise wait in silence for ever.

import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { AnswerView } from "./answer-view";
import { isExact, type Query, sameQuery } from "./api";
import { type Finding, programOfSession } from "./programs";
import type { Session } from "./session";
import type { SessionRegistry } from "./session-registry";

/** How many milliseconds to wait for a match first. A text that the program shows all the time needs no remark. */
const graceMs = 250;

/** Asks the record about a search that has just begun in a running program, and shows the answer if the search still waits. */
export async function showIfShownAlready(
  session: Session,
  query: Query,
  sessions: SessionRegistry,
  view: AnswerView,
): Promise<void> {
  const isWaiting = (): boolean =>
    session.live && session.state.searching && !!session.query && sameQuery(session.query, query);
  // A search works without a record too, so a failure is not reported.
  const result = await session.askWhere({ query }).catch(() => undefined);
  await delay(graceMs);
  if (!result || !isExact(result) || !isWaiting()) {
    return;
  }
  const finding: Finding = {
    text: query.text,
    program: programOfSession(session),
    result,
    others: [],
    search: "waiting",
  };
  void vscode.commands.executeCommand("setContext", "rtsearch.shownAlready", true);
  const listener = sessions.onDidChange(() => {
    if (!isWaiting()) {
      listener.dispose();
      void vscode.commands.executeCommand("setContext", "rtsearch.shownAlready", false);
      finding.search = "over";
      view.updateSummary();
    }
  });
  await view.show(finding);
}
