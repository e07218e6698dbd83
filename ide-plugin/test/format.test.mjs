// Tests the formatting of values and messages. These tests need no editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { describeQuery, excerpt, fitFunctionName, quote, toSentence } from "../src/format.ts";

/** Returns the match that the daemon would report for the first "needle" in a value. */
function needleMatch(value, overrides) {
  const bytes = Buffer.from(value);
  const start = bytes.indexOf("needle");
  return { value, start, end: start + 6, offset: start, length: bytes.length, ...overrides };
}

test("an excerpt keeps the matched text in view", () => {
  const long = "世".repeat(20);
  assert.equal(excerpt(needleMatch("a needle"), 10), '"a needle"');
  assert.equal(excerpt(needleMatch(`${long}needle${long}`), 10), '…"世世needle世世"…');
  assert.equal(excerpt(needleMatch(`${long}needle`), 10), '…"世世世世needle"');
  assert.equal(excerpt(needleMatch(`needle${long}`), 10), '"needle世世世世"…');
  assert.equal(excerpt(needleMatch("🙂🙂needle"), 4), '…"need"…');
});

test("an excerpt has an ellipsis where the daemon has cut the value", () => {
  assert.equal(excerpt(needleMatch("a needle", { offset: 5002, length: 5008 })), '…"a needle"');
  assert.equal(excerpt(needleMatch("a needle", { length: 5008 })), '"a needle"…');
});

test("the bounds count the exact bytes of a value that is not UTF-8", () => {
  const bytes = Buffer.from("\xff\xff\xff\xffneedle..", "latin1");
  const found = { value: bytes.toString(), bytes: bytes.toString("base64"), start: 4, end: 10, offset: 4, length: 12 };
  assert.equal(excerpt(found, 6), '…"needle"…');
});

test("what is not printable is escaped as in Go", () => {
  assert.equal(quote('"\\\n\x1b\x7f\u202e\u2028\u{e0041}é'), String.raw`"\"\\\n\u001b\u007f\u202e\u2028\U000e0041é"`);
  assert.equal(quote("🙂🙂🙂", 2), '"🙂🙂"…');
});

test("a file name at the start of a sentence is not capitalized", () => {
  assert.equal(toSentence("there is none"), "There is none.");
  assert.equal(toSentence("main.go: is it there?"), "main.go: is it there?");
});

test("a query is shown as it was typed", () => {
  assert.equal(describeQuery({ text: String.raw`"\d+"` }), String.raw`""\d+""`);
  assert.equal(describeQuery({ text: "a\x1b" }), String.raw`"a\u001b"`);
});

test("a function's name leaves room for its file", () => {
  for (const [name, file, expected] of [
    ["example.com/shop/cart.(*Cart).Add", "cart.go:7", "cart.(*Cart).Add"],
    ["example.com/shop/cart.(*Cart[go.shape.*a/b.C]).Add", "shopping_cart.go:7", "Cart.Add"],
    ["yqlib.(*dataTreeNavigator).Match.func1", "navigator.go:7", "Match.func1"],
    ["yqlib.traverseOperator.func1", "operator.go:7", "traverseOper…r.func1"],
  ]) {
    assert.equal(fitFunctionName(name, file), expected);
  }
});
