// Words a finding for the Answer view. All labels are plain strings, which a tree shows with no Markdown, icon or link.
// This file does not import vscode, so its tests need no editor.

import * as path from "node:path";
import {
  type Answer,
  type Frame,
  type Hop,
  type HopEnd,
  isExact,
  type Piece,
  type Place,
  sameLine,
  type WhereResult,
} from "./api";
import { fitFunctionName, formatCount, showAsText } from "./format";
import type { Finding } from "./programs";

/** A row of the Answer view. */
export interface AnswerRow {
  label: string;
  description?: string;
  tooltip?: string;
  icon?: string;
  /** The line that a click opens. */
  place?: Place;
  /** The answer at which the row offers to pause: with a button if the row has a place, and otherwise with a click. */
  pauseAt?: Answer;
  children?: AnswerRow[];
  expanded?: boolean;
}

/** Reports whether a file is the user's own, as opposed to a library's. */
type IsOwnFile = (file: string) => boolean;

/** How many characters of a piece are shown, so that its place still fits beside it at the default width. */
const pieceLength = 20;
/** More pieces than this, as a structured log has, would push the stack out of sight. So they come after it. */
const manyPieces = 10;
/** How many characters of a text are shown in a sentence or a tooltip. */
const textLength = 200;

/** Quotes a text on one line. */
const quote = (text: string, limit = textLength): string => `"${showAsText(text.trim().replace(/\s+/g, " "), limit)}"`;

const clock = (time: string): string => new Date(time).toTimeString().slice(0, 8);

function nameOf({ file, line, service }: Partial<Place> & { service?: string }): string | undefined {
  return file && showAsText(`${service ? `${service}: ` : ""}${path.basename(file)}:${line ?? 1}`);
}

/** Returns a place if it can be opened. A file that is only in a container has no absolute path. */
function linkTo({ file, line = 1, excerpt }: Partial<Place>): Place | undefined {
  return file && path.isAbsolute(file) ? { file, line, excerpt } : undefined;
}

/** Returns a tooltip: some lines, and then the place with its source text. */
function tooltipOf({ file, line = 1, excerpt, edited }: Partial<Place>, ...lines: (string | undefined)[]): string {
  return [...lines, excerpt?.trim(), file && `${file}:${line}`, edited && "The file has changed since the run."]
    .filter((text) => typeof text === "string" && text !== "")
    .map((text) => showAsText(String(text), 2 * textLength))
    .join("\n");
}

const joinWords = (...words: (string | false | undefined)[]): string => words.filter(Boolean).join(" · ");

/** Returns the sentences above the rows: whose text it is, and all that should make the user doubt the answer. */
export function summarize(finding: Finding): string {
  const { answers, output, gaps = [] } = finding.result;
  const [best] = answers;
  const exact = isExact(finding.result);
  const sentences = [
    exact ? describeText(finding) : describeMiss(finding),
    finding.search === "waiting" && "The search goes on, for the next time.",
    exact && !output && "This text was made or read, but was not seen to be written out.",
    exact && best?.uncertain && "The answer is uncertain, so see the other candidates too.",
    best?.edited && `${showAsText(path.basename(best.file))} has changed since the run, so the line may have moved.`,
    best?.outside && "The line is in a dependency, since none of your code was on the stack.",
    ...(exact ? [] : gaps.map((gap) => showAsText(gap))),
  ];
  return sentences.filter(Boolean).join(" ");
}

function describeProgram({ name, run }: Finding["program"]): string {
  return showAsText(run && !run.running ? `The last run of ${name}` : name);
}

function describeText({ text, program, result: { answers, output }, search }: Finding): string {
  const shown = quote(answers[0]?.pieces.map((piece) => piece.text).join("") || text);
  const time = output?.time ?? answers[0]?.time;
  const when = search ? ` already${time ? `, at ${clock(time)}` : ""}` : "";
  return `${describeProgram(program)} has ${output ? "shown" : "had"} ${shown}${when}.`;
}

function describeMiss({ text, program, others, result }: Finding): string {
  const { answers, difference = [], gaps = [] } = result;
  const names = showAsText([program.name, ...others].join(", "));
  const records = others.length > 0 ? `The records of ${names} do` : `The record of ${names} does`;
  const subject =
    gaps.length > 0 || others.length > 0 ? `${records} not have` : `${describeProgram(program)} has not shown`;
  const miss = `${subject} ${quote(text)}`;
  if (!answers[0]) {
    return `${miss}, or anything like it.`;
  } else if (difference.every(({ asked, shown }) => asked === shown)) {
    return `${miss}, but the text is in the source or in a file.`;
  }
  const nearest = quote(difference.map(({ shown }) => shown).join(""));
  return `${miss}. The nearest text is ${nearest}${answers[0].time ? "" : ", which is only in the source or in a file"}.`;
}

/** Returns the top rows of the view. */
export function rowsOf({ result, program }: Finding, isOwn: IsOwnFile): AnswerRow[] {
  const [best, ...others] = result.answers;
  if (!best) {
    return [];
  }
  const { pieces, hops = [], stack, time, startedBy } = best;
  const section = (label: string, children: AnswerRow[], more?: Partial<AnswerRow>): AnswerRow[] =>
    children.length > 0 ? [{ label, children, expanded: true, ...more }] : [];
  const moment = joinWords(time && clock(time), best.test && showAsText(best.test));
  const pieceRows = pieces.filter(isWorthARow).map(pieceRow);
  const pieceSections = [...section("Pieces", pieceRows), ...section("Between services", hops.map(hopRow))];
  const stackSection = section("Stack", stackRows(stack, isOwn), { description: moment });
  return [
    {
      ...answerRow(best, best.uncertain),
      icon: best.near || best.uncertain ? "question" : "target",
      pauseAt: undefined,
    },
    ...pauseRows(best, program.name, best.pause?.run?.running ?? program.run?.running ?? true),
    ...(pieceRows.length > manyPieces ? [...stackSection, ...pieceSections] : [...pieceSections, ...stackSection]),
    ...section("Started or registered at", startedBy ? [frameRow(startedBy)] : []),
    ...outputRows(result, isOwn),
    ...section(
      "Other candidates",
      others.map((other) => answerRow(other)),
      { expanded: false },
    ),
  ];
}

function answerRow(answer: Answer, uncertain = false): AnswerRow {
  const { reason = "", source = "" } = answer;
  const why = reason.includes(source) ? reason : `${reason} (${source})`;
  return {
    label: nameOf(answer) ?? "",
    description: joinWords(answer.near && "near", uncertain && "uncertain", answer.edited && "edited", showAsText(why)),
    tooltip: tooltipOf(answer, why),
    place: linkTo(answer),
    pauseAt: answer.pause && answer,
  };
}

function pauseRows(answer: Answer, asked: string, running: boolean): AnswerRow[] {
  const { pause } = answer;
  if (!pause) {
    return [];
  }
  const name = showAsText(pause.run?.name ?? asked);
  const plan = running ? pause.plan : `starts ${name} again, and pauses at ${nameOf(pause) ?? ""}`;
  // A line of a data file never runs, so its pause is on a line that uses its words.
  const elsewhere = !sameLine(pause, answer) && `at ${nameOf(pause) ?? ""}`;
  // The row may be cut off, so a start comes first.
  const description =
    running && pause.trigger
      ? joinWords(elsewhere, "with no restart")
      : joinWords(`${running ? "restarts" : "starts"} ${name}`, elsewhere);
  const tooltip = showAsText(`This ${plan}.`);
  return [{ label: "Pause here next time", description, tooltip, icon: "debug-breakpoint", pauseAt: answer }];
}

/** Reports whether a piece is more than white space, or than the punctuation that a library puts between values. */
function isWorthARow({ text, file, source }: Piece): boolean {
  return (file || source ? /\S/ : /[\p{L}\p{N}]/u).test(text);
}

function pieceRow(piece: Piece): AnswerRow {
  const source = piece.source && showAsText(piece.source);
  return {
    label: quote(piece.text, pieceLength),
    description: joinWords(nameOf(piece), source, piece.edited && "edited") || "source unknown",
    tooltip: tooltipOf(piece, piece.text.trim(), piece.source),
    place: linkTo(piece),
  };
}

function hopRow({ from, to, via, uncertain }: Hop): AnswerRow {
  const endRow = (verb: string, end: HopEnd): AnswerRow => ({
    label: `${verb} by ${showAsText(end.service)}`,
    description: joinWords(nameOf({ ...end, service: undefined }), clock(end.time)),
    tooltip: tooltipOf(end),
    place: linkTo(end),
  });
  return {
    label: showAsText(`${from.service} → ${to.service}`),
    description: joinWords(uncertain && "uncertain", showAsText(via)),
    children: [endRow("Sent", from), endRow("Received", to)],
  };
}

function frameRow(frame: Frame): AnswerRow {
  return {
    label: showAsText(fitFunctionName(frame.function, path.basename(frame.file))),
    description: nameOf(frame),
    tooltip: tooltipOf(frame, frame.function),
    place: linkTo(frame),
  };
}

/** Returns a row for each frame, except that one row holds each run of frames in libraries, after the first frame. */
function stackRows(stack: Frame[], isOwn: IsOwnFile): AnswerRow[] {
  const rows: AnswerRow[] = [];
  // Each goroutine begins in the runtime, which tells the user nothing.
  const end = stack.findLastIndex((frame, index) => index === 0 || !frame.function.startsWith("runtime.")) + 1;
  for (const frame of stack.slice(0, end)) {
    const folded = rows.at(-1)?.children;
    if (rows.length === 0 || isOwn(frame.file)) {
      rows.push(frameRow(frame));
    } else if (folded) {
      folded.push(frameRow(frame));
    } else {
      rows.push({ label: "", children: [frameRow(frame)] });
    }
  }
  return rows.map((row) => (row.children ? { ...row, label: formatCount(row.children.length, "outside frame") } : row));
}

function outputRows({ output }: WhereResult, isOwn: IsOwnFile): AnswerRow[] {
  if (!output) {
    return [];
  }
  const to = path.isAbsolute(output.to) ? path.basename(output.to) : output.to;
  const tooltip = showAsText(`Written to ${output.to}`);
  return [{ label: `Written to ${showAsText(to)}`, tooltip, children: stackRows(output.stack, isOwn) }];
}

/**
 * Returns the index of the line of a file that a place refers to. The file may have been edited since the run, so the
 * nearest line that has the place's excerpt counts, if there is one.
 */
export function followLine(lines: string[], { line, excerpt = "" }: Place): number {
  const wanted = excerpt.replace(/^…|…$/g, "").trim();
  const distance = (index: number): number => Math.abs(index - (line - 1));
  const having = wanted ? lines.flatMap((text, index) => (text.includes(wanted) ? [index] : [])) : [];
  return having.sort((a, b) => distance(a) - distance(b))[0] ?? Math.max(0, Math.min(line, lines.length) - 1);
}
