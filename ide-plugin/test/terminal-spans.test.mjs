// Tests which parts of a terminal's line become links. These tests need no editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { linkableSpans } from "../src/terminal-spans.ts";

const spansOf = (line) =>
  linkableSpans(line, (path) => ["config.yaml", "/srv/données"].includes(path)).map(({ startIndex, length }) =>
    line.slice(startIndex, startIndex + length),
  );

test("a line with no link of VS Code is one link", () => {
  const line = "2027/01/01 14:03:11 🙂 GET /products/kettle from 127.0.0.1:4711 took 1.5ms";
  assert.deepEqual(spansOf(`  ${line} `), [line]);
  assert.deepEqual(spansOf(" ── "), []);
});

test("URLs, positions and files are left to VS Code", () => {
  assert.deepEqual(spansOf("open at http://localhost:80/a?b=c, they say"), ["open at", "they say"]);
  assert.deepEqual(spansOf("14:03:11 store/db.go:12:3: no rows"), ["14:03:11", ": no rows"]);
  assert.deepEqual(spansOf('{"caller":"main.go:12","msg":"up"}'), ['{"caller":', '","msg":"up"}']);
  assert.deepEqual(spansOf("at C:\\src\\a.go(7,2) in main"), ["at", "in main"]);
  assert.deepEqual(spansOf('File "a.py", line 3, in f'), ["File", ", in f"]);
  assert.deepEqual(spansOf("read config.yaml. Wrote /srv/données but not other.yaml"), [
    "read",
    "Wrote",
    "but not other.yaml",
  ]);
});
