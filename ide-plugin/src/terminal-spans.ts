// Decides which parts of a terminal's line lead to the code behind it. This file does not import vscode, so its tests
// need no editor.

/** A part of a line, in UTF-16 code units. */
export interface Span {
  startIndex: number;
  length: number;
}

const url = String.raw`[a-z][a-z\d+.-]*://[^\s"'<>]+`;
const word = String.raw`(?:[a-z]:(?=[\\/]))?[\p{L}\p{N}_.~@+\\/-]+`;
/** What VS Code reads as a position after a file's name: `:12`, `:12:3`, `:12-14`, `(12,3)` or `, line 12`. */
const position = String.raw`:\d+(?:[:.-]\d+)*| ?\(\d+(?:[,:] ?\d+)?\)|,? (?:on )?line \d+`;
const candidates = new RegExp(`(?<url>${url})|["']?(?<file>${word})["']?(?<position>${position})?`, "giu");

/**
 * Returns the parts of a line that VS Code has no link of its own for. VS Code drops each of its links that touches an
 * extension's, so the parts leave out URLs, positions such as `main.go:12`, and the paths for which `exists` is true.
 */
export function linkableSpans(line: string, exists: (path: string) => boolean): Span[] {
  const spans: Span[] = [];
  let start = 0;
  const addUpTo = (end: number): void => {
    const text = line.slice(start, end);
    if (/[\p{L}\p{N}]/u.test(text)) {
      spans.push({ startIndex: end - text.trimStart().length, length: text.trim().length });
    }
  };
  for (const match of line.matchAll(candidates)) {
    const { url, file = "", position } = match.groups ?? {};
    const hasExtension = /\.[a-z]\w*$/i.test(file);
    const path = file.replace(/\.+$/, ""); // A sentence may end after a path.
    if (url || (hasExtension && position) || (/[\\/]|\.[a-z]/i.test(path) && exists(path))) {
      addUpTo(match.index);
      start = match.index + match[0].length;
    }
  }
  addUpTo(line.length);
  return spans;
}
