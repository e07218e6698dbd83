// Finds the tests in the text of a Go file. This file does not import vscode, so its tests need no editor.

/** A test, fuzz test, benchmark or example. Its lines count from 0. */
export interface TestFunction {
  name: string;
  firstLine: number;
  lastLine: number;
}

/** Matches a comment or a literal, in which the text of a declaration declares nothing. */
const commentOrLiteral = /\/\/.*|\/\*[^]*?\*\/|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;

/** As for the go command, a lower-case letter after the prefix makes a function an ordinary one. */
const declaration = /^func\s+(?!TestMain\b)((?:Test|Fuzz|Benchmark|Example)(?!\p{Ll})[\p{L}\p{N}_]*)\s*\(/u;

export function findTests(source: string): TestFunction[] {
  const lines = source.replace(commentOrLiteral, (text) => text.replace(/[^\n]/g, "")).split("\n");
  return lines.flatMap((line, firstLine) => {
    const name = declaration.exec(line)?.[1];
    if (!name) {
      return [];
    }
    let lastLine = firstLine;
    while (lastLine < lines.length - 1 && !(lastLine === firstLine ? /\}\s*$/ : /^\}/).test(lines[lastLine] ?? "")) {
      lastLine++;
    }
    return [{ name, firstLine, lastLine }];
  });
}

/** Returns the arguments with which a test binary runs only the named function, and runs it once. */
export function argumentsFor(name: string): string[] {
  return name.startsWith("Benchmark")
    ? ["-test.run=^$", `-test.bench=^${name}$`, "-test.benchtime=1x"]
    : [`-test.run=^${name}$`, "-test.v"];
}

/** Returns the name of the function that the arguments of a test binary select, if they name just one. */
export function selectedTest(args: string[]): string | undefined {
  return /(?:^| )--?test\.(?:run|bench)[= ]\^([\p{L}\p{N}_]+)\$(?: |$)/u.exec(args.join(" "))?.[1];
}
