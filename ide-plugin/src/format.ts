// Formats text for display. Text from the program is not trusted, so these functions also keep it from being shown as
// a link, an icon or a control character. This file does not import vscode, so its tests need no editor.

import * as path from "node:path";
import type { Match, Query } from "./api";

/** Escapes a text as for a Go string literal, without the quotes. */
function escapeGoString(text: string): string {
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
      const hex = (character.codePointAt(0) ?? 0).toString(16);
      return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
    });
}

/** Returns a Go string literal for the first `limit` characters of a text, followed by "…" if there are more. */
export function quote(text: string, limit = 40): string {
  const characters = Array.from(text);
  return `"${escapeGoString(characters.slice(0, limit).join(""))}"${characters.length > limit ? "…" : ""}`;
}

/** Returns up to `limit` characters of a text as they are, except that control and invisible characters are escaped. */
export function showAsText(text: string, limit = Infinity): string {
  const characters = Array.from(text);
  const shown = characters
    .slice(0, limit)
    .join("")
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escapeGoString);
  return characters.length > limit ? `${shown}…` : shown;
}

/** Names what a query looks for: its text as it was typed, or its line if it has no text. */
export function describeQuery({ text, at }: Query, limit = 40): string {
  return !text && at ? `${path.basename(at.file)}:${at.line}` : `"${showAsText(text, limit)}"`;
}

/**
 * Returns a Go string literal for up to `limit` characters of a match's value, centered on the matched text. An
 * ellipsis marks each side where the value goes on. An error is in Go's syntax already, so it gets no quotes.
 */
export function excerpt(match: Match, limit = Infinity): string {
  if (match.type === "statement") {
    return "reached";
  } else if (match.type === "error" || match.type === "panic") {
    const whole = Array.from(match.value.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escapeGoString));
    return whole.slice(0, limit).join("") + (whole.length > limit ? "…" : "");
  }
  const bytes = match.bytes === undefined ? Buffer.from(match.value) : Buffer.from(match.bytes, "base64");
  const characters = Array.from(bytes.toString());
  const matchStart = Array.from(bytes.toString("utf8", 0, match.start)).length;
  const matchLength = Array.from(bytes.toString("utf8", match.start, match.end)).length;
  const contextBefore = Math.max(0, Math.floor((limit - matchLength) / 2));
  const from = Math.max(0, Math.min(matchStart - contextBefore, characters.length - limit));
  // The daemon sends only a part of a long value.
  const bytesBefore = match.offset - match.start;
  const cutAtStart = from > 0 || bytesBefore > 0;
  const cutAtEnd = from + limit < characters.length || bytesBefore + bytes.length < match.length;
  return `${cutAtStart ? "…" : ""}"${escapeGoString(characters.slice(from, from + limit).join(""))}"${cutAtEnd ? "…" : ""}`;
}

/** Inserts a zero-width space so that a notification does not turn [a](command:b) into a link that runs a command. */
export function escapeLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** Inserts a zero-width space so that the status bar or a quick pick does not turn $(a) into an icon. */
export function escapeIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** Returns the name of a function without the folders of its import path. */
export function shortFunctionName(name: string): string {
  return name.replace(/^[^[(]*\//, "");
}

/** About how many characters of a function and its FILE:LINE a row has room for, in a side bar of the default width. */
const frameWidth = 29;
/** The name of a function is cut only if it is longer than this, even where that leaves less room for the file. */
const longestWholeName = 20;

/**
 * Returns the fullest name of a function that leaves room for its location, FILE:LINE. It drops the package first, and
 * then the receiver: pkg.(*T).M becomes T.M, and then M.
 */
export function fitFunctionName(name: string, location: string): string {
  const qualified = shortFunctionName(name.replace(/\[.*\]/, ""));
  const local = qualified.replace(/^[^.]*\./, "").replace(/^\(\*?(.*?)\)/, "$1");
  const bare = local.replace(/^[^.]+\.(?!(func|gowrap|deferwrap)?\d)/, "");
  const room = frameWidth - location.length;
  const limit = Math.max(room, longestWholeName);
  const cut = bare.length > limit ? `${bare.slice(0, limit - 8)}…${bare.slice(-7)}` : bare;
  return [qualified, local].find((candidate) => candidate.length <= room) ?? cut;
}

/** Returns a number with its noun, such as "1 byte" or "1,024 bytes". */
export function formatCount(n: number, singular: string, plural = `${singular}s`): string {
  return `${n.toLocaleString("en")} ${n === 1 ? singular : plural}`;
}

/** Turns a Go error message into a sentence. The first word is capitalized only if it is a plain word, not a path. */
export function toSentence(text: string): string {
  return text
    .trim()
    .replace(/^[a-z]+(?= )/, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    .replace(/[^.?!]$/, "$&.");
}
