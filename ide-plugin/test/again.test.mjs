// What the next search gets: after an edit, a failed build, or the end of a program.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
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
