// Tests how a debug configuration becomes a command line. These tests need no editor.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { buildCommandLine, viaFlags } from "../src/command-line.ts";

const root = join(import.meta.dirname, "testdata/several");
const commandLineFor = (config) => buildCommandLine({ request: "launch", program: "example.com/app", ...config }, root);
/** Returns the arguments after --lazy, joined by "|", with the root folder cut out of paths. */
const joinedArgs = (config) => commandLineFor(config).args.slice(1).join("|").replaceAll(root, "");

test("a program can be a folder, a file, a pattern, an import path or a binary", () => {
  for (const [config, expected, cwd] of [
    [{ program: "cmd/report" }, "/cmd/report|--", "cmd/report"],
    [{ program: join(root, "cmd/other/main.go"), cwd: "." }, "/cmd/other/main.go|--", ""],
    [{ program: "lib/lib_test.go" }, "--test|/lib|--", "lib"],
    [{ program: "lib/lib.go", mode: "test" }, "--test|/lib|--", "lib"],
    [{ program: "./cmd/..." }, "/cmd/...|--", ""],
    [{ program: "example.com/app" }, "example.com/app|--", ""],
    [{ program: "example.com/app@v1.2.0" }, "example.com/app@v1.2.0|--", ""],
    [{ program: ["cmd/other/main.go", "lib/lib.go"], cwd: "." }, "/cmd/other/main.go|/lib/lib.go|--", ""],
    [{ program: ["./cmd/...", "lib"], test: true }, "--test|/cmd/...|/lib|--", ""],
    [{ exec: "bin/app", noRecord: true }, "--no-record|--exec=/bin/app|--", ""],
    [{ exec: "bin/app", tags: "ignored", args: ["-v", 1] }, "--exec=/bin/app|--|-v|1", ""],
  ]) {
    assert.deepEqual([joinedArgs(config), commandLineFor(config).cwd], [expected, join(root, cwd)]);
  }
});

test("a string of arguments is split as the Go extension does", () => {
  const given = String.raw` -a  'b c' "d 'e'" f\"g '' C:\new\dir h'i j'k $X `;
  assert.equal(joinedArgs({ args: given }), String.raw`example.com/app|--|-a|b c|d 'e'|f"g||C:\new\dir|hi jk|$X`);
});

test("build flags become flags of rtsearch, or go into GOFLAGS", () => {
  const flags = (config) => joinedArgs(config).replace("|example.com/app|--", "");
  assert.equal(flags({ buildFlags: "-tags 'a b' -race -ldflags -s" }), "--tags=a b|--race=true|--ldflags=-s");
  assert.equal(flags({ buildFlags: ["--tags='a,b'", "-gcflags", "-N -l"] }), "--tags=a,b");
  assert.equal(flags({ buildFlags: "-tags=a -race", tags: ["b", "c"], race: false }), "--tags=b,c|--race=false");
  assert.equal(flags({ scope: "all" }), "--scope=all");
  const { env } = commandLineFor({ buildFlags: "-mod vendor -trimpath -asmflags '-D x'", env: { GOFLAGS: "-p=1" } });
  assert.equal(env.GOFLAGS, "-p=1 -mod=vendor -trimpath=true '-asmflags=-D x'");
});

test("env overrides envFile, which overrides the Go extension's toolsEnvVars", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "rtsearch-test-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const envFile = join(folder, ".env");
  const lines = [
    "A=file",
    "# B=no",
    "",
    "export C = p#ss ",
    'D="x\\ny"',
    "E='${A}-${B}'",
    "F=\\${A}",
    "G=a=b",
    "H=file",
  ];
  writeFileSync(envFile, `\uFEFF${lines.join("\r\n")}`);
  assert.deepEqual(commandLineFor({ toolsEnvVars: { A: "tools", B: "tools" }, envFile, env: { H: 8, I: null } }).env, {
    ...{ A: "file", B: "tools", C: "p#ss", D: "x\ny" },
    ...{ E: "file-tools", F: "${A}", G: "a=b", H: "8" },
  });
  writeFileSync(envFile, "\uFEFFA=1", "utf16le");
  assert.throws(() => commandLineFor({ envFile }), /"envFile" cannot be read: it is not UTF-8/);
});

test("the error for an invalid field names that field", () => {
  for (const [config, problem] of [
    [{ program: "./typo" }, /"program" is .*typo, which does not exist/],
    [{ program: "--help" }, /does not exist/],
    [{ program: "go.mod" }, /is no Go package/],
    [{ program: [{}] }, /"program" must be a string, or a list of strings/],
    [{ cwd: "go.mod" }, /"cwd" is .*, which is not a folder/],
    [{ args: "'a" }, /"args" cannot be read: a ' is not closed/],
    [{ args: [{}] }, /"args" must be a string, or a list of strings/],
    [{ env: ["A=1"] }, /"env" must be an object/],
    [{ env: "A=1" }, /"env" must be an object/],
    [{ envFile: "typo" }, /"envFile" is .*typo, which is not a file/],
    [{ test: "yes" }, /"test" must be true or false/],
    [{ buildFlags: "tags=a" }, /"buildFlags" cannot be read: tags=a is not a flag/],
  ]) {
    assert.throws(() => commandLineFor(config), problem);
  }
});

test("via leads to another machine", () => {
  const config = { request: "attach", via: "ssh -o 'A b' host", substitutePath: [{ from: "lib", to: "/app" }] };
  const { subcommand, args } = buildCommandLine(config, root);
  assert.deepEqual([subcommand, ...args], ["connect", `--map=/app=${root}/lib`, "--", "ssh", "-o", "A b", "host"]);
  assert.deepEqual(viaFlags({ command: ["a b", "it's"], mapFlags: [] }), [String.raw`--via='a b' 'it'\''s'`]);
  assert.throws(() => commandLineFor({ via: "ssh host" }), /"via" starts no program/);
  assert.throws(() => buildCommandLine({ ...config, substitutePath: ["/app"] }, root), /"substitutePath" must be/);
});
