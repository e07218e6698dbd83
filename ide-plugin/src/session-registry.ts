import * as vscode from "vscode";
import type { Search } from "./api";
import { Session, type SessionEvent } from "./session";

/**
 * Holds the sessions of this window, and tells the views when one changes. Commands and views use the session that VS
 * Code has in focus.
 */
export class SessionRegistry implements vscode.Disposable {
  private all: Session[] = [];
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly events = new vscode.EventEmitter<[Session, SessionEvent]>();
  private readonly disposables = [
    this.changes,
    this.events,
    vscode.debug.onDidChangeActiveDebugSession(() => this.changes.fire()),
    vscode.debug.onDidTerminateDebugSession((debugSession) => this.sessionOf(debugSession)?.close()),
  ];

  readonly onDidChange = this.changes.event;
  readonly onEvent = this.events.event;

  /** All live sessions, oldest first. */
  get allLive(): Session[] {
    return this.all.filter((session) => session.live);
  }

  /** The live session that has the focus, or else the newest live session. */
  get live(): Session | undefined {
    const focused = vscode.debug.activeDebugSession && this.sessionOf(vscode.debug.activeDebugSession);
    return focused?.live ? focused : this.allLive.at(-1);
  }

  /** The same as `live`, or else the newest session, which has ended. */
  get current(): Session | undefined {
    return this.live ?? this.all.at(-1);
  }

  /** Creates a session, and forgets the sessions that have ended. */
  add(name: string, initialSearch?: Search): Session {
    const session = new Session(name, initialSearch, (changed, event) => {
      this.changes.fire();
      if (event) {
        this.events.fire([changed, event]);
      }
    });
    this.all = [...this.allLive, session];
    this.changes.fire();
    return session;
  }

  private sessionOf(debugSession: vscode.DebugSession): Session | undefined {
    return this.all.find((session) => session.debugSession?.id === debugSession.id);
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
    for (const session of this.all) {
      session.close();
    }
  }
}
