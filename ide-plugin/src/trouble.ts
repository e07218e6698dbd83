import * as vscode from "vscode";
import { sentence, withoutLinks } from "./text";

/** The buttons of a message, by their labels. */
export type Actions = Record<string, () => unknown>;

/** An error whose message says what to do. */
export class Trouble extends Error {
  constructor(
    message: string,
    readonly actions: Actions = {},
  ) {
    super(message);
  }
}

/** Returns an action that runs a command. */
export function running(command: string, ...args: unknown[]): () => unknown {
  return () => vscode.commands.executeCommand(command, ...args);
}

/** Shows a notification, and does not wait for it. */
export function tell(level: "Information" | "Warning" | "Error", message: string, actions: Actions = {}): void {
  const shown = vscode.window[`show${level}Message`](withoutLinks(message), ...Object.keys(actions));
  Promise.resolve(shown)
    .then((label) => label && actions[label]?.())
    .catch(report);
}

export function report(error: unknown): void {
  if (error instanceof Trouble) {
    tell("Error", error.message, error.actions);
  } else if (!(error instanceof vscode.CancellationError)) {
    tell("Error", sentence(messageOf(error)));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
