// Tests how tests are found in a Go file. These tests need no editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { argumentsFor, findTests, selectedTest } from "../src/go-tests.ts";

test("only the functions that the go command runs are tests", () => {
  const source = [
    "func TestMain(m *testing.M) {}",
    "func Testify() {}",
    "func TestÄ_1(t *testing.T) {",
    "\t_, _ = '`', `",
    "}",
    "func TestQuoted(t *testing.T) {`",
    "}",
    "func (s suite) TestMethod() {}",
    "func BenchmarkA(b *testing.B) { run(b) } // one line",
  ].join("\r\n");
  assert.deepEqual(findTests(source), [
    { name: "TestÄ_1", firstLine: 2, lastLine: 6 },
    { name: "BenchmarkA", firstLine: 8, lastLine: 8 },
  ]);
});

test("arguments that select one test give its name", () => {
  assert.equal(selectedTest(argumentsFor("TestÄ_1")), "TestÄ_1");
  assert.equal(selectedTest(argumentsFor("BenchmarkA")), "BenchmarkA");
  assert.equal(selectedTest(["-test.run", "^TestA$"]), "TestA");
  assert.equal(selectedTest(["-test.run=^TestA$|^TestB$"]), undefined);
});
