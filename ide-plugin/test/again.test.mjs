// What the next search gets: after an edit, a failed build, or the end of a program.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import WebSocket from "ws";
import { withServer } from "./harness/server.mjs";
import { project, Window, write } from "./harness/window.mjs";

const test = withServer();

test("a search after a failed restart builds again, and a mute follows its line", async (t, server) => {
  const window = await Window.during(t, server, project(server, "greeter"));
  const source = readFileSync(join(window.folder, "main.go"), "utf8");
  const muted = () => (window.rtsearch("status").muted ?? []).map(({ line }) => line);
  await window.find("terminal:");
  await window.pausedAt("main.main", "main.go", 18);
  await window.openFile("main.go", 11);
  await window.command("rtsearch: Mute This Line");
  await window.expect(muted, [11]);

  write(window.folder, { "main.go": `${source}var a = missing\n` });
  await window.toolbar("Restart");
  await window.message("Fix this, and search again");
  write(window.folder, { "main.go": `// One more line.\n${source.replace("terminal:", "console:")}` });
  await window.find("console:");
  await window.pausedAt("main.main", "main.go", 19);
  assert.deepEqual(muted(), [12]);

  write(window.folder, { "main.go": source.replace("hello, ", "hi, ") });
  await window.toolbar("Restart");
  await window.message(/the mute of .*main.go:12 is dropped/);
  await window.stop();
});

test("a search after another client's failed restart keeps the program", async (t, server) => {
  const window = await Window.during(t, server, project(server, "greeter"));
  const source = readFileSync(join(window.folder, "main.go"), "utf8");
  const terminal = spawn(server.rtsearch, ["run", "--json"], { cwd: window.folder, env: server.env });
  t.after(() => terminal.kill());
  const { url, token, program } = JSON.parse(await once(terminal.stdout, "data"));
  await window.find("absent");
  await window.status("Searching");

  write(window.folder, { "main.go": `${source}var a = missing\n` });
  const other = new WebSocket(`${url}?token=${token}`);
  t.after(() => other.close());
  await once(other, "open");
  other.send(JSON.stringify({ jsonrpc: "2.0", method: "restart" }));
  await window.expect(() => /missing/.test(window.rtsearch("status").error), true);
  write(window.folder, { "main.go": source });

  await window.find("hello, Eve");
  await window.status(/Searching.*hello, Eve/);
  assert.equal(window.rtsearch("status").program.pid, program);
  await window.toolbar("Disconnect");
  await window.ended();
  terminal.stdin.write("quit\n");
  await once(terminal, "exit");
});

test("after tests, a main package is not started unasked", async (t, server) => {
  const files = {
    "main_test.go":
      'package main\n\nimport "testing"\n\nfunc TestGreet(t *testing.T) {\n\tt.Log(greet("Tess", 1))\n}\n',
    "extra.go": "package main\n",
  };
  const window = await Window.during(t, server, project(server, "greeter", files));
  await window.openFile("main_test.go");
  await window.find("hello, Tess");
  await window.pausedAt("greet", "main.go", 11);
  await window.stop();

  // The match has opened a file of the main package.
  await window.find("hello, T");
  await window.status('Paused at match 1: "hello, T"');
  await window.stop();

  await window.openFile("extra.go");
  await window.find("terminal:");
  await window.pick(/greeter(?! tests)/);
  await window.pausedAt("main.main", "main.go", 18);
  await window.stop();
});
