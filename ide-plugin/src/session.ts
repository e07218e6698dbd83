import * as vscode from "vscode";
import { Adapter } from "./adapter";
import * as api from "./api";
import { Daemon } from "./daemon";
import type { Hosted } from "./terminal";

/** A stop at a match. */
export type Found = api.Stop & { match: api.Match };

/** Another client can report matches without end. The list keeps the latest. */
const maxListed = 1000;

/** What the user should hear of. */
export type News =
  | { kind: "failed"; message: string }
  | { kind: "ended"; exit: NonNullable<api.State["exit"]>; searching: boolean }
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
  /** Where the paths in a compiler's errors may start. */
  folders: string[] = [];
  /** False once the debug session is over, or about to be. */
  live = true;

  private daemon?: Daemon;
  private hosted?: Hosted;
  private adapter?: Adapter;
  /** The program is held until VS Code has set its breakpoints, and only then can it be searched. */
  private phase: "starting" | "configuring" | "ready" = "starting";
  private ready: Promise<void>;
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
    this.hosted = hosted;
    this.daemon = await Daemon.connect(endpoint, {
      state: (state) => {
        this.update(state);
      },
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
    if (hosted) {
      await this.daemon.call("own", undefined);
    }
    this.adapter = await Adapter.connect(endpoint, {
      configuring: () => {
        this.phase = "configuring";
        return this.first;
      },
      configured: () => {
        this.phase = "ready";
        this.becomeReady();
      },
      failed: (message) => {
        if (this.live) {
          this.notify(this, { kind: "failed", message });
        }
      },
      leaving: () => (this.live = false),
      left: () => {
        this.close();
      },
    });
    if (!this.live) {
      this.close();
      throw new vscode.CancellationError();
    }
    return this.adapter;
  }

  private update(state: api.State): void {
    const before = this.state;
    this.state = state;
    const newQuery = state.query && !(before.query && api.sameQuery(before.query, state.query));
    if (newQuery || state.program?.pid !== before.program?.pid) {
      this.query = state.query ?? this.query;
      this.matches = [];
      this.matchCount = 0;
    }
    if (state.status !== "building") {
      this.compiled = 0;
    }
    if (state.stop?.number !== before.stop?.number) {
      this.shown = state.stop?.match && this.record(state.stop as Found);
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
    if (this.phase === "starting") {
      this.first = search;
      this.query = search.query;
      this.notify(this);
    } else {
      await this.call("find", { ...search.query, filter: search.filter, async: true });
    }
  }

  /** Goes on with the daemon's query, which may be another client's. If it has none, with the given one. */
  async next(search: api.Search): Promise<void> {
    if (this.phase !== "starting" && this.state.query) {
      await this.call("next", { filter: search.filter, async: true });
    } else {
      await this.find(search);
    }
  }

  async stopSearching(): Promise<void> {
    this.first = undefined;
    this.show(undefined);
    await this.call("clear", undefined);
  }

  async call<M extends keyof api.Methods>(method: M, params: api.Methods[M]): Promise<void> {
    await this.ready;
    if (this.live) {
      await this.daemon?.call(method, params);
    }
  }

  close(): void {
    const { adapter, hosted } = this;
    this.adapter = this.hosted = this.shown = undefined;
    this.live = false;
    this.becomeReady();
    adapter?.dispose();
    this.daemon?.close();
    void hosted?.reap();
    this.notify(this);
  }
}
