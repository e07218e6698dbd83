import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type WebSocket from "ws";
import { Adapter } from "./adapter";
import * as api from "./api";
import { follow, patience, silence } from "./daemon";
import type { Hosted } from "./terminal";

/** A stop at a match. */
export type Found = api.Stop & { match: api.Match };

/** Another client can report matches without end. The list keeps the latest. */
const maxListed = 1000;

/** What the user should hear of. */
export type News =
  | { kind: "failed"; message: string }
  | { kind: "ended"; exit: NonNullable<api.State["exit"]>; searching: boolean }
  | { kind: "match"; match: api.Match }
  | { kind: "lost" };

/** One debug session, as its daemon describes it. It outlasts the daemon, for the sake of its matches. */
export class Session {
  state: api.State;
  /** Of the build under way. */
  compiled = 0;
  /** The latest query. Unlike that of the state, it stays when the search is stopped. */
  query?: api.Query;
  /** Those of the query, in this run of the program. */
  matches: Found[] = [];
  matchCount = 0;
  /** The match that is highlighted. */
  shown?: Found;
  debug?: vscode.DebugSession;
  /** Where the daemon was started, if that was here. */
  cwd?: string;
  panicked = false;
  /** False once the debug session is over, or about to be. */
  live = true;
  /** The file that was open when the debug session ended. */
  lastFile?: string;

  private endpoint?: api.Endpoint;
  private states?: WebSocket;
  private hosted?: Hosted;
  private adapter?: Adapter;
  /** The program is held until VS Code has set its breakpoints, and only then can it be searched. */
  private started = false;
  /** A restart that was asked for here has failed to build, so the program is older than its source. */
  private outdated = false;
  private readonly ready: Promise<void>;
  private becomeReady!: () => void;

  constructor(
    name: string,
    /** The search that begins with the program. */
    private first: api.Search | undefined,
    private readonly notify: (session: Session, news?: News) => void,
  ) {
    this.state = { name, status: "idle", searching: false };
    this.query = first?.query;
    this.ready = new Promise((resolve) => (this.becomeReady = resolve));
  }

  /** A daemon that is hosted here ends with this session, or with this process. */
  async connect(endpoint: api.Endpoint, hosted?: Hosted): Promise<Adapter> {
    [this.endpoint, this.hosted] = [endpoint, hosted];
    this.states = await follow(endpoint, !!hosted, {
      state: (state) => this.update(state),
      progress: ({ compiled }) => {
        this.compiled = compiled;
        this.notify(this);
      },
      closed: () => {
        const lost = this.live && this.state.status !== "ended";
        this.live = false;
        this.notify(this, lost ? { kind: "lost" } : undefined);
      },
    });
    const adapter = new Adapter({
      configuring: () => {
        this.started = true;
        return this.first;
      },
      configured: () => this.becomeReady(),
      failed: (message) => {
        this.outdated ||= message !== api.buildCancelled;
        this.notify(this, this.live ? { kind: "failed", message } : undefined);
      },
      leaving: () => (this.live = false),
      left: () => this.close(),
    });
    await adapter.connect(endpoint);
    this.adapter = adapter;
    if (!this.live) {
      this.close();
      throw new vscode.CancellationError();
    }
    return adapter;
  }

  private update(state: api.State): void {
    const before = this.state;
    this.state = state;
    const newQuery = state.query && !(this.query && api.sameQuery(this.query, state.query));
    if (newQuery || state.program?.pid !== before.program?.pid) {
      this.query = state.query ?? this.query;
      this.matches = [];
      this.matchCount = 0;
    }
    if (state.status !== "building") {
      this.compiled = 0;
    }
    if (state.program?.pid !== before.program?.pid) {
      this.outdated = false;
    }
    this.panicked = state.stop?.reason === "panic" || (this.panicked && state.status !== "building");
    if (state.stop?.number !== before.stop?.number) {
      this.shown = state.stop?.match && this.record(state.stop as Found);
      this.notify(this, this.shown && { kind: "match", match: this.shown.match });
    }
    const ended = state.status === "ended" && before.status !== "ended" && before.status !== "idle";
    this.notify(
      this,
      ended && state.exit ? { kind: "ended", exit: state.exit, searching: before.searching } : undefined,
    );
  }

  private record(found: Found): Found {
    const last = this.matches.at(-1);
    if (last?.number === found.number) {
      return last; // a failed restart has gone back to it
    }
    this.matches = [...this.matches.slice(1 - maxListed), found];
    this.matchCount++;
    return found;
  }

  show(found: Found | undefined): void {
    this.shown = found;
    this.notify(this);
  }

  isMuted(line: api.Line): boolean {
    return this.state.muted?.some((other) => api.sameLine(line, other)) ?? false;
  }

  async find(search: api.Search): Promise<void> {
    if (!this.started) {
      this.first = search;
      this.query = search.query;
      this.notify(this);
    } else if (this.outdated) {
      await this.request("restart", search); // the adapter answers this at once, however long the build takes
    } else {
      await this.call("find", { ...search.query, filter: search.filter });
    }
  }

  /** Goes on with the daemon's query, which may be another client's. If it has none, with the given one. */
  async next(search: api.Search): Promise<void> {
    const { query } = this.state;
    if (this.started && query && !this.outdated) {
      await this.call("next", { filter: search.filter });
    } else {
      await this.find({ ...search, query: query ?? search.query });
    }
  }

  async stopSearching(): Promise<void> {
    this.first = undefined;
    this.show(undefined);
    if (this.started) {
      await this.call("clear", undefined);
    }
  }

  /** Goes by DAP, so that a daemon that was joined undoes the search when the debug session leaves. */
  async call<M extends keyof api.Methods>(method: M, params: api.Methods[M]): Promise<void> {
    await this.request(`rtsearch/${method}`, params);
  }

  private async request(command: string, params: unknown): Promise<void> {
    await this.ready;
    const { debug, endpoint } = this;
    if (this.live && debug && endpoint) {
      const overdue = delay(patience).then(() => Promise.reject(silence(endpoint)));
      await Promise.race([debug.customRequest(command, params), overdue]);
    }
  }

  close(): void {
    const { adapter, hosted } = this;
    if (adapter) {
      this.lastFile = vscode.window.activeTextEditor?.document.fileName;
    }
    this.adapter = this.hosted = this.shown = undefined;
    this.live = false;
    this.becomeReady();
    adapter?.dispose();
    this.states?.close();
    void hosted?.reap();
    this.notify(this);
  }
}
