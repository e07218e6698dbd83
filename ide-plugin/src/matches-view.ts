import * as path from "node:path";
import * as vscode from "vscode";
import type { Frame, Line } from "./api";
import { open } from "./place";
import type { Found } from "./session";
import type { Sessions } from "./sessions";
import { count, excerpt, quote } from "./text";

/** A match, or a frame of its stack. */
export type Row = Found | Frame;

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
  private listed: Found[] = [];
  private mutes = "";
  /** VS Code adds the view collapsed, so the first search opens it. After that it is the user's choice. */
  private introduced = false;

  constructor(private readonly sessions: Sessions) {
    this.view = vscode.window.createTreeView("rtsearch.matches", { treeDataProvider: this });
    this.listener = sessions.onDidChange(() => this.refresh());
  }

  private refresh(): void {
    const session = this.sessions.current;
    const { query, matches = [], matchCount = 0 } = session ?? {};
    this.view.description = query && quote(query.text);
    this.view.message =
      matchCount > matches.length
        ? `The last ${matches.length} of ${count(matchCount, "match", "matches")}`
        : undefined;
    if (session?.state.searching && !this.introduced) {
      this.introduced = true;
      void vscode.commands.executeCommand("rtsearch.matches.focus", { preserveFocus: true });
    }
    const mutes = JSON.stringify(session?.state.muted);
    const latest = matches.at(-1);
    const changed = latest !== this.listed.at(-1);
    if (changed || mutes !== this.mutes) {
      [this.listed, this.mutes] = [matches, mutes];
      this.changes.fire(undefined);
    }
    if (changed && latest && this.view.visible) {
      this.view.reveal(latest).then(undefined, () => undefined); // the list may have changed again
    }
  }

  getChildren(row?: Row): Row[] {
    return row ? ("match" in row ? (row.stack ?? []) : []) : this.listed;
  }

  /** Only matches are ever revealed. */
  getParent(): undefined {
    return undefined;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { file, line } = lineOf(row);
    const place = `${path.basename(file)}:${line}`;
    const command = path.isAbsolute(file)
      ? { title: "Go There", command: "rtsearch.reveal", arguments: [row] }
      : undefined;
    if (!("match" in row)) {
      const label = row.function.replace(/^[^[(]*\//, ""); // with no import path
      return { label, description: place, tooltip: `${row.function}\n${file}:${line}`, command };
    }
    const { match } = row;
    const muted = this.sessions.current?.isMuted(match);
    const marks = [...(match.origin ? ["origin"] : []), ...(muted ? ["muted"] : [])];
    const icon = match.origin
      ? new vscode.ThemeIcon("star-full", new vscode.ThemeColor("rtsearch.matchBorder"))
      : new vscode.ThemeIcon("circle-small-filled");
    return {
      id: `${String(this.sessions.current?.state.program?.pid)} ${row.number}`,
      label: place,
      description: [...marks, excerpt(match, 40)].join(" · "),
      tooltip: `${match.expr}${match.via ? `, within ${match.via}` : ""}\n= ${excerpt(match, 400)}\n\n${file}:${line}, goroutine ${row.goroutine}`,
      iconPath: muted ? new vscode.ThemeIcon("mute") : icon,
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
      contextValue: muted ? "muted" : "match",
      command,
    };
  }

  async reveal(row: Row): Promise<void> {
    if ("match" in row) {
      this.sessions.current?.show(row);
    }
    await open("match" in row ? row.match : row, true);
  }

  dispose(): void {
    vscode.Disposable.from(this.listener, this.view, this.changes).dispose();
  }
}
