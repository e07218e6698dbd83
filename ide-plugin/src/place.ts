import * as vscode from "vscode";
import type { Line, Match } from "./api";

/** Returns where a match's expression is in a document, unless that has been edited away from there. */
export function rangeOf(match: Match, document: vscode.TextDocument): vscode.Range | undefined {
  if (!isFile(document, match.file) || match.endLine > document.lineCount) {
    return undefined;
  }
  // Go counts bytes, and VS Code counts UTF-16 code units.
  const position = (line: number, column: number): vscode.Position =>
    new vscode.Position(line - 1, Buffer.from(document.lineAt(line - 1).text).toString("utf8", 0, column - 1).length);
  const range = new vscode.Range(position(match.line, match.column), position(match.endLine, match.endColumn));
  const known = match.expr.replace(/…$/, "").replaceAll("\r", ""); // a long one is cut short
  return document.getText(range).replaceAll("\r", "").startsWith(known) ? range : undefined;
}

export function isFile(document: vscode.TextDocument, file: string): boolean {
  return document.uri.toString() === vscode.Uri.file(file).toString();
}

/** Opens a file, with the cursor at a place. */
export async function open(place: (Line & { column?: number }) | Match, preserveFocus = false): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.file(place.file));
  const start =
    ("expr" in place ? rangeOf(place, document)?.start : undefined) ??
    new vscode.Position(Math.max(place.line - 1, 0), Math.max((place.column ?? 1) - 1, 0));
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(start, start), preserveFocus });
}
