import * as vscode from "vscode";
import type { Match, Search } from "./api";
import { type News, Session } from "./session";

/** The sessions of this window. Commands and views follow the one that VS Code has in focus. */
export class Sessions implements vscode.Disposable {
  /** The one in focus, or else the one that ended last. */
  current?: Session;

  /** The last match that an editor was sent to, whose expression may still be selected there. */
  lastShown?: Match;

  private all: Session[] = [];
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly news = new vscode.EventEmitter<[Session, News]>();
  private readonly disposables = [
    this.changes,
    this.news,
    vscode.debug.onDidChangeActiveDebugSession((debug) => {
      this.current = (debug && this.of(debug)) ?? this.current;
      this.changes.fire();
    }),
    vscode.debug.onDidTerminateDebugSession((debug) => this.of(debug)?.close()),
  ];

  readonly onDidChange = this.changes.event;
  readonly onNews = this.news.event;

  /** The current session, unless it is over. */
  get live(): Session | undefined {
    return this.current?.live ? this.current : undefined;
  }

  add(name: string, first?: Search): Session {
    const session = new Session(name, first, (changed, news) => {
      this.lastShown = changed.shown?.match ?? this.lastShown;
      if (!this.live) {
        this.current = this.all.findLast((other) => other.live) ?? this.current;
      }
      this.changes.fire();
      if (news) {
        this.news.fire([changed, news]);
      }
    });
    this.all = [...this.all.filter((other) => other.live), session];
    this.current = session;
    this.changes.fire();
    return session;
  }

  private of(debug: vscode.DebugSession): Session | undefined {
    return this.all.find((session) => session.debug?.id === debug.id);
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
    for (const session of this.all) {
      session.close();
    }
  }
}
