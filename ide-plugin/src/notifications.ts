// Shows notifications and errors to the user.

import * as vscode from "vscode";
import { escapeLinks, toSentence } from "./format";

/** The buttons of a notification: for each label, the function that a click calls. */
export type Actions = Record<string, () => unknown>;

/** An error that is written for the user. Its message says what to do, and its actions become buttons. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly actions: Actions = {},
  ) {
    super(message);
  }
}

/** Returns an action that runs a command of VS Code. */
export function commandAction(command: string, ...args: unknown[]): () => unknown {
  return () => vscode.commands.executeCommand(command, ...args);
}

/** Shows a notification, and returns without waiting for the user. */
export function showNotification(
  level: "Information" | "Warning" | "Error",
  message: string,
  actions: Actions = {},
): void {
  const shown = vscode.window[`show${level}Message`](escapeLinks(message), ...Object.keys(actions));
  Promise.resolve(shown)
    .then((label) => label && actions[label]?.())
    .catch(reportError);
}

/** Shows an error as a notification. A cancellation is not shown. */
export function reportError(error: unknown): void {
  if (error instanceof UserError) {
    showNotification("Error", error.message, error.actions);
  } else if (!(error instanceof vscode.CancellationError)) {
    showNotification("Error", toSentence(messageOf(error)));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
