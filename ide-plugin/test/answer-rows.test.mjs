// Tests the words and rows of the Answer view. These tests need no editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { followLine, rowsOf, summarize } from "../src/answer-rows.ts";

const time = "2027-01-01T14:03:11Z";
const answer = { file: "/app/main.go", line: 7, reason: "holds the words", time, stack: [], pieces: [] };
const output = { to: "standard output", stack: [] };
const finding = (result, others = []) => ({ text: "7 left", program: { name: "shop" }, result, others });
const rows = (best) => rowsOf(finding({ answers: [{ ...answer, ...best }] }), (file) => file.startsWith("/app/"));
const section = (best, label) => rows(best).find((row) => row.label === label).children;
const words = (rows) => rows.map(({ label, description }) => [label, description].filter(Boolean).join(" | "));

test("a miss says why", () => {
  const near = { ...answer, near: true };
  assert.equal(summarize(finding({ answers: [] })), 'shop has not shown "7 left", or anything like it.');
  assert.equal(
    summarize(finding({ answers: [], gaps: ["The disk was full."] }, ["stock"])),
    'The records of shop, stock do not have "7 left", or anything like it. The disk was full.',
  );
  assert.match(
    summarize(finding({ answers: [near], difference: [{ asked: "7", shown: "3" }] })),
    /nearest text is "3"\.$/,
  );
  assert.match(summarize(finding({ answers: [near], difference: [] })), /but the text is in the source or in a file/);
});

test("each doubt about an answer is named", () => {
  assert.equal(summarize(finding({ answers: [answer], output })), 'shop has shown "7 left".');
  const doubtful = { ...answer, uncertain: true, edited: true, outside: true };
  assert.match(
    summarize(finding({ answers: [doubtful] })),
    /not seen to be written.*uncertain.*has changed.*dependency/,
  );
  assert.equal(words(rows(doubtful))[0], "main.go:7 | uncertain · edited · holds the words");
});

test("a piece names its service, and is a link only if its file is on this machine", () => {
  const pieces = [
    { text: "tea\x1b\u202e\n pot ", file: "/stock/a.go", line: 3, service: "stock" },
    { text: " " },
    { text: "Ann", source: "environment variable USER" },
    { text: "motd", file: "remote:/etc/motd", line: 1 },
    { text: "=" },
    { text: "13" },
  ];
  const shown = section({ pieces }, "Pieces");
  assert.deepEqual(words(shown), [
    String.raw`"tea\u001b\u202e pot" | stock: a.go:3`,
    '"Ann" | environment variable USER',
    '"motd" | motd:1',
    '"13" | source unknown',
  ]);
  assert.deepEqual(
    shown.map(({ place }) => place?.file),
    ["/stock/a.go", undefined, undefined, undefined],
  );
});

test("the stack comes before a long list of pieces", () => {
  const stack = [{ function: "f", file: "/app/a.go", line: 1 }];
  const labels = (count) => rows({ stack, pieces: Array(count).fill({ text: "a" }) }).map(({ label }) => label);
  assert.deepEqual(labels(3), ["main.go:7", "Pieces", "Stack"]);
  assert.deepEqual(labels(30), ["main.go:7", "Stack", "Pieces"]);
});

test("a hop links to both of its ends, and a pause names the other service", () => {
  const end = (service) => ({ service, time, file: `/${service}/a.go`, line: 2 });
  const hops = [{ from: end("stock"), to: end("shop"), via: "an HTTP response" }];
  const [hop] = section({ hops }, "Between services");
  assert.deepEqual(words([hop]), ["stock → shop | an HTTP response"]);
  assert.deepEqual(
    hop.children.map(({ place }) => place.file),
    ["/stock/a.go", "/shop/a.go"],
  );
  const pause = { file: "/stock/a.go", line: 2, trigger: "request", run: { name: "stock", running: false } };
  assert.equal(words(rows({ pause }))[1], "Pause here next time | starts stock · at a.go:2");
});

test("the frames of libraries are folded, except for the first frame", () => {
  const stack = ["/lib/a", "/lib/b", "/lib/c", "/app/d", "/lib/e"].map((file) => ({ function: "f", file, line: 1 }));
  assert.deepEqual(words(section({ stack }, "Stack")), ["f | a:1", "2 outside frames", "f | d:1", "1 outside frame"]);
});

test("a line is followed through an edit", () => {
  const lines = ["say(a)", "", "new", "\tsay(a)", "end"];
  assert.equal(followLine(lines, { line: 3, excerpt: "  say(a)" }), 3);
  assert.equal(followLine(lines, { line: 3, excerpt: "gone" }), 2);
  assert.equal(followLine(lines, { line: 9 }), 4);
});
