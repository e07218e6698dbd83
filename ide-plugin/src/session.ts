// One search session: the connection to a daemon, its latest state, and the matches so far.

import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type WebSocket from "ws";
import * as api from "./api";
import { noAnswerError, responseTimeoutMs, watchState } from "./daemon-socket";
import type { DaemonTask } from "./daemon-task";
import { DebugAdapter } from "./debug-adapter";
import type { StartFailure } from "./session-failure";

/** A stop at a match. */
export type MatchStop = api.Stop & { match: api.Match };

/** How many matches a session keeps, dropping the oldest. Another client of the daemon can produce any number. */
const maxListedMatches = 1000;

/** How many milliseconds an answer may take. The daemon reads the whole record for it, and perhaps those of other services. */
const whereTimeoutMs = 60_000;

/**
 * An event that may need a notification: the program failed to build or start, the program ended, it paused at a
 * match, or the connection to the daemon was lost.
 */
export type SessionEvent =
  | { kind: "failed"; failure: StartFailure }
  | { kind: "ended"; exit: NonNullable<api.State["exit"]>; searching: boolean; failure?: string }
  | { kind: "match"; match: api.Match }
  | { kind: "lost" };

/** The extension's side of one debug session. It outlives its daemon, so that the matches can still be browsed. */
export class Session {
  state: api.State;
  /** How many packages the current build has compiled. */
  compiledPackages = 0;
  /** The latest query. Unlike state.query, it is kept when the search is stopped. */
  query?: api.Query;
  /** The latest matches of the query in this run of the program. */
  matches: MatchStop[] = [];
  /** Counts the same matches, including any that were dropped from the list. */
  matchCount = 0;
  /** The match that is highlighted. */
  highlighted?: MatchStop;
  /** The line behind the text of the match at which the program is paused, once that is known to be another line. */
  behind?: api.Answer;
  debugSession?: vscode.DebugSession;
  /** The daemon's working folder, if this session started the daemon. */
  cwd?: string;
  /** The program has stopped at a panic in this run. */
  panicked = false;
  /** False once the debug session is over, or about to be. */
  live = true;
  /** The file that was open when the debug session ended. */
  fileOpenAtEnd?: string;
  endpoint?: api.Endpoint;

  /** The JSON-RPC socket on which the daemon sends its state. */
  private stateSocket?: WebSocket;
  /** The daemon's task, if this session started the daemon. */
  private task?: DaemonTask;
  private adapter?: DebugAdapter;
  /** VS Code has sent "configurationDone". Until then the program is held, and cannot be searched. */
  private configurationSent = false;
  /** This session's last restart failed, so the program is older than its source, and the next search restarts it. */
  private needsRestart = false;
  /** Resolves when the daemon has accepted "configurationDone", or when the session closes. */
  private readonly ready: Promise<void>;
  private resolveReady!: () => void;
  /** Resolves when DAP has reported the program's end, to any line that says why it failed, or when the session closes. */
  private readonly exited: Promise<string | undefined>;
  private resolveExited!: (failure?: string) => void;
  /** The name of the daemon's terminal, if this session started the daemon. */
  private terminalName?: string;

  constructor(
    name: string,
    /** The search to send with "configurationDone", so that it applies from the program's first instruction. */
    private initialSearch: api.Search | undefined,
    /** The session calls this after each change. */
    private readonly onChange: (session: Session, event?: SessionEvent) => void,
  ) {
    this.state = { name, status: "idle", searching: false };
    this.query = initialSearch?.query;
    this.ready = new Promise((resolve) => (this.resolveReady = resolve));
    this.exited = new Promise((resolve) => (this.resolveExited = resolve));
  }

  /** What the user is told that the program is called. Unlike the daemon's name, it tells tests from a main package. */
  get title(): string {
    return this.terminalName ?? this.state.name;
  }

  /** Connects to a daemon. If `task` is given, the daemon ends when this session or the extension host does. */
  async connect(endpoint: api.Endpoint, task?: DaemonTask): Promise<DebugAdapter> {
    this.endpoint = endpoint;
    this.task = task;
    this.terminalName = task?.name;
    this.stateSocket = await watchState(endpoint, !!task, {
      state: (state) => this.update(state),
      progress: ({ compiled }) => {
        this.compiledPackages = compiled;
        this.onChange(this);
      },
      closed: () => {
        const lost = this.live && this.state.status !== "ended";
        this.live = false;
        this.onChange(this, lost ? { kind: "lost" } : undefined);
      },
    });
    const adapter = new DebugAdapter({
      configuring: () => {
        this.configurationSent = true;
        return this.initialSearch;
      },
      configured: () => this.resolveReady(),
      failed: (failure) => {
        this.needsRestart ||= failure.kind !== "cancelled";
        this.onChange(this, this.live ? { kind: "failed", failure } : undefined);
      },
      exited: (failure) => this.resolveExited(failure),
      disconnecting: () => (this.live = false),
      disposed: () => this.close(),
    });
    await adapter.connect(endpoint);
    this.adapter = adapter;
    // The session may have ended while the sockets were opening.
    if (!this.live) {
      this.close();
      throw new vscode.CancellationError();
    }
    return adapter;
  }

  /** Takes in a new state from the daemon, and derives the matches and the events from what has changed. */
  private update(state: api.State): void {
    const previous = this.state;
    this.state = state;
    const newQuery = state.query && !(this.query && api.sameQuery(this.query, state.query));
    const newProgram = state.program?.pid !== previous.program?.pid && (state.program?.position ?? 1) === 1;
    if (newQuery || newProgram) {
      this.query = state.query ?? this.query;
      this.matches = [];
      this.matchCount = 0;
    }
    if (state.status !== "building") {
      this.compiledPackages = 0;
    }
    if (newProgram) {
      this.needsRestart = false;
    }
    this.panicked = state.stop?.reason === "panic" || (this.panicked && state.status !== "building");
    if (state.stop?.number !== previous.stop?.number) {
      this.behind = undefined;
      this.highlighted = state.stop?.match && this.recordMatch(state.stop as MatchStop);
      this.onChange(this, this.highlighted && { kind: "match", match: this.highlighted.match });
      void this.updateBehind(state.stop);
    }
    const ended = state.status === "ended" && previous.status !== "ended" && previous.status !== "idle";
    this.onChange(this);
    const { exit } = state;
    if (ended && exit) {
      const { searching } = previous;
      void this.exited.then((failure) => this.onChange(this, { kind: "ended", exit, searching, failure }));
    }
  }

  /** Sets `behind` for a stop, unless the program has moved on by the time that the daemon answers. */
  private async updateBehind(stop?: api.Stop): Promise<void> {
    // Going back reports why there is no answer, as when the run keeps no record.
    const answer = stop?.match && (await this.askBehind().catch(() => undefined));
    if (answer && this.state.stop?.number === stop.number) {
      this.behind = answer;
      this.onChange(this);
    }
  }

  /** Returns the answer that "back" would go to, if there is one. */
  async askBehind(): Promise<api.Answer | undefined> {
    const result = (await this.request("rtsearch/behind", undefined)) as api.Behind | undefined;
    return result?.next ? result.answers[result.next - 1] : undefined;
  }

  /** Asks the record of the run for a text, or for the latest output that a query matches. */
  async askWhere(params: { text: string } | { query: api.Query }): Promise<api.WhereResult | undefined> {
    return (await this.request("rtsearch/where", params, whereTimeoutMs)) as api.WhereResult | undefined;
  }

  /** Adds a match to the list unless it is there already, and returns the list's entry. */
  private recordMatch(stop: MatchStop): MatchStop {
    const last = this.matches.at(-1);
    if (last?.number === stop.number) {
      return last; // After a failed restart, the daemon reports the same stop again.
    }
    this.matches = [...this.matches.slice(1 - maxListedMatches), stop];
    this.matchCount++;
    return stop;
  }

  /** Highlights a match, or clears the highlight. */
  highlight(stop: MatchStop | undefined): void {
    this.highlighted = stop;
    this.onChange(this);
  }

  isMuted(line: api.Line): boolean {
    return this.state.muted?.some((other) => api.sameLine(line, other)) ?? false;
  }

  /** Searches for a new query. With `afresh`, the program is first built and started again. */
  async find(search: api.Search, afresh = false): Promise<void> {
    if (!this.configurationSent) {
      this.initialSearch = search;
      this.query = search.query;
      this.onChange(this);
    } else if (afresh || this.needsRestart) {
      // This does not time out during a long build, because the adapter answers "restart" at once.
      await this.request("restart", search);
    } else {
      await this.call("find", { ...search.query, filter: search.filter });
    }
  }

  /** Continues with the daemon's query, which another client may have set. The given query is only a fallback. */
  async next(search: api.Search): Promise<void> {
    const { query } = this.state;
    if (this.configurationSent && query && !this.needsRestart) {
      await this.call("next", { filter: search.filter });
    } else {
      await this.find({ ...search, query: query ?? search.query });
    }
  }

  async stopSearching(): Promise<void> {
    this.initialSearch = undefined;
    this.highlight(undefined);
    if (this.configurationSent) {
      await this.call("clear", undefined);
    }
  }

  /**
   * Calls a method of the API. The call goes over DAP and not JSON-RPC, so that a daemon that was joined ends the
   * search when the debug session disconnects.
   */
  async call<M extends keyof api.Methods>(method: M, params: api.Methods[M]): Promise<void> {
    await this.request(`rtsearch/${method}`, params);
  }

  /** Sends a DAP request once the session is ready, and returns the body. It does nothing if the session has ended. */
  private async request(command: string, params: unknown, timeoutMs = responseTimeoutMs): Promise<unknown> {
    await this.ready;
    const { debugSession, endpoint } = this;
    if (this.live && debugSession && endpoint) {
      const timeout = delay(timeoutMs).then(() => Promise.reject(noAnswerError(endpoint)));
      return Promise.race([debugSession.customRequest(command, params), timeout]);
    }
    return undefined;
  }

  /** Ends the session. It may be called more than once, and disposing of the adapter calls it again. */
  close(): void {
    const { adapter, task } = this;
    if (adapter) {
      this.fileOpenAtEnd = vscode.window.activeTextEditor?.document.fileName;
    }
    this.adapter = undefined;
    this.task = undefined;
    this.highlighted = undefined;
    this.live = false;
    this.resolveReady();
    this.resolveExited();
    adapter?.dispose();
    this.stateSocket?.close();
    void task?.killAfterGracePeriod();
    this.onChange(this);
  }
}
