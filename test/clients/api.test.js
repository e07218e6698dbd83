// Replays the examples in docs/api.md and docs/dap.md against a daemon, with a plain websocket client.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import WebSocket from "ws";
import { cwd, startDaemon } from "./setup.js";

async function connect(t, url, token) {
  const ws = new WebSocket(url, { headers: { Authorization: `Bearer ${token}` } });
  const messages = on(ws, "message");
  t.after(() => ws.terminate());
  await once(ws, "open");
  const receive = async () => JSON.parse((await messages.next()).value[0]);
  return { send: (text) => ws.send(text), receive };
}

/** Reports whether `actual` contains all of `expected`. It may have more fields or elements; "…" matches any value. */
function contains(actual, expected) {
  if (expected === null || typeof expected !== "object") {
    return expected === "…" ? actual !== undefined : actual === expected;
  }
  return actual !== undefined && Object.entries(expected).every(([key, value]) => contains(actual[key], value));
}

/** Returns a manual page's example messages. "-->" marks a message to send, and "<--" a message to expect. */
function readExamples(page) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8").replaceAll('"/app/', `"${cwd}/`);
  return [...text.matchAll(/^ {4}(-->|<--) (.*(?:\n {8}.*)*)/gm)].map(([, arrow, json]) => ({ sent: arrow === "-->", json }));
}

/** Returns the values of the string constants in daemon/api/api.go whose names have a prefix. There must be some. */
function readConstants(prefix) {
  const source = readFileSync(new URL("../../daemon/api/api.go", import.meta.url), "utf8");
  const values = [...source.matchAll(new RegExp(`^\\t${prefix}\\w+ += "(\\w+)"`, "gm"))].map(([, value]) => value);
  assert.notEqual(values.length, 0, `daemon/api/api.go has no constant whose name starts with ${prefix}`);
  return values;
}

/** Sends and expects the examples in order. Other notifications may come in between, but no other responses. */
async function replay(client, examples) {
  for (const { sent, json } of examples) {
    if (sent) {
      client.send(json);
      continue;
    }
    const expected = JSON.parse(json);
    let message = await client.receive();
    while (!contains(message, expected)) {
      assert.ok(!("id" in message || message.type === "response"), `got ${JSON.stringify(message)}\nbefore ${json}`);
      message = await client.receive();
    }
  }
}

const timeout = 180_000;

test("the examples of docs/api.md", { timeout }, async (t) => {
  const { url, token } = startDaemon(t, "--lazy", "--", "wait");
  const examples = readExamples("api.md");
  await replay(await connect(t, url, token), examples);

  // Every method and notification that the API declares must have an example.
  const declared = [...readConstants("Method"), ...readConstants("Notify")];
  const shown = examples.map(({ json }) => JSON.parse(json).method);
  const missing = declared.filter((name) => !shown.includes(name));
  assert.deepEqual(missing, [], "these methods have no example");
});

test("the examples of docs/dap.md", { timeout }, async (t) => {
  const { url, token } = startDaemon(t, "--lazy", "--", "wait");
  const examples = readExamples("dap.md");
  assert.ok(examples.length > 0);
  await replay(await connect(t, `${url}/dap`, token), examples);
});

test("a wrong token is refused", { timeout }, async (t) => {
  const { url } = startDaemon(t, "--lazy");
  await assert.rejects(connect(t, url, "guess"), /401/);
});
