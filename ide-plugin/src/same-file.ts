// Compares the paths of files. This file does not import vscode, so its tests need no editor.

import * as path from "node:path";

/**
 * Reports whether two absolute paths name one file. On Windows, VS Code writes `c:\src` where Go may write `C:/src`.
 * There and on macOS, a program that was started in a terminal has its folder's name in whatever case the user typed.
 */
export function sameFile(a: string, b: string, platform = process.platform): boolean {
  switch (platform) {
    case "win32":
      return path.win32.normalize(a).toLowerCase() === path.win32.normalize(b).toLowerCase();
    case "darwin":
      return a.normalize("NFC").toLowerCase() === b.normalize("NFC").toLowerCase();
    default:
      return a === b;
  }
}
