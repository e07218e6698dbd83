// The parts of the daemon's API that the extension uses. docs/api.md describes them.

/** The oldest revision of rtsearch that has all of this. */
export const revision = 4;

export interface Endpoint {
  name: string;
  url: string;
  token: string;
  daemon: number;
  /** A search has started the program for itself, so it is not to be joined. */
  private?: boolean;
}

export interface Query {
  text: string;
  ignoreCase?: boolean;
  wholeWord?: boolean;
  regexp?: boolean;
}

export type Filter = "every" | "new" | "origin";

export interface Search {
  query: Query;
  filter: Filter;
}

export interface Line {
  file: string;
  line: number;
}

export interface Frame extends Line {
  function: string;
}

/** Columns count from 1, and all positions are in bytes. */
export interface Match extends Line {
  column: number;
  endLine: number;
  endColumn: number;
  expr: string;
  via?: string;
  origin: boolean;
  edited?: boolean;
  value: string;
  bytes?: string;
  start: number;
  end: number;
  offset: number;
  length: number;
}

export interface Stop {
  number: number;
  reason: "entry" | "match" | "step" | "pause" | "breakpoint" | "panic";
  goroutine: number;
  stack: Frame[] | null;
  match?: Match;
}

export interface State {
  name: string;
  status: "idle" | "building" | "running" | "paused" | "ended";
  /** Why the last start failed, or how the program was lost. */
  error?: string;
  program?: { pid: number; sites: number };
  query?: Query;
  searching: boolean;
  muted?: Line[];
  stop?: Stop;
  exit?: { code: number; stopped?: boolean; detached?: boolean };
}

export interface Progress {
  compiled: number;
}

/** The parameters of each method. */
export interface Methods {
  find: Query & { filter: Filter };
  next: { filter: Filter };
  clear: undefined;
  mute: Line & { source?: string };
  unmute: Line | undefined;
}

export function sameQuery(a: Query, b: Query): boolean {
  return (
    a.text === b.text && !a.ignoreCase === !b.ignoreCase && !a.wholeWord === !b.wholeWord && !a.regexp === !b.regexp
  );
}

export function sameLine(a: Line, b: Line): boolean {
  return a.file === b.file && a.line === b.line;
}

/** The error of a start or a restart whose build a client has cancelled. */
export const buildCancelled = "the build was cancelled";
