import * as vscode from "vscode";
import type { Search } from "./api";
import { type News, Session } from "./session";

/** The sessions of this window. Commands and views follow the one that VS Code has in focus. */
export class Sessions implements vscode.Disposable {
  private all: Session[] = [];
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly news = new vscode.EventEmitter<[Session, News]>();
  private readonly disposables = [
    this.changes,
    this.news,
    vscode.debug.onDidChangeActiveDebugSession(() => this.changes.fire()),
    vscode.debug.onDidTerminateDebugSession((debug) => this.of(debug)?.close()),
  ];

  readonly onDidChange = this.changes.event;
  readonly onNews = this.news.event;

  get running(): Session[] {
    return this.all.filter((session) => session.live);
  }

  /** The one in focus, or else the latest that is not over. */
  get live(): Session | undefined {
    const focused = vscode.debug.activeDebugSession && this.of(vscode.debug.activeDebugSession);
    return focused?.live ? focused : this.running.at(-1);
  }

  /** The live one, or else the last that there was. */
  get current(): Session | undefined {
    return this.live ?? this.all.at(-1);
  }

  add(name: string, first?: Search): Session {
    const session = new Session(name, first, (changed, news) => {
      this.changes.fire();
      if (news) {
        this.news.fire([changed, news]);
      }
    });
    this.all = [...this.running, session];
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
