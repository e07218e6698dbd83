// Reads the text that the user has selected, in an editor or in a terminal.

import * as vscode from "vscode";

/**
 * Returns the selection of the active terminal. The typings of VS Code lack this property, although each extension can
 * read it. The only other way is the command that copies the selection, which would destroy what the clipboard holds.
 */
export function terminalSelection(): string | undefined {
  const terminal: { name: string; selection?: string } | undefined = vscode.window.activeTerminal;
  return terminal?.selection?.trim() || undefined;
}

function editorSelection(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.selection.isSingleLine && !editor.selection.isEmpty
    ? editor.document.getText(editor.selection)
    : undefined;
}

/** Chooses between the two selections. A command from the palette cannot ask where the focus was, so the newer one wins. */
export class Selections implements vscode.Disposable {
  /** The terminal's selection when it was last used, or when the user last moved an editor's cursor. */
  private staleInTerminal?: string;
  private readonly listener = vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
    if (kind === vscode.TextEditorSelectionChangeKind.Keyboard || kind === vscode.TextEditorSelectionChangeKind.Mouse) {
      this.staleInTerminal = terminalSelection();
    }
  });

  /** Returns the selection, on one line. `inTerminal` says that the terminal is known to have the focus. */
  take(inTerminal = false): string | undefined {
    const selected = terminalSelection();
    const isNew = selected !== undefined && selected !== this.staleInTerminal;
    this.staleInTerminal = selected;
    return inTerminal || isNew ? selected?.replace(/\s*\n\s*/g, " ") : editorSelection();
  }

  dispose(): void {
    this.listener.dispose();
  }
}
