// Tests how the daemon's errors are told apart. These tests need no editor.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Cause } from "../src/api.ts";
import { readStartFailure } from "../src/session-failure.ts";

/** Reads a failed response whose error has the given id and variables. */
function read(id, variables, message = "any wording") {
  return readStartFailure({ success: false, message, body: { error: { id, variables } } });
}

test("the causes have the daemon's numbers", () => {
  const source = readFileSync(new URL("../../daemon/api/error.go", import.meta.url), "utf8");
  for (const [name, number] of Object.entries(Cause)) {
    assert.match(source, new RegExp(`^\\tCause${name} +Cause = ${number} `, "im"));
  }
});

test("the id decides the kind of failure, and the message does not", () => {
  assert.deepEqual(read(Cause.cancelled, {}), { kind: "cancelled" });
  for (const message of ["the build was cancelled", "cannot build: a.go:1:2: bad"]) {
    assert.deepEqual(read(1, undefined, message), { kind: "other", text: message });
  }
});

test("a compile error has the compiler's output, and its folder if there is one", () => {
  const text = "a.go:1:2: bad";
  assert.deepEqual(read(Cause.compile, { detail: text, dir: "/app" }), { kind: "compile", text, folder: "/app" });
  assert.equal(read(Cause.compile, { detail: text, dir: "" }).folder, undefined);
});

test("advice names launch.json, and no command-line flag", () => {
  assert.equal(
    read(Cause.noMain, { detail: "./lib" }).text,
    `there is no main package in ./lib; to search a package's tests, open a test file, or set "test" in launch.json`,
  );
  assert.equal(read(Cause.scope, { detail: "x matches no package" }).text, "the scope x matches no package");
});
