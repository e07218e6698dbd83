// Decorates source files with the current match and the muted lines.

import * as vscode from "vscode";
import type { Match } from "./api";
import { excerpt, formatCount } from "./format";
import type { SessionRegistry } from "./session-registry";
import { expressionRange, isDocumentOf } from "./source-location";

/** How many characters of a value are shown beside its expression. The hover shows more. */
const inlineValueLength = 48;

const color = (id: string): vscode.ThemeColor => new vscode.ThemeColor(id);

/** Outlines the expression of the highlighted match, shows its value beside it, and labels the muted lines. */
export function registerHighlights(sessions: SessionRegistry): vscode.Disposable {
  const expressionStyle = vscode.window.createTextEditorDecorationType({
    backgroundColor: color("rtsearch.matchBackground"),
    outline: "1px solid",
    outlineColor: color("rtsearch.matchBorder"),
    overviewRulerColor: color("editorOverviewRuler.findMatchForeground"),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  const valueStyle = vscode.window.createTextEditorDecorationType({
    after: {
      color: color("rtsearch.valueForeground"),
      backgroundColor: color("rtsearch.valueBackground"),
      margin: "0 0.5ch",
    },
  });
  const mutedStyle = vscode.window.createTextEditorDecorationType({
    after: {
      contentText: "muted",
      color: color("editorCodeLens.foreground"),
      fontStyle: "italic",
      margin: "0 0 0 2ch",
    },
  });

  const decorate = (): void => {
    const match = sessions.current?.highlighted?.match;
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const range = match && expressionRange(match, document);
      editor.setDecorations(expressionStyle, range ? [{ range, hoverMessage: hoverMessage(match) }] : []);
      editor.setDecorations(valueStyle, range ? [inlineValue(range.end, match)] : []);
      const mutedLines =
        sessions.live?.state.muted?.filter(
          ({ file, line }) => isDocumentOf(document, file) && line <= document.lineCount,
        ) ?? [];
      editor.setDecorations(
        mutedStyle,
        mutedLines.map(({ line }) => document.lineAt(line - 1).range),
      );
    }
  };
  return vscode.Disposable.from(
    expressionStyle,
    valueStyle,
    mutedStyle,
    sessions.onDidChange(decorate),
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
      // After the session has ended, no further stop will clear the highlight of a match that was clicked in the
      // Matches view. So moving the cursor with the keyboard or the mouse clears it.
      if (
        kind !== undefined &&
        kind !== vscode.TextEditorSelectionChangeKind.Command &&
        !sessions.live &&
        sessions.current?.highlighted
      ) {
        sessions.current.highlight(undefined);
      }
    }),
    vscode.window.onDidChangeVisibleTextEditors(decorate),
  );
}

function inlineValue(position: vscode.Position, match: Match): vscode.DecorationOptions {
  // Ordinary spaces would collapse, so no-break spaces replace them.
  const contentText = ` ${excerpt(match, inlineValueLength)} `.replaceAll(" ", "\u00a0");
  return { range: new vscode.Range(position, position), renderOptions: { after: { contentText } } };
}

function hoverMessage(match: Match): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString().appendCodeblock(excerpt(match), "go");
  return markdown.appendText(
    `${formatCount(match.length, "byte")}${match.origin ? ". This is an origin: the value is made here, or comes in here." : ""}`,
  );
}
