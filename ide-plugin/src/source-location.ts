// Maps the source positions that the daemon reports to positions in the editor.

import * as vscode from "vscode";
import type { Line, Match } from "./api";
import { sameFile } from "./same-file";

/** Returns the range of a match's expression, or undefined if the document does not have the expression there. */
export function expressionRange(match: Match, document: vscode.TextDocument): vscode.Range | undefined {
  if (!isDocumentOf(document, match.file) || match.endLine > document.lineCount) {
    return undefined;
  }
  // Go counts bytes, and VS Code counts UTF-16 code units.
  const position = (line: number, column: number): vscode.Position =>
    new vscode.Position(line - 1, Buffer.from(document.lineAt(line - 1).text).toString("utf8", 0, column - 1).length);
  const range = new vscode.Range(position(match.line, match.column), position(match.endLine, match.endColumn));
  // The daemon cuts a long expression short, so only its start can be compared.
  const expected = match.expr.replace(/…$/, "").replaceAll("\r", "");
  return document.getText(range).replaceAll("\r", "").startsWith(expected) ? range : undefined;
}

export function isDocumentOf(document: vscode.TextDocument, file: string): boolean {
  return document.uri.scheme === "file" && sameFile(document.fileName, file);
}

/** Opens a file, and puts the cursor at a match or at a line and column. */
export async function openLocation(
  location: (Line & { column?: number }) | Match,
  preserveFocus = false,
): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.file(location.file));
  const start =
    ("expr" in location ? expressionRange(location, document)?.start : undefined) ??
    new vscode.Position(Math.max(location.line - 1, 0), Math.max((location.column ?? 1) - 1, 0));
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(start, start), preserveFocus });
}
