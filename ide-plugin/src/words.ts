// The small syntaxes of a Go launch configuration. The Go extension reads them unlike
// a shell or a dotenv library does, and one configuration has to mean the same to both.

/** Splits a string into arguments. Quotes group, and a backslash escapes only a quote. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let open: string | undefined;
  for (const [token] of text.matchAll(/\\['"]|[^]/g)) {
    if (token === open) {
      open = undefined;
    } else if (!open && /^\s$/.test(token)) {
      if (word !== undefined) {
        words.push(word);
      }
      word = undefined;
    } else if (!open && (token === '"' || token === "'")) {
      open = token;
      word ??= "";
    } else {
      word = (word ?? "") + token.slice(-1);
    }
  }
  if (open) {
    throw new Error(`a ${open} is not closed in ${text}`);
  }
  return word === undefined ? words : [...words, word];
}

export type Environment = Record<string, string>;

/** Reads lines of NAME=value. A # within a line is part of the value, and ${NAME} is replaced. */
export function parseEnvFile(text: string, outer: Partial<Environment>): Environment {
  const env: Environment = {};
  if (text.includes("\0")) {
    throw new Error("it is not UTF-8; save it as that");
  }
  for (const line of text.split(/\r\n?|\n/)) {
    const [, name, written] = /^\s*(?:export\s+)?([\w.-]+)\s*=(.*)$/s.exec(line) ?? [];
    if (name !== undefined && written !== undefined) {
      const [, mark, value = written.trim()] = /^(['"])(.*)\1$/s.exec(written.trim()) ?? [];
      env[name] = (mark === '"' ? value.replaceAll("\\n", "\n") : value).replace(
        /\\\$|\$\{([A-Za-z]\w*)\}/g,
        (_, other?: string) => (other === undefined ? "$" : (env[other] ?? outer[other] ?? "")),
      );
    }
  }
  return env;
}

/** Splits the flags of "go build" into names and values. */
export function parseBuildFlags(words: string[]): { name: string; value?: string }[] {
  const flags: { name: string; value?: string }[] = [];
  for (const word of words) {
    const last = flags.at(-1);
    const [, name, value] = /^--?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (last && last.value === undefined && (name === undefined || last.name.endsWith("flags"))) {
      last.value = word;
    } else if (name !== undefined) {
      flags.push({ name, value: value?.replace(/^(['"])(.*)\1$/s, "$2") });
    } else {
      throw new Error(`${word} is not a flag`);
    }
  }
  return flags;
}
