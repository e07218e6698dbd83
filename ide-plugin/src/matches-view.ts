// The Matches view in the Run and Debug side bar.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Frame, Line } from "./api";
import { describeQuery, excerpt, fitFunctionName, formatCount } from "./format";
import type { MatchStop } from "./session";
import type { SessionRegistry } from "./session-registry";
import { openLocation } from "./source-location";

/** A row of the view: a match, or a frame of a match's stack. */
export type Row = MatchStop | Frame;

export function lineOf(row: Row): Line {
  const { file, line } = "match" in row ? row.match : row;
  return { file, line };
}

/** Lists the matches of the current search, each with its stack. */
export class MatchesView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.TreeView<Row>;
  private readonly listener: vscode.Disposable;
  /** The matches that the view shows. */
  private listed: MatchStop[] = [];
  /** The muted lines at the last refresh, as JSON, to detect a change. */
  private mutedJSON = "";
  /** VS Code adds the view collapsed, so the first search expands it. After that, the user decides. */
  private expandedOnce = false;

  constructor(private readonly sessions: SessionRegistry) {
    this.view = vscode.window.createTreeView("rtsearch.matches", { treeDataProvider: this });
    this.listener = sessions.onDidChange(() => this.refresh());
  }

  private refresh(): void {
    const session = this.sessions.current;
    const { query, matches = [], matchCount = 0 } = session ?? {};
    this.view.description = query && describeQuery(query);
    this.view.message =
      matchCount > matches.length
        ? `The last ${matches.length} of ${formatCount(matchCount, "match", "matches")}`
        : undefined;
    if (session?.state.searching && !this.expandedOnce) {
      this.expandedOnce = true;
      void vscode.commands.executeCommand("rtsearch.matches.focus", { preserveFocus: true });
    }
    const mutedJSON = JSON.stringify(session?.state.muted);
    const latest = matches.at(-1);
    const changed = latest !== this.listed.at(-1);
    if (changed || mutedJSON !== this.mutedJSON) {
      this.listed = matches;
      this.mutedJSON = mutedJSON;
      this.changes.fire(undefined);
    }
    if (changed && latest && this.view.visible) {
      // Revealing fails if the list has changed again in the meantime, which does no harm.
      this.view.reveal(latest).then(undefined, () => undefined);
    }
  }

  getChildren(row?: Row): Row[] {
    return row ? ("match" in row ? (row.stack ?? []) : []) : this.listed;
  }

  /** TreeView.reveal needs this method. Only matches are revealed, and they have no parent. */
  getParent(): undefined {
    return undefined;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { file, line } = lineOf(row);
    const location = `${path.basename(file)}:${line}`;
    const command = path.isAbsolute(file)
      ? { title: "Go There", command: "rtsearch.reveal", arguments: [row] }
      : undefined;
    if (!("match" in row)) {
      const label = fitFunctionName(row.function, location);
      return { label, description: location, tooltip: `${row.function}\n${file}:${line}`, command };
    }
    const { match } = row;
    const muted = this.sessions.current?.isMuted(match);
    const tags = [...(match.origin ? ["origin"] : []), ...(muted ? ["muted"] : [])];
    const icon = match.origin
      ? new vscode.ThemeIcon("star-full", new vscode.ThemeColor("rtsearch.matchBorder"))
      : new vscode.ThemeIcon("circle-small-filled");
    return {
      id: `${String(this.sessions.current?.state.program?.pid)} ${row.number}`,
      label: location,
      description: [...tags, excerpt(match, 40)].join(" · "),
      tooltip: `${match.field ?? match.expr}${match.via ? `, within ${match.via}` : ""}\n= ${excerpt(match, 400)}\n\n${file}:${line}, goroutine ${row.goroutine}`,
      iconPath: muted ? new vscode.ThemeIcon("mute") : icon,
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
      contextValue: muted ? "muted" : "match",
      command,
    };
  }

  /** Opens the source line of a row, and highlights the row's match if it is one. */
  async goToRow(row: Row): Promise<void> {
    if ("match" in row) {
      this.sessions.current?.highlight(row);
    }
    await openLocation("match" in row ? row.match : row, true);
  }

  dispose(): void {
    vscode.Disposable.from(this.listener, this.view, this.changes).dispose();
  }
}
