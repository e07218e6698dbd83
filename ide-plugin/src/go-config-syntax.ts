// Parses the values in a Go launch configuration: argument strings, env files and build flags. A configuration must
// mean the same here as to the Go extension, whose rules differ from a shell's and a dotenv library's.

/** Splits a string into arguments at white space outside quotes. A backslash escapes only a quote. */
export function splitArguments(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let openQuote: string | undefined;
  for (const [token] of text.matchAll(/\\['"]|[^]/g)) {
    if (token === openQuote) {
      openQuote = undefined;
    } else if (!openQuote && /^\s$/.test(token)) {
      if (word !== undefined) {
        words.push(word);
      }
      word = undefined;
    } else if (!openQuote && (token === '"' || token === "'")) {
      openQuote = token;
      word ??= "";
    } else {
      word = (word ?? "") + token.slice(-1);
    }
  }
  if (openQuote) {
    throw new Error(`a ${openQuote} is not closed in ${text}`);
  }
  return word === undefined ? words : [...words, word];
}

export type Environment = Record<string, string>;

/**
 * Parses lines of NAME=value. A # within a line is part of the value. ${NAME} expands to an earlier variable of the
 * file, or else to what `inherited` returns.
 */
export function parseEnvFile(text: string, inherited: (name: string) => string | undefined): Environment {
  const env: Environment = {};
  // NUL bytes usually mean that the file was saved as UTF-16.
  if (text.includes("\0")) {
    throw new Error("it is not UTF-8; save it as that");
  }
  for (const line of text.split(/\r\n?|\n/)) {
    const [, name, rawValue] = /^\s*(?:export\s+)?([\w.-]+)\s*=(.*)$/s.exec(line) ?? [];
    if (name !== undefined && rawValue !== undefined) {
      const [, quote, value = rawValue.trim()] = /^(['"])(.*)\1$/s.exec(rawValue.trim()) ?? [];
      env[name] = (quote === '"' ? value.replaceAll("\\n", "\n") : value).replace(
        /\\\$|\$\{([A-Za-z]\w*)\}/g,
        (_, reference?: string) => (reference === undefined ? "$" : (env[reference] ?? inherited(reference) ?? "")),
      );
    }
  }
  return env;
}

/** Splits the flags of "go build" into names and values. */
export function parseBuildFlags(words: string[]): { name: string; value?: string }[] {
  const flags: { name: string; value?: string }[] = [];
  for (const word of words) {
    const previous = flags.at(-1);
    const [, name, value] = /^--?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    // The value of a flag such as -ldflags may itself start with a dash.
    if (previous && previous.value === undefined && (name === undefined || previous.name.endsWith("flags"))) {
      previous.value = word;
    } else if (name !== undefined) {
      flags.push({ name, value: value?.replace(/^(['"])(.*)\1$/s, "$2") });
    } else {
      throw new Error(`${word} is not a flag`);
    }
  }
  return flags;
}
