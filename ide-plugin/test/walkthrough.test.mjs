// Walks through a whole search, as a new user would.

import assert from "node:assert/strict";
import { withServer } from "./harness/server.mjs";
import { keys, copyProject, Window } from "./harness/window.mjs";

const test = withServer();

test("from a cold start to stop", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  await window.openFile("main.go", 22);
  await window.find("hello, Ann");
  await window.waitForStatus('Searching for "hello, Ann"');
  await window.waitForTerminal("terminal: true");

  // Characters of two, three and four bytes precede the expression, which tests the conversion of columns.
  await window.typeInTerminal("Ann");
  await window.waitForPause("main.greet", "main.go", 11);
  // The callers must load together with the top frame, or else the next stop may have no frame selected.
  assert.match(await window.locate(".debug-call-stack").innerText(), /main\.main/);
  await window.waitForHighlight('"hello, "+name', '"hello, Ann"');
  await window.waitForStatus('Paused at match 1: "hello, Ann"');
  await window.locate(".debug-variables .monaco-list-row", /name.*"Ann"/).waitFor();
  assert.doesNotMatch(await window.locate(".debug-call-stack").innerText(), /agent|probe/i);

  await window.press(keys.next);
  await window.waitForPause("main.greet", "main.go", 13);
  await window.waitForHighlight("greeting", '"hello, Ann"');

  await window.clickToolbar("Step Over");
  await window.waitForPause("main.main", "main.go", 21);
  await window.waitForHighlight("", "");
  await window.waitForStatus(/^\s*greeter: Paused\s*$/);

  await window.openFile("main.go", 12);
  await window.press("F9");
  await window.locate(".codicon-debug-breakpoint").first().waitFor();
  await window.clickToolbar("Continue");
  await window.waitForStatus("Running, not searching");
  await window.waitForTerminal("hello, Ann");
  await window.typeInTerminal("Bob");
  await window.waitForPause("main.greet", "main.go", 12);
  await window.locate(".debug-call-stack", /Paused on breakpoint/i).waitFor();
  await window.press("F9");
  await window.locate(".glyph-margin-widgets .codicon-debug-stackframe:not(.codicon-debug-breakpoint)").waitFor();

  // A new search resumes a paused program, and does not restart a running one. The key also works in the terminal.
  const processes = window.processIds();
  await window.find("nobody");
  await window.waitForStatus('Searching for "nobody"');
  await window.typeInTerminal("Cy");
  await window.waitForTerminal("hello, Cy");
  await window.find("Dee");
  await window.waitForStatus('Searching for "Dee"');
  await window.typeInTerminal("Dee");
  await window.waitForPause("main.main", "main.go", 20);
  await window.waitForHighlight("lines.Scan()", '"Dee\\n"');
  await window.waitForMatches('main.go:20origin · "Dee\\n"');
  assert.deepEqual(window.processIds(), processes);

  await window.stopSession();
  await window.waitForHighlight("", "");
  await window.waitForTerminal("hello, Cy");
  assert.deepEqual(await window.locate(".notification-toast").allInnerTexts(), []);
});
