// A whole search, as a newcomer makes it.

import assert from "node:assert/strict";
import { withServer } from "./harness/server.mjs";
import { keys, project, Window } from "./harness/window.mjs";

const test = withServer();

test("from a cold start to stop", async (t, server) => {
  const window = await Window.during(t, server, project(server, "greeter"));
  await window.openFile("main.go", 22);
  await window.find("hello, Ann");
  await window.status('Searching for "hello, Ann"');
  await window.terminal("terminal: true");

  // Before the expression stand characters of two, three and four bytes.
  await window.type("Ann");
  await window.pausedAt("main.greet", "main.go", 11);
  // The callers come with the top frame. Fetched later, they can leave the next stop with no frame selected.
  assert.match(await window.$(".debug-call-stack").innerText(), /main\.main/);
  await window.highlight('"hello, "+name', '"hello, Ann"');
  await window.status('Paused at match 1: "hello, Ann"');
  await window.$(".debug-variables .monaco-list-row", /name.*"Ann"/).waitFor();
  assert.doesNotMatch(await window.$(".debug-call-stack").innerText(), /agent|probe/i);

  await window.press(keys.next);
  await window.pausedAt("main.greet", "main.go", 13);
  await window.highlight("greeting", '"hello, Ann"');

  await window.toolbar("Step Over");
  await window.pausedAt("main.main", "main.go", 21);
  await window.highlight("", "");
  await window.status(/^\s*Paused\s*$/);

  await window.openFile("main.go", 12);
  await window.press("F9");
  await window.$(".codicon-debug-breakpoint").first().waitFor();
  await window.toolbar("Continue");
  await window.status("Running, not searching");
  await window.terminal("hello, Ann");
  await window.type("Bob");
  await window.pausedAt("main.greet", "main.go", 12);
  await window.$(".debug-call-stack", /Paused on breakpoint/i).waitFor();
  await window.press("F9");
  await window.$(".glyph-margin-widgets .codicon-debug-stackframe:not(.codicon-debug-breakpoint)").waitFor();

  // Paused, it resumes. Running, it stays the same process, and the key works from its terminal.
  const processes = window.processes();
  await window.find("nobody");
  await window.status('Searching for "nobody"');
  await window.type("Cy");
  await window.terminal("hello, Cy");
  await window.find("Dee");
  await window.status('Searching for "Dee"');
  await window.type("Dee");
  await window.pausedAt("main.main", "main.go", 20);
  await window.highlight("lines.Scan()", '"Dee\\n"');
  await window.matches('main.go:20origin · "Dee\\n"');
  assert.deepEqual(window.processes(), processes);

  await window.stop();
  await window.highlight("", "");
  await window.terminal("hello, Cy");
  assert.deepEqual(await window.$(".notification-toast").allInnerTexts(), []);
});
