import type * as vscode from "vscode";
import type { Query } from "./api";

/** The key in the workspace's storage. It ends in the version of its value's format. */
const historyKey = "history.1";
const maxHistory = 50;

/** The queries that were entered in this workspace, latest first. */
export class QueryHistory {
  constructor(private readonly storage: vscode.Memento) {}

  get queries(): Query[] {
    return this.storage.get<Query[]>(historyKey, []);
  }

  /** Puts a query first, and drops any earlier query with the same text. */
  add(query: Query): void {
    const older = this.queries.filter(({ text }) => text !== query.text);
    void this.storage.update(historyKey, [query, ...older].slice(0, maxHistory));
  }
}
