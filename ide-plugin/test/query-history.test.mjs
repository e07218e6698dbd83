// Tests the stored history of the find box. These tests need no editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { QueryHistory } from "../src/query-history.ts";

test("a history from the first release, which had no toggle for bytes, is kept", () => {
  const kettle = { text: "kettle", ignoreCase: true, wholeWord: true, regexp: false };
  const digits = { text: String.raw`\d+ left`, ignoreCase: false, wholeWord: false, regexp: true };
  const stored = { "history.1": [kettle, digits] };
  const history = new QueryHistory({
    get: (key, otherwise) => stored[key] ?? otherwise,
    update: (key, value) => (stored[key] = value),
  });
  assert.deepEqual(history.queries, [kettle, digits]);

  const bytes = { ...kettle, fixed: true };
  history.add(bytes);
  assert.deepEqual(stored, { "history.1": [bytes, digits] });
});
