// The parts of the daemon's API that the extension uses. docs/api.md describes them.

import { sameFile } from "./same-file";

/** The lowest revision of the API that has everything in this file. */
export const minRevision = 6;

/** The address of a daemon, and the token that it asks for. */
export interface Endpoint {
  name: string;
  url: string;
  token: string;
  /** The daemon's process id. */
  daemon: number;
  /** A search started the program for its own use, so no other search may join it. */
  private?: boolean;
}

/** What the user searches for. */
export interface Query {
  text: string;
  ignoreCase?: boolean;
  wholeWord?: boolean;
  regexp?: boolean;
  /** Only the bytes of the text match, and not the text as it is shown. */
  fixed?: boolean;
  /** The only line on which a match counts. The text may then be empty. */
  at?: Line;
  /** That line matches only when it yields an error or panics. */
  failing?: boolean;
  /** That line is in a template, and matches when it runs. */
  template?: boolean;
}

/** Which matches pause the program: all, all but repeats within a call, only those on a new line, or only origins. */
export type Filter = "every" | "distinct" | "new" | "origin";

export interface Search {
  query: Query;
  filter: Filter;
}

/** A line of a source file. Lines count from 1. */
export interface Line {
  file: string;
  line: number;
}

/** One call in a goroutine's stack. */
export interface Frame extends Line {
  function: string;
}

/** An evaluation of an expression whose value satisfies the query. Columns count from 1. All positions are in bytes. */
export interface Match extends Line {
  column: number;
  endLine: number;
  endColumn: number;
  /** The source text of the expression. A long one is cut short, and ends in "…". */
  expr: string;
  /** For "error" and "panic", `value` is in Go's syntax. A "statement" has no value. Any other value is a text. */
  type: string;
  /** The library function that the expression calls, if it was a hook in that function that saw the text. */
  via?: string;
  /** The path of the field that holds the text, such as `req.User.Name`, if the text is inside the expression's value. */
  field?: string;
  /** The text is made here, or enters the searched packages here. */
  origin: boolean;
  /** The file has changed since the build. */
  edited?: boolean;
  /** The value, or the part of a long value that surrounds the matched text. */
  value: string;
  /** The exact bytes of `value` in base64, if they are not valid UTF-8. */
  bytes?: string;
  /** `start` and `end` bound the matched text within `value`. */
  start: number;
  end: number;
  /** Where the matched text starts within the whole value. */
  offset: number;
  /** The length of the whole value. */
  length: number;
}

/** Where and why a program is paused. */
export interface Stop {
  /** Grows by one with each stop. */
  number: number;
  reason: "entry" | "match" | "step" | "pause" | "breakpoint" | "panic";
  goroutine: number;
  stack: Frame[] | null;
  match?: Match;
  /** How many repeats the search has passed over since the stop before. */
  repeats?: number;
  /** Where the error was born, if the match is on the text of an error. */
  birth?: Answer;
}

/** A line of Go, of a template or of a data file. */
export interface Place extends Line {
  /** The line as it was in the run. Of a data file, only the part around the text. */
  excerpt?: string;
  /** The file has changed since the run. */
  edited?: boolean;
}

/** A line that is behind a text. */
export interface Answer extends Place {
  kind: string;
  /** Why the line is an answer, as a phrase. */
  reason?: string;
  /** Where an input comes from, such as "environment variable HOME". */
  source?: string;
  /** The text differs by more than the way it is shown, or is only in the source. */
  near?: boolean;
  uncertain?: boolean;
  /** When the text was made or shown. It is absent if the text is only in the source. */
  time?: string;
  stack: Frame[];
  test?: string;
  /** The line is in a dependency. `startedBy` may then have the user's line that started the goroutine. */
  outside?: boolean;
  startedBy?: Frame;
  pieces: Piece[];
  /** The service that the line is in, if the text has gone from one service to another by `hops`. */
  service?: string;
  hops?: Hop[];
  pause?: Pause;
}

/** A part of a text that has one source. It has no place if that source is unknown, or has no line. */
export interface Piece extends Partial<Place> {
  text: string;
  source?: string;
  service?: string;
}

/** The passage of some words from one service to another. */
export interface Hop {
  from: HopEnd;
  to: HopEnd;
  /** A phrase such as "an HTTP response". */
  via: string;
  uncertain?: boolean;
}

export interface HopEnd extends Partial<Line> {
  service: string;
  time: string;
}

/** What a record says of a text. */
export interface WhereResult {
  /** The best answer comes first. */
  answers: Answer[];
  /** Where the text left the program. `to` is a path, or a phrase such as "standard output". */
  output?: { to: string; time?: string; stack: Frame[] };
  /** The stretches of the text and of the nearest text, if the first answer is near. */
  difference?: { asked: string; shown: string }[];
  /** A sentence for each way in which the record may lack something. */
  gaps?: string[];
}

/** A run that has a record, as `rtsearch records` lists it. docs/json.md describes the fields. */
export interface Run {
  name: string;
  record: string;
  running: boolean;
  /** The process id of the terminal in which the run was started. */
  session?: number;
  dir: string;
  packageDir: string;
  packages?: string[];
  args?: string[];
  /** The command of `rtsearch exec`. */
  command?: string[];
  givenName?: string;
  test?: boolean;
  scope?: string[];
  tags?: string;
  ldflags?: string;
  race?: boolean;
  exec?: string;
}

/** A search that pauses at an answer. Without a trigger, it restarts the program. */
export interface Pause extends Line {
  text: string;
  failing?: boolean;
  template?: boolean;
  trigger?: string;
  /** The run that the line is in, if that is not the run that was asked. */
  run?: Pick<Run, "name" | "dir" | "record" | "running">;
  /** What the search does, such as "restarts the program, and pauses at a.go:7". */
  plan: string;
}

/** The answers for the text of a match. `next` is the number, from 1, of the answer that "back" goes to. */
export interface Behind {
  answers: Answer[];
  next?: number;
}

/** The state of a daemon, which all of its clients share. */
export interface State {
  name: string;
  status: "idle" | "building" | "running" | "paused" | "ended";
  /** Why the last start failed, or how the program was lost. */
  error?: string;
  /** The program that was started last. `sites` counts its expressions that have a probe. */
  program?: {
    pid: number;
    sites: number;
    /** The path of the run's record, if it keeps one. */
    record?: string;
    /** Counts from 1 if the tests of several packages run in turn. Each package has a process of its own. */
    position?: number;
  };
  query?: Query;
  /** The program is running, and will pause at the next match. */
  searching: boolean;
  /** The lines whose matches do not pause the program. */
  muted?: Line[];
  stop?: Stop;
  /** How many repeats a search that runs on has passed over so far. */
  repeats?: number;
  /**
   * How the program ended. `stopped` means that the daemon ended it, and `detached` that the daemon left it running.
   */
  exit?: { code: number; stopped?: boolean; detached?: boolean; repeats?: number };
}

/** How many packages a build has compiled so far. */
export interface Progress {
  compiled: number;
}

/** The parameters of each method. */
export interface Methods {
  find: Query & { filter: Filter };
  next: { filter: Filter };
  /** The default is the line behind the text of the latest match. */
  back: { pause: Pause } | undefined;
  clear: undefined;
  /** `source` is the file's current text, from which the daemon works out the line's number in the build. */
  mute: Line & { source?: string };
  /** Without a line, all lines are unmuted. */
  unmute: Line | undefined;
}

export function sameQuery(a: Query, b: Query): boolean {
  return (
    a.at?.file === b.at?.file &&
    a.at?.line === b.at?.line &&
    a.text === b.text &&
    !a.ignoreCase === !b.ignoreCase &&
    !a.wholeWord === !b.wholeWord &&
    !a.regexp === !b.regexp &&
    !a.fixed === !b.fixed
  );
}

/** Reports whether a result has an answer that is not near. */
export function isExact({ answers: [best] }: WhereResult): boolean {
  return !!best && !best.near;
}

export function sameLine(a: Line, b: Line): boolean {
  return a.line === b.line && sameFile(a.file, b.file);
}

/** The causes of a failed build. In DAP, the cause is the id of the error. */
export const Cause = { cancelled: 101, compile: 102, noMain: 104, scope: 105 } as const;
