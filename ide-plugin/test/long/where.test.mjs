// Tests the way back from a text to its code: the terminal's links and selection, the clipboard, and the Answer view.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  answerKeys,
  answerRows,
  clickLink,
  clickWord,
  copyPriceLine,
  copyShop,
  hoverLink,
  selectInTerminal,
  waitForAnswer,
  waitForSummary,
  withClipboard,
} from "../harness/answer.mjs";
import { withServer } from "../harness/server.mjs";
import { copyProject, keys, Window, writeFiles } from "../harness/window.mjs";

const test = withServer({ settings: { "remote.autoForwardPorts": false } });

test("from the shop's log and its page to the code, and a pause there", async (t, server) => {
  const window = await Window.openForTest(t, server, copyShop(server), withClipboard);
  await window.find("no such text");
  await window.waitForTerminal(/\d\d:\d\d:\d\d the shop is open/);

  await hoverLink(window, "127.0.0.1", "Follow link");
  await clickLink(window, "the shop is open");
  await window.waitForCursor("main.go", 50);
  await waitForAnswer(window, "main.go:50, holds the format of the text", "Pause here next time, restarts shop");
  await answerRows(window, "main.go:21").first().click();
  await window.waitForCursor("main.go", 21);

  const tab = await copyPriceLine(window);
  await window.press(answerKeys.where);
  await window.waitForCursor("en.json", 6);
  await waitForAnswer(
    window,
    "en.json:6, holds the words of the text, in a file that the program reads",
    "Pause here next time, at locale.go:43 · with no restart",
    "Pieces",
    '"€49.00", locale.go:48',
    '"·", page.html:14',
    '"Only", en.json:6',
    '"3", locale.go:43',
    '"left in stock", en.json:6',
    "Stack, TIME",
    "main.loadLocales, locale.go:21",
  );
  await answerRows(window, "€49.00").click();
  await window.waitForCursor("locale.go", 48);
  await window.press("ArrowDown");
  await window.press("Enter");
  await window.waitForCursor("page.html", 14);

  const processes = window.processIds();
  await answerRows(window, "Pause here next time").click();
  await window.waitForNotification("Repeat the request, to pause at locale.go:43");
  await window.waitForStatus(/Searching for .*left in stock/);
  const reloaded = tab.reload();
  await window.waitForPause("Count", "locale.go", 43);
  const files = window.locate(".debug-call-stack .stack-frame .file-name", /locale\.go|page\.html/);
  const isClipped = (names) => names.map((name) => name.scrollWidth > name.clientWidth);
  await window.waitForValue(() => files.evaluateAll(isClipped), [false, false, false]);
  await window.clickToolbar("Continue");
  await reloaded;
  assert.deepEqual(window.processIds(), processes);

  // A clipboard that is too large for the daemon is refused, and the program runs on.
  await window.page.evaluate(() => navigator.clipboard.writeText("kettle ".repeat(200_000)));
  await window.runCommand("rtsearch: Show the Code Behind the Copied Text");
  await window.waitForNotification("The text is too long");
  await window.dismissNotifications();
  await window.page.evaluate(() => navigator.clipboard.writeText("my own copy"));

  // The line from start-up never comes again. The box ignores case, and the selection does not touch the clipboard.
  await selectInTerminal(window, "shop is open");
  await window.press(keys.find);
  await window.waitForValue(() => window.input.inputValue(), "shop is open");
  assert.equal(await window.page.evaluate(() => navigator.clipboard.readText()), "my own copy");
  await window.input.fill("SHOP is open");
  await window.press("Enter");
  await waitForSummary(window, /shop has shown "shop is open" already, at [\d:]+\. The search goes on/);
  await waitForAnswer(window, "main.go:50, holds the format of the text");
  await window.locate(".welcome-view-content", "has been shown already").waitFor();
  await window.waitForStatus(/Searching for .*SHOP is open/);

  // The record outlasts the program, and a pause starts it again.
  await window.stopSession();
  await clickLink(window, "the shop is open");
  await waitForAnswer(window, "main.go:50, holds the format of the text", "Pause here next time, starts shop");
  await window.waitForCursor("main.go", 50);
  await window.press(answerKeys.pause);
  await window.waitForPause("run", "main.go", 50);
  await window.stopSession();
});

test("a program that the user has started in a terminal", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "notices"), withClipboard);
  const ask = async (text) => {
    await window.runCommand("rtsearch: Show the Code Behind a Text...");
    await window.locate(".quick-input-title", "Show the Code Behind a Text").waitFor();
    await window.input.fill(text);
    await window.press("Enter");
  };
  await ask("anything");
  await window.waitForNotification("No program here has left a record");
  await window.dismissNotifications();

  await window.runCommand("Terminal: Create New Terminal");
  await window.typeInTerminal(`PS1='> '; clear; ${server.rtsearch} run --json -o ../events; echo shell is" "back`);
  await window.waitForTerminal("command:b");

  // This is a later row of a wrapped line, which starts with a colour.
  await clickLink(window, "item item");
  await window.waitForCursor("main.go", 12);
  await window.typeInTerminal("a"); // Only a program that has read twice is expected to read again.
  await clickLink(window, "main.go:3", "Open file");
  await window.waitForCursor("main.go", 3);

  await selectInTerminal(window, "$(zap) **loud** [a](command:b)");
  await window.page.mouse.down({ button: "right" });
  await window.page.mouse.up({ button: "right" });
  await window.page.getByRole("menuitem", { name: "Show the Code Behind the Selection" }).hover();
  await window.press("Enter");
  await window.waitForCursor("main.go", 14);
  await waitForSummary(window, '"$(zap) **loud** [a](command:b)"');
  await answerRows(window, "$(zap) **loud** [a]").waitFor();
  assert.equal(await window.locate(".auxiliarybar :is(.codicon-zap, .message a, strong)").count(), 0);

  await window.typeInTerminal("abc");
  await selectInTerminal(window, "3 letters accepted");
  await window.press(answerKeys.where);
  await window.waitForCursor("main.go", 16);
  await ask("parcel of 3 letters rejected");
  await waitForSummary(window, 'The nearest text is "parcel of 3 letters');

  // The pause joins the program, which runs on.
  const processes = window.processIds();
  await window.press(answerKeys.pause);
  await window.waitForStatus(/Searching for/);
  await window.runCommand("Terminal: Focus on Terminal View");
  await window.typeInTerminal("abcd");
  await window.waitForPause("main.main", "main.go", 16);
  assert.deepEqual(window.processIds(), processes);
  await window.clickToolbar("Disconnect");
  await window.waitForSessionEnd();

  await ask("quince jelly");
  await waitForSummary(window, 'notices has not shown "quince jelly", or anything like it.');

  // After the program, its lines are links still, also into an edited file. The shell's lines are VS Code's again.
  await window.typeInTerminal("quit");
  await window.waitForTerminal("shell is back");
  const source = readFileSync(join(window.folder, "main.go"), "utf8");
  writeFiles(window.folder, { "main.go": `// One more line.\n${source}` });
  await window.locate(".view-line", "One more line").waitFor();
  await clickLink(window, "4 letters");
  await waitForSummary(window, "main.go has changed since the run");
  await window.waitForCursor("main.go", 17);
  await waitForSummary(window, "The last run of notices");
  await clickWord(window, "shell");
  await window.waitForValue(() => window.input.inputValue(), "shell");
  await window.press("Escape");

  // A pause runs the user's command line again.
  await ask("looks like a compiler's message");
  await waitForAnswer(window, "main.go:13, edited · holds the words of the text");
  await window.press(answerKeys.pause);
  await window.waitForPause("main.main", "main.go", 14);

  // A search for bytes alone does not see through the colour, and the history keeps the toggle.
  await window.openFindBox();
  await window.input.fill("warning: the queue");
  await window.press("Alt+B");
  await window.locate('.quick-input-widget [aria-label^="Match Bytes Only"][aria-checked="true"]').waitFor();
  await window.press("Enter");
  await window.waitForStatus(/Searching for .*warning: the queue/);
  assert.equal(window.runRtsearch("status").query.fixed, true);
  await window.openFindBox();
  assert.equal(await window.toggle("Match Bytes Only").getAttribute("aria-checked"), "true");
  await window.press("Escape");
  await window.stopSession();
});
