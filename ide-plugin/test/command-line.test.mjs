import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { commandLine } from "../src/command-line.ts";

const root = join(import.meta.dirname, "testdata/several");
const line = (settings) => commandLine({ request: "launch", program: "example.com/app", ...settings }, root);
const args = (settings) => line(settings).args.slice(1).join("|").replaceAll(root, "");

test("what a program can be", () => {
  for (const [settings, expected, cwd] of [
    [{ program: "cmd/report" }, "/cmd/report|--", "cmd/report"],
    [{ program: join(root, "cmd/other/main.go"), cwd: "." }, "/cmd/other/main.go|--", ""],
    [{ program: "lib/lib_test.go" }, "--test|/lib|--", "lib"],
    [{ program: "lib/lib.go", mode: "test" }, "--test|/lib|--", "lib"],
    [{ program: "./cmd/..." }, "/cmd/...|--", ""],
    [{ program: "example.com/app" }, "example.com/app|--", ""],
    [{ exec: "bin/app", tags: "ignored", args: ["-v", 1] }, "--exec=/bin/app|--|-v|1", ""],
  ]) {
    assert.deepEqual([args(settings), line(settings).cwd], [expected, join(root, cwd)]);
  }
});

test("a string of arguments is split as the Go extension does", () => {
  const written = String.raw` -a  'b c' "d 'e'" f\"g '' C:\new\dir h'i j'k $X `;
  assert.equal(args({ args: written }), String.raw`example.com/app|--|-a|b c|d 'e'|f"g||C:\new\dir|hi jk|$X`);
});

test("build flags", () => {
  const flags = (settings) => args(settings).replace("|example.com/app|--", "");
  assert.equal(flags({ buildFlags: "-tags 'a b' -race -ldflags -s" }), "--tags=a b|--race=true|--ldflags=-s");
  assert.equal(flags({ buildFlags: ["--tags='a,b'", "-gcflags", "-N -l"] }), "--tags=a,b");
  assert.equal(flags({ buildFlags: "-tags=a -race", tags: ["b", "c"], race: false }), "--tags=b,c|--race=false");
  assert.equal(flags({ scope: "all" }), "--scope=all");
  const { env } = line({ buildFlags: "-mod vendor -trimpath -asmflags '-D x'", env: { GOFLAGS: "-p=1" } });
  assert.equal(env.GOFLAGS, "-p=1 -mod=vendor -trimpath=true '-asmflags=-D x'");
});

test("env wins over envFile, and that over the Go extension's setting", (t) => {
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
  assert.deepEqual(line({ toolsEnvVars: { A: "tools", B: "tools" }, envFile, env: { H: 8, I: null } }).env, {
    ...{ A: "file", B: "tools", C: "p#ss", D: "x\ny" },
    ...{ E: "file-tools", F: "${A}", G: "a=b", H: "8" },
  });
  writeFileSync(envFile, "\uFEFFA=1", "utf16le");
  assert.throws(() => line({ envFile }), /"envFile" cannot be read: it is not UTF-8/);
});

test("a bad setting is named", () => {
  for (const [settings, problem] of [
    [{ program: "./typo" }, /"program" is .*typo, which does not exist/],
    [{ program: "--help" }, /does not exist/],
    [{ program: "go.mod" }, /is no Go package/],
    [{ program: ["a"] }, /"program" must be a string/],
    [{ cwd: "go.mod" }, /"cwd" is .*, which is not a folder/],
    [{ args: "'a" }, /"args" cannot be read: a ' is not closed/],
    [{ args: [{}] }, /"args" must be a string, or a list of strings/],
    [{ env: ["A=1"] }, /"env" must be an object/],
    [{ env: "A=1" }, /"env" must be an object/],
    [{ envFile: "typo" }, /"envFile" is .*typo, which is not a file/],
    [{ test: "yes" }, /"test" must be true or false/],
    [{ buildFlags: "tags=a" }, /"buildFlags" cannot be read: tags=a is not a flag/],
  ]) {
    assert.throws(() => line(settings), problem);
  }
});
