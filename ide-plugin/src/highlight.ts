import * as vscode from "vscode";
import type { Match } from "./api";
import { isFile, rangeOf } from "./place";
import type { Sessions } from "./sessions";
import { count, excerpt } from "./text";

/** How many characters of a value stand in the editor. The hover has the rest. */
const width = 48;

const color = (id: string): vscode.ThemeColor => new vscode.ThemeColor(id);

/** Marks the expression of a match, with its value beside it, and the lines that are muted. */
export function highlight(sessions: Sessions): vscode.Disposable {
  const expression = vscode.window.createTextEditorDecorationType({
    backgroundColor: color("rtsearch.matchBackground"),
    outline: "1px solid",
    outlineColor: color("rtsearch.matchBorder"),
    overviewRulerColor: color("editorOverviewRuler.findMatchForeground"),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  const value = vscode.window.createTextEditorDecorationType({
    after: {
      color: color("rtsearch.valueForeground"),
      backgroundColor: color("rtsearch.valueBackground"),
      margin: "0 0.5ch",
    },
  });
  const muted = vscode.window.createTextEditorDecorationType({
    after: {
      contentText: "muted",
      color: color("editorCodeLens.foreground"),
      fontStyle: "italic",
      margin: "0 0 0 2ch",
    },
  });

  const paint = (): void => {
    const match = sessions.current?.shown?.match;
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const range = match && rangeOf(match, document);
      editor.setDecorations(expression, range ? [{ range, hoverMessage: hover(match) }] : []);
      editor.setDecorations(value, range ? [beside(range.end, match)] : []);
      const lines =
        sessions.live?.state.muted?.filter(({ file, line }) => isFile(document, file) && line <= document.lineCount) ??
        [];
      editor.setDecorations(
        muted,
        lines.map(({ line }) => document.lineAt(line - 1).range),
      );
    }
  };
  return vscode.Disposable.from(
    expression,
    value,
    muted,
    sessions.onDidChange(paint),
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
      // With no program to move on, it is the user who leaves a match that was clicked.
      if (
        kind !== undefined &&
        kind !== vscode.TextEditorSelectionChangeKind.Command &&
        !sessions.live &&
        sessions.current?.shown
      ) {
        sessions.current.show(undefined);
      }
    }),
    vscode.window.onDidChangeVisibleTextEditors(paint),
  );
}

function beside(position: vscode.Position, match: Match): vscode.DecorationOptions {
  const contentText = ` ${excerpt(match, width)} `.replaceAll(" ", "\u00a0"); // plain spaces would collapse
  return { range: new vscode.Range(position, position), renderOptions: { after: { contentText } } };
}

function hover(match: Match): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString().appendCodeblock(excerpt(match), "go");
  return markdown.appendText(
    `${count(match.length, "byte")}${match.origin ? ". This is an origin: the value is made here, or comes in here." : ""}`,
  );
}
