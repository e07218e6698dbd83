import assert from "node:assert/strict";
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import WebSocket from "ws";
import { cwd, detach } from "./setup.js";

async function connect(t, url, token) {
  const ws = new WebSocket(url, { headers: { Authorization: `Bearer ${token}` } });
  const messages = on(ws, "message");
  t.after(() => ws.terminate());
  await once(ws, "open");
  const receive = async () => JSON.parse((await messages.next()).value[0]);
  return { send: (text) => ws.send(text), receive };
}

/** Reports whether actual has all that expected has. A list may go on, and "…" is anything. */
function covers(actual, expected) {
  if (expected === null || typeof expected !== "object") {
    return expected === "…" ? actual !== undefined : actual === expected;
  }
  return actual !== undefined && Object.entries(expected).every(([key, value]) => covers(actual[key], value));
}

function examples(page) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8").replaceAll('"/app/', `"${cwd}/`);
  return [...text.matchAll(/^ {4}(-->|<--) (.*(?:\n {8}.*)*)/gm)].map(([, arrow, json]) => ({ sent: arrow === "-->", json }));
}

/** Sends a page's examples in order, and expects its answers in order, among others. */
async function replay(client, list) {
  for (const { sent, json } of list) {
    if (sent) {
      client.send(json);
      continue;
    }
    const expected = JSON.parse(json);
    for (let message; !covers((message = await client.receive()), expected); ) {
      assert.ok(!("id" in message || message.type === "response"), `got ${JSON.stringify(message)}\nbefore ${json}`);
    }
  }
}

const timeout = 180_000;

test("the examples of docs/api.md", { timeout }, async (t) => {
  const { url, token } = detach(t, "--lazy", "--", "wait");
  const list = examples("api.md");
  await replay(await connect(t, url, token), list);

  const methods = readFileSync(new URL("../../daemon/api/api.go", import.meta.url), "utf8").matchAll(/^\t(?:Method|Notify)\w+ += "(\w+)"/gm);
  const shown = list.map(({ json }) => JSON.parse(json).method);
  const missing = [...methods].map(([, name]) => name).filter((name) => !shown.includes(name));
  assert.deepEqual(missing, [], "these have no example");
});

test("the examples of docs/dap.md", { timeout }, async (t) => {
  const { url, token } = detach(t, "--lazy", "--", "wait");
  const list = examples("dap.md");
  assert.ok(list.length > 0);
  await replay(await connect(t, `${url}/dap`, token), list);
});

test("a wrong token is refused", { timeout }, async (t) => {
  const { url } = detach(t, "--lazy");
  await assert.rejects(connect(t, url, "guess"), /401/);
});
