// Turns a debug configuration into a command line of rtsearch. This file does not import vscode, so its tests need no
// editor.

import * as fs from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { type Environment, parseBuildFlags, parseEnvFile, splitArguments } from "./go-config-syntax";
import { selectedTest } from "./go-tests";
import { sameFile } from "./same-file";

/** A debug configuration as the user typed it. Its fields may have any type, so the read functions below check them. */
export type RawConfig = Partial<Record<string, unknown>>;

export interface CommandLine {
  /** The program's name, which its terminal and the status bar show. */
  name: string;
  /** The packages and the arguments, for people. It is empty for a process that is attached to. */
  summary: string;
  subcommand: "run" | "attach" | "connect";
  /** The arguments that follow the subcommand. */
  args: string[];
  cwd: string;
  /** The variables to add to the inherited environment. */
  env: Environment;
}

/** Returns the command line for a configuration, or throws if a field is invalid. Relative paths start at `root`. */
export function buildCommandLine(config: RawConfig, root: string): CommandLine {
  const cwd = workingFolder(config, root);
  const daemonName = readString(config, "daemon");
  const nameFlags = daemonName ? [`--name=${daemonName}`] : [];
  const via = readVia(config, root);
  if (via) {
    return {
      name: daemonName ?? readString(config, "name") ?? "connection",
      summary: `via ${via.command.join(" ")}`,
      subcommand: "connect",
      args: [...nameFlags, ...via.mapFlags, "--", ...via.command],
      cwd: cwd ?? root,
      env: {},
    };
  } else if (config.request === "attach") {
    const pid = readString(config, "processId") ?? "";
    return {
      name: daemonName ?? `process ${pid}`,
      summary: "",
      subcommand: "attach",
      args: [...nameFlags, "--", pid],
      cwd: cwd ?? root,
      env: {},
    };
  }

  const env = readEnvironment(config, root);
  const binary = readString(config, "exec");
  const [first = "", ...others] = binary ? [] : readList(config, "program");
  const target = binary ? { argument: `--exec=${resolvePath(binary, root)}` } : resolvePackage(first, config, root);
  const targets = new Set([target.argument, ...others.map((given) => resolvePackage(given, config, root).argument)]);
  const flags = binary ? [] : buildFlags(config, env);
  const recordFlags = readBoolean(config, "noRecord") ? ["--no-record"] : [];
  const programArgs = readArguments(config, "args");
  const baseName = path.basename(target.argument.replace(/[/\\]\.\.\.$/, ""), ".go");
  const packages = binary ? [binary] : [...targets].map((argument) => abbreviate(argument, root));
  return {
    name: daemonName ?? (isTest(config) ? (selectedTest(programArgs) ?? `${baseName} tests`) : baseName),
    summary: [...packages, ...programArgs].join(" "),
    subcommand: "run",
    args: ["--lazy", ...nameFlags, ...recordFlags, ...flags, ...targets, "--", ...programArgs],
    cwd: cwd ?? target.folder ?? root,
    env,
  };
}

/** Returns a PACKAGE argument as one would type it in the folder `root`. */
function abbreviate(argument: string, root: string): string {
  const rest = argument.slice(root.length);
  const isInside = sameFile(argument.slice(0, root.length), root) && (rest === "" || rest.startsWith(path.sep));
  return isInside ? `.${rest}` : argument;
}

/** How to reach a program in a container or on another machine. */
export interface Via {
  command: string[];
  mapFlags: string[];
}

/** Reads the fields "via" and "substitutePath". Returns undefined if the program is on this machine. */
export function readVia(config: RawConfig, root: string): Via | undefined {
  const command = readArguments(config, "via");
  if (command.length === 0) {
    return undefined;
  } else if (config.request !== "attach" || config.processId) {
    throw new Error('"via" starts no program, so it needs "request": "attach", and no "processId"');
  }
  const mapFlags = [config.substitutePath ?? []].flat().map((rule: unknown) => {
    const { from, to } = (rule ?? {}) as RawConfig;
    if (typeof from !== "string" || typeof to !== "string") {
      throw new Error('"substitutePath" must be a list such as [{"from": "web", "to": "/app/web"}]');
    }
    return `--map=${to}=${resolvePath(from, root)}`;
  });
  return { command, mapFlags };
}

/** Returns the flags with which a command of rtsearch reaches the other machine. */
export function viaFlags({ command, mapFlags }: Via): string[] {
  return [`--via=${command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ")}`, ...mapFlags];
}

/** Returns the field "cwd" as an absolute path, if it is set. */
export function workingFolder(config: RawConfig, root: string): string | undefined {
  const given = readString(config, "cwd");
  const cwd = given ? resolvePath(given, root) : undefined;
  if (cwd && !tryStat(cwd)?.isDirectory()) {
    throw new Error(`"cwd" is ${cwd}, which is not a folder`);
  }
  return cwd;
}

/** Turns an item of the field "program" into a PACKAGE argument of rtsearch, and the package's folder if that is known. */
function resolvePackage(given: string, config: RawConfig, root: string): { argument: string; folder?: string } {
  const program = resolvePath(given, root);
  const info = tryStat(program);
  if (info?.isDirectory()) {
    return { argument: program, folder: program };
  } else if (info && !program.endsWith(".go")) {
    throw new Error(`"program" is ${program}, which is no Go package; a binary from "rtsearch build" goes in "exec"`);
  } else if (info) {
    const folder = path.dirname(program);
    return { argument: isTest(config) ? folder : program, folder };
  } else if (given.endsWith("...")) {
    return { argument: given.startsWith(".") ? program : given };
  } else if (/^[-.~]/.test(given) || path.isAbsolute(given) || given.endsWith(".go")) {
    throw new Error(`"program" is ${program}, which does not exist`);
  }
  return { argument: given }; // Anything else is taken for an import path.
}

/** Reports whether a configuration runs tests. */
export function isTest(config: RawConfig): boolean {
  const namesTestFile = readList(config, "program").some((given) => given.endsWith("_test.go"));
  return readBoolean(config, "test") ?? (config.mode === "test" || namesTestFile);
}

/**
 * Returns the flags of rtsearch that control the build. An entry of "buildFlags" for which rtsearch has no flag is
 * appended to env.GOFLAGS instead.
 */
function buildFlags(config: RawConfig, env: Environment): string[] {
  const flags = new Map<string, string>();
  const goArgs = readArguments(config, "buildFlags");
  const goFlags = withFieldName("buildFlags", () => parseBuildFlags(goArgs));
  for (const { name, value = "true" } of goFlags) {
    if (name === "tags" || name === "ldflags" || name === "race") {
      flags.set(name, value);
    } else if (name !== "gcflags") {
      // -gcflags is dropped, as the Go extension drops it, because it would override the debugger's compiler flags.
      const entry = `-${name}=${value}`;
      const quote = /\s/.test(entry) ? (entry.includes("'") ? '"' : "'") : "";
      env.GOFLAGS = `${env.GOFLAGS ?? process.env.GOFLAGS ?? ""} ${quote}${entry}${quote}`.trim();
    }
  }
  // The fields "tags", "ldflags" and "race" override the same flags in "buildFlags".
  const overrides = {
    tags: readList(config, "tags").join(","),
    ldflags: readString(config, "ldflags"),
    race: readBoolean(config, "race"),
  };
  for (const [name, value] of Object.entries(overrides)) {
    if (value !== undefined && value !== "") {
      flags.set(name, String(value));
    }
  }
  return [
    ...Array.from(flags, ([name, value]) => `--${name}=${value}`),
    ...readList(config, "scope").map((pattern) => `--scope=${pattern}`),
    ...(isTest(config) ? ["--test"] : []),
  ];
}

/** Merges the variables of "toolsEnvVars", "envFile" and "env". A later source overrides an earlier one. */
function readEnvironment(config: RawConfig, root: string): Environment {
  const env = readVariables(config, "toolsEnvVars");
  for (const given of readList(config, "envFile")) {
    const file = resolvePath(given, root);
    if (!tryStat(file)?.isFile()) {
      throw new Error(`"envFile" is ${file}, which is not a file`);
    }
    // On Windows, process.env finds "Path" under the name "PATH", which a copy of it would not.
    const inherited = (name: string): string | undefined => env[name] ?? process.env[name];
    Object.assign(
      env,
      withFieldName("envFile", () => parseEnvFile(fs.readFileSync(file, "utf8"), inherited)),
    );
  }
  return { ...env, ...readVariables(config, "env") };
}

function tryStat(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file);
  } catch {
    return undefined;
  }
}

/** Resolves a path from `root`, and expands a leading ~ to the home folder. */
function resolvePath(given: string, root: string): string {
  return path.resolve(root, given.replace(/^~(?=$|[/\\])/, homedir));
}

/** Calls `read`, and adds the field's name to the error that it throws. */
function withFieldName<T>(key: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Error(`"${key}" cannot be read: ${(error as Error).message}`);
  }
}

function isScalar(value: unknown): value is string | number | boolean {
  return ["string", "number", "boolean"].includes(typeof value);
}

/** Reads a field that holds a string or a number. An empty string counts as absent. */
export function readString(config: RawConfig, key: string): string | undefined {
  const value = config[key] ?? "";
  if (typeof value !== "string" && typeof value !== "number") {
    throw new Error(`"${key}" must be a string`);
  }
  return value === "" ? undefined : String(value);
}

function readBoolean(config: RawConfig, key: string): boolean | undefined {
  const value = config[key] ?? undefined;
  if (value !== undefined && typeof value !== "boolean") {
    throw new Error(`"${key}" must be true or false`);
  }
  return value;
}

/** Reads a field that holds a list of strings. A single string stands for a list of one. */
function readList(config: RawConfig, key: string): string[] {
  const value = config[key] ?? "";
  const items: unknown[] = value === "" ? [] : [value].flat();
  if (!items.every(isScalar)) {
    throw new Error(`"${key}" must be a string, or a list of strings`);
  }
  return items.map(String);
}

/** Reads a field that holds arguments, either as a list or as one string to split. */
function readArguments(config: RawConfig, key: string): string[] {
  const value = config[key];
  return typeof value === "string" ? withFieldName(key, () => splitArguments(value)) : readList(config, key);
}

/** Reads a field that holds environment variables. A variable whose value is null is left out. */
function readVariables(config: RawConfig, key: string): Environment {
  const value = config[key] ?? {};
  const entries = Object.entries(value).filter(([, value]) => value !== null);
  if (typeof value !== "object" || Array.isArray(value) || !entries.every(([, value]) => isScalar(value))) {
    throw new Error(`"${key}" must be an object, such as {"NAME": "value"}`);
  }
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}
