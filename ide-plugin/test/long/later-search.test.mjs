// Tests which program a later search gets: after an edit, after a failed build, and after a program has ended.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import WebSocket from "ws";
import { withServer } from "../harness/server.mjs";
import { copyProject, Window, writeFiles } from "../harness/window.mjs";

const test = withServer();

test("a search after a failed restart builds again, and a mute follows its line", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  const source = readFileSync(join(window.folder, "main.go"), "utf8");
  const mutedLines = () => (window.runRtsearch("status").muted ?? []).map(({ line }) => line);
  await window.find("terminal:");
  await window.waitForPause("main.main", "main.go", 18);
  await window.openFile("main.go", 11);
  await window.runCommand("rtsearch: Mute This Line");
  await window.waitForValue(mutedLines, [11]);

  writeFiles(window.folder, { "main.go": `${source}var a = missing\n` });
  await window.clickToolbar("Restart");
  await window.waitForNotification("Fix this, and search again");
  writeFiles(window.folder, { "main.go": `// One more line.\n${source.replace("terminal:", "console:")}` });
  await window.find("console:");
  await window.waitForPause("main.main", "main.go", 19);
  assert.deepEqual(mutedLines(), [12]);

  writeFiles(window.folder, { "main.go": source.replace("hello, ", "hi, ") });
  await window.clickToolbar("Restart");
  await window.waitForNotification(/the mute of .*main.go:12 is dropped/);
  await window.stopSession();
});

test("a search after another client's failed restart keeps the program", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  const source = readFileSync(join(window.folder, "main.go"), "utf8");
  const externalRun = spawn(server.rtsearch, ["run", "--json"], { cwd: window.folder, env: server.env });
  t.after(() => externalRun.kill());
  const { url, token, program } = JSON.parse(await once(externalRun.stdout, "data"));
  await window.find("absent");
  await window.waitForStatus("Searching");

  writeFiles(window.folder, { "main.go": `${source}var a = missing\n` });
  const otherClient = new WebSocket(`${url}?token=${token}`);
  t.after(() => otherClient.close());
  await once(otherClient, "open");
  otherClient.send(JSON.stringify({ jsonrpc: "2.0", method: "restart" }));
  await window.waitForValue(() => /missing/.test(window.runRtsearch("status").error), true);
  writeFiles(window.folder, { "main.go": source });

  await window.find("hello, Eve");
  await window.waitForStatus(/Searching.*hello, Eve/);
  assert.equal(window.runRtsearch("status").program.pid, program);
  await window.clickToolbar("Disconnect");
  await window.waitForSessionEnd();
  externalRun.stdin.write("quit\n");
  await once(externalRun, "exit");
});

test("after a search of tests, the user is asked before a main package is started", async (t, server) => {
  const files = {
    "main_test.go":
      'package main\n\nimport "testing"\n\nfunc TestGreet(t *testing.T) {\n\tt.Log(greet("Tess", 1))\n}\n',
    "extra.go": "package main\n",
  };
  const window = await Window.openForTest(t, server, copyProject(server, "greeter", files));
  await window.openFile("main_test.go");
  await window.find("hello, Tess");
  await window.waitForPause("greet", "main.go", 11);
  await window.stopSession();

  // The match has opened main.go, but the next search still runs the tests.
  await window.find("hello, T");
  await window.waitForStatus('Paused at match 1: "hello, T"');
  await window.stopSession();

  await window.openFile("extra.go");
  await window.find("terminal:");
  await window.pick(/greeter(?! tests)/);
  await window.waitForPause("main.main", "main.go", 18);
  await window.stopSession();
});
