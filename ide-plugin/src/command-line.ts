// Turns a debug configuration into a command line of rtsearch.

import * as fs from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { type Environment, parseBuildFlags, parseEnvFile, splitWords } from "./words";

/** A debug configuration, as the user typed it. */
export type Settings = Partial<Record<string, unknown>>;

export interface CommandLine {
  name: string;
  subcommand: "run" | "attach";
  args: string[];
  cwd: string;
  env: Environment;
}

/** Relative paths start at root. */
export function commandLine(settings: Settings, root: string): CommandLine {
  const cwd = workingFolder(settings, root);
  const named = text(settings, "daemon");
  const naming = named ? [`--name=${named}`] : [];
  if (settings.request === "attach") {
    const pid = text(settings, "processId") ?? "";
    return {
      name: named ?? `process ${pid}`,
      subcommand: "attach",
      args: [...naming, "--", pid],
      cwd: cwd ?? root,
      env: {},
    };
  }

  const env = environment(settings, root);
  const binary = text(settings, "exec");
  const target = binary ? { argument: `--exec=${absolute(binary, root)}` } : findPackage(settings, root);
  const flags = binary ? [] : buildFlags(settings, env);
  return {
    name: named ?? path.basename(target.argument.replace(/[/\\]\.\.\.$/, ""), ".go"),
    subcommand: "run",
    args: ["--lazy", ...naming, ...flags, target.argument, "--", ...words(settings, "args")],
    cwd: cwd ?? target.folder ?? root,
    env,
  };
}

export function workingFolder(settings: Settings, root: string): string | undefined {
  const written = text(settings, "cwd");
  const cwd = written ? absolute(written, root) : undefined;
  if (cwd && !stat(cwd)?.isDirectory()) {
    throw new Error(`"cwd" is ${cwd}, which is not a folder`);
  }
  return cwd;
}

function findPackage(settings: Settings, root: string): { argument: string; folder?: string } {
  const written = text(settings, "program") ?? "";
  const program = absolute(written, root);
  const info = stat(program);
  if (info?.isDirectory()) {
    return { argument: program, folder: program };
  } else if (info && !program.endsWith(".go")) {
    throw new Error(`"program" is ${program}, which is no Go package; a binary from "rtsearch build" goes in "exec"`);
  } else if (info) {
    const folder = path.dirname(program);
    return { argument: isTest(settings) ? folder : program, folder };
  } else if (written.endsWith("...")) {
    return { argument: written.startsWith(".") ? program : written };
  } else if (/^[-.~]/.test(written) || path.isAbsolute(written) || written.endsWith(".go")) {
    throw new Error(`"program" is ${program}, which does not exist`);
  }
  return { argument: written }; // an import path
}

export function isTest(settings: Settings): boolean {
  return flag(settings, "test") ?? (settings.mode === "test" || !!text(settings, "program")?.endsWith("_test.go"));
}

/** Those of "buildFlags" that rtsearch has no flag for go into the GOFLAGS of env. */
function buildFlags(settings: Settings, env: Environment): string[] {
  const flags = new Map<string, string>();
  for (const { name, value = "true" } of explained("buildFlags", () =>
    parseBuildFlags(words(settings, "buildFlags")),
  )) {
    if (name === "tags" || name === "ldflags" || name === "race") {
      flags.set(name, value);
    } else if (name !== "gcflags") {
      // The Go extension drops -gcflags too, since it would undo the debugger's.
      const entry = `-${name}=${value}`;
      const mark = /\s/.test(entry) ? (entry.includes("'") ? '"' : "'") : "";
      env.GOFLAGS = `${env.GOFLAGS ?? process.env.GOFLAGS ?? ""} ${mark}${entry}${mark}`.trim();
    }
  }
  const own = {
    tags: list(settings, "tags").join(","),
    ldflags: text(settings, "ldflags"),
    race: flag(settings, "race"),
  };
  for (const [name, value] of Object.entries(own)) {
    if (value !== undefined && value !== "") {
      flags.set(name, String(value));
    }
  }
  return [
    ...Array.from(flags, ([name, value]) => `--${name}=${value}`),
    ...list(settings, "scope").map((pattern) => `--scope=${pattern}`),
    ...(isTest(settings) ? ["--test"] : []),
  ];
}

function environment(settings: Settings, root: string): Environment {
  const env = variables(settings, "toolsEnvVars");
  for (const written of list(settings, "envFile")) {
    const file = absolute(written, root);
    if (!stat(file)?.isFile()) {
      throw new Error(`"envFile" is ${file}, which is not a file`);
    }
    Object.assign(
      env,
      explained("envFile", () => parseEnvFile(fs.readFileSync(file, "utf8"), { ...process.env, ...env })),
    );
  }
  return { ...env, ...variables(settings, "env") };
}

function stat(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file);
  } catch {
    return undefined;
  }
}

function absolute(written: string, root: string): string {
  return path.resolve(root, written.replace(/^~(?=$|[/\\])/, homedir));
}

function explained<T>(key: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw (error as Error).message.startsWith(`"${key}"`)
      ? error
      : new Error(`"${key}" cannot be read: ${(error as Error).message}`);
  }
}

function isScalar(value: unknown): value is string | number | boolean {
  return ["string", "number", "boolean"].includes(typeof value);
}

export function text(settings: Settings, key: string): string | undefined {
  const value = settings[key] ?? "";
  if (typeof value !== "string" && typeof value !== "number") {
    throw new Error(`"${key}" must be a string`);
  }
  return value === "" ? undefined : String(value);
}

function flag(settings: Settings, key: string): boolean | undefined {
  const value = settings[key] ?? undefined;
  if (value !== undefined && typeof value !== "boolean") {
    throw new Error(`"${key}" must be true or false`);
  }
  return value;
}

/** A string stands for a list of one. */
export function list(settings: Settings, key: string): string[] {
  const value = settings[key] ?? "";
  const items: unknown[] = value === "" ? [] : [value].flat();
  if (!items.every(isScalar)) {
    throw new Error(`"${key}" must be a string, or a list of strings`);
  }
  return items.map(String);
}

/** A string is split into words. */
function words(settings: Settings, key: string): string[] {
  const value = settings[key];
  return typeof value === "string" ? explained(key, () => splitWords(value)) : list(settings, key);
}

function variables(settings: Settings, key: string): Environment {
  const value = settings[key] ?? {};
  const entries = Object.entries(value).filter(([, value]) => value !== null);
  if (typeof value !== "object" || Array.isArray(value) || !entries.every(([, value]) => isScalar(value))) {
    throw new Error(`"${key}" must be an object, such as {"NAME": "value"}`);
  }
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}
