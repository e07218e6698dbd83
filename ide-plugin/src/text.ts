// The program's text stays text: nothing here lets it become a link, an icon or a control.

import type { Match } from "./api";

/** Returns the inside of a Go literal for a text. */
function escape(text: string): string {
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
      const hex = (character.codePointAt(0) ?? 0).toString(16);
      return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
    });
}

/** Returns a Go literal for the first characters of a text. */
export function quote(text: string, limit = 40): string {
  const characters = Array.from(text);
  return `"${escape(characters.slice(0, limit).join(""))}"${characters.length > limit ? "…" : ""}`;
}

/** Returns a Go literal for as much of a match's value as fits around the text that was found. */
export function excerpt(match: Match, limit = Infinity): string {
  const bytes = match.bytes === undefined ? Buffer.from(match.value) : Buffer.from(match.bytes, "base64");
  const characters = Array.from(bytes.toString());
  const start = Array.from(bytes.toString("utf8", 0, match.start)).length;
  const found = Array.from(bytes.toString("utf8", match.start, match.end)).length;
  const lead = Math.max(0, Math.floor((limit - found) / 2));
  const from = Math.max(0, Math.min(start - lead, characters.length - limit));
  const skipped = match.offset - match.start;
  const head = from > 0 || skipped > 0;
  const tail = from + limit < characters.length || skipped + bytes.length < match.length;
  return `${head ? "…" : ""}"${escape(characters.slice(from, from + limit).join(""))}"${tail ? "…" : ""}`;
}

/** For notifications, which turn [a](command:b) into a link that runs a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** For the status bar and quick picks, which turn $(a) into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

export function count(n: number, one: string, many = `${one}s`): string {
  return `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
}

/** Turns the daemon's wording of an error into a sentence. */
export function sentence(text: string): string {
  return text
    .trim()
    .replace(/^[a-z]+(?= )/, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    .replace(/[^.?!]$/, "$&.");
}
