// The Answer view, which shows the lines behind a text. It is in the secondary side bar, so that the terminal and the
// debugger's views stay in sight.

import * as vscode from "vscode";
import { type AnswerRow, followLine, rowsOf, summarize } from "./answer-rows";
import type { Place } from "./api";
import type { Finding } from "./programs";

const viewId = "rtsearch.answer";

export class AnswerView implements vscode.TreeDataProvider<AnswerRow>, vscode.Disposable {
  /** What the view shows. */
  finding?: Finding;

  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView(viewId, { treeDataProvider: this });
  private rows: AnswerRow[] = [];
  /** Rows get new ids with each finding. Otherwise VS Code would keep the old rows' selection and folding. */
  private nextRowId = 0;

  private readonly lineStyle = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    borderColor: new vscode.ThemeColor("rtsearch.matchBorder"),
    borderStyle: "solid",
    borderWidth: "1px 0",
    isWholeLine: true,
  });
  private readonly listeners = [
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
      if (
        kind === vscode.TextEditorSelectionChangeKind.Keyboard ||
        kind === vscode.TextEditorSelectionChangeKind.Mouse
      ) {
        this.clearLine();
      }
    }),
    // The debugger marks the line of a stop itself.
    vscode.debug.onDidChangeActiveStackItem((item) => item && "frameId" in item && this.clearLine()),
  ];

  /** Shows a finding, and leaves the focus where it is. */
  async show(finding: Finding): Promise<void> {
    this.finding = finding;
    this.rows = rowsOf(finding, (file) => !!vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file)));
    this.updateSummary();
    this.clearLine();
    this.changes.fire(undefined);
    await vscode.commands.executeCommand("setContext", "rtsearch.canPauseAtAnswer", !!finding.result.answers[0]?.pause);
    await vscode.commands.executeCommand("setContext", "rtsearch.answered", true);
    await vscode.commands.executeCommand(`${viewId}.focus`, { preserveFocus: true });
  }

  updateSummary(): void {
    this.view.message = this.finding && summarize(this.finding);
  }

  /** Opens a place, and marks its line until the user moves the cursor. */
  async open(place: Place, preserveFocus: boolean): Promise<void> {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.file(place.file));
    const line = document.lineAt(followLine(document.getText().split("\n"), place));
    const start = line.range.start.translate(0, line.firstNonWhitespaceCharacterIndex);
    const editor = await vscode.window.showTextDocument(document, {
      selection: new vscode.Range(start, start),
      preserveFocus,
    });
    this.clearLine();
    editor.setDecorations(this.lineStyle, [line.range]);
  }

  private clearLine(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(this.lineStyle, []);
    }
  }

  getChildren(row?: AnswerRow): AnswerRow[] {
    return row ? (row.children ?? []) : this.rows;
  }

  getTreeItem(row: AnswerRow): vscode.TreeItem {
    const { label, description, tooltip, icon, place, pauseAt, children, expanded } = row;
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const command = place ? "rtsearch.openAnswerRow" : pauseAt && "rtsearch.pauseAtAnswerRow";
    const color = icon === "debug-breakpoint" ? new vscode.ThemeColor("debugIcon.breakpointForeground") : undefined;
    return {
      id: String(this.nextRowId++),
      label,
      description,
      tooltip,
      iconPath: icon && new vscode.ThemeIcon(icon, color),
      collapsibleState: children?.length ? (expanded ? Expanded : Collapsed) : None,
      contextValue: place && pauseAt && "candidate",
      command: command ? { title: label, command, arguments: [row] } : undefined,
      accessibilityInformation: { label: [label, description].filter(Boolean).join(", ") },
    };
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.lineStyle, this.view, this.changes).dispose();
  }
}
