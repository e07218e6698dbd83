// Tests the find box, the Matches view, and the commands that control a search.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { extensionFolder, withServer } from "../harness/server.mjs";
import { keys, copyProject, Window } from "../harness/window.mjs";

const test = withServer();

test("the find box: selection, toggles, validation and history", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  const waitForInput = (text) => window.waitForValue(() => window.input.inputValue(), text);
  const names = ["Match Case", "Match Whole Word", "Use Regular Expression"];
  const checked = () =>
    Promise.all(names.map(async (name) => (await window.toggle(name).getAttribute("aria-checked")) === "true"));
  const query = () => window.runRtsearch("status").query;

  // The box starts with the selected text, and ignores case, as Ctrl+F does.
  await window.openFile("main.go", 2);
  await window.press("Shift+End");
  await window.locate('[id="status.editor.selection"]', "12 selected").waitFor();
  await window.openFindBox();
  await waitForInput("package main");
  await window.press("Enter");
  await window.waitForStatus('Searching for "package main"');
  assert.deepEqual(query(), { text: "package main", ignoreCase: true });

  // An invalid pattern keeps the box open, and shows the error.
  await window.openFindBox();
  await window.input.fill("A(n+");
  await window.press("Alt+R");
  await window.locate(".quick-input-message", "Bad pattern: missing closing ): `A(n+`. Fix it").waitFor();
  await window.press("Enter");
  await window.input.fill("A(n+)");
  await window.locate(".quick-input-message", "earlier texts").waitFor();
  await window.press("Alt+W");
  await window.waitForValue(checked, [false, true, true]);
  await window.toggle("Match Case").click();
  await window.locate(".quick-input-box input:focus").waitFor();
  await window.waitForValue(checked, [true, true, true]);
  await window.press("Enter");
  await window.waitForStatus('Searching for "A(n+)"');
  assert.deepEqual(query(), { text: "A(n+)", wholeWord: true, regexp: true });
  await window.typeInTerminal("ann Anna Ann");
  await window.waitForPause("main.main", "main.go", 20);
  assert.equal(window.runRtsearch("status").stop.match.start, 9);

  // A match does not select its expression, because stray keys would overwrite a selection.
  await window.locate('[id="status.editor.selection"]', /Ln 20, Col 21\s*$/).waitFor();
  await window.openFindBox();
  await waitForInput("A(n+)");
  await window.press("ArrowUp");
  await waitForInput("package main");
  await window.waitForValue(checked, [false, false, false]);
  await window.press("ArrowDown");
  await waitForInput("A(n+)");
  await window.waitForValue(checked, [true, true, true]);
  await window.press("Escape");
  await window.stopSession();

  // The history survives a reload of the window.
  await Promise.all([window.page.waitForEvent("load"), window.runCommand("Developer: Reload Window")]);
  await window.waitUntilReady();
  await window.runCommand("View: Close All Editors");
  await window.openFindBox();
  await waitForInput("A(n+)");
});

const counter = `package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

func parse(line string) (int, error) {
	for i := range 100 {
		_ = line[i%len(line)]
	}
	return strconv.Atoi(line)
}

func main() {
	fmt.Println("ready")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Println(parse(lines.Text()))
	}
}
`;

test("repeats, and the way back to an error's birth", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "greeter", { "main.go": counter }));
  await window.openFile("main.go");
  await window.find("dozen");
  await window.waitForTerminal("ready");
  await window.typeInTerminal("12");
  await window.waitForTerminal("12 <nil>");
  await window.typeInTerminal("dozen");
  for (const line of [19, 20, 12]) {
    await window.waitForPause("main.", "main.go", line);
    await window.press(keys.next);
  }
  await window.waitForStatus("passed over 199 repeats");

  await window.find("invalid syntax");
  await window.locate(".statusbar-item", "Error born at main.go:14 · Run on and pause there").waitFor();
  await window.press("Control+Shift+Alt+B");
  await window.locate(".notification-toast", "repeat what you typed").waitFor();
  await window.typeInTerminal("score");
  await window.waitForPause("main.parse", "main.go", 14);
  await window.locate(".debug-variables .monaco-list-row", /line.*"score"/).waitFor();
  await window.stopSession();
});

test("filters, muting and the Matches view", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  const waitForMatch = (n, line) =>
    window.waitForStatus(`Paused at match ${n}:`).then(() => window.waitForPause("main.", "main.go", line));
  await window.openFile("main.go");
  await window.locate(".view-line", "package").click({ button: "right" });
  await window.locate(".context-view .action-item", "Find Next in Runtime").waitFor();
  await window.locate(".context-view .action-item", "Find in Runtime").hover();
  await window.press("Enter");
  await window.toggle("Match Case").waitFor();
  await window.input.fill("hello, A");
  await window.press("Enter");
  await window.waitForStatus("Searching");
  await window.typeInTerminal("Ann\nAl\nAda\nAbe");
  await waitForMatch(1, 11);
  await window.clickToolbar("Find Next in Runtime");
  await waitForMatch(2, 13);
  await window.runCommand("rtsearch: Find Next Origin in Runtime");
  await waitForMatch(3, 11);
  await window.runCommand("rtsearch: Find Next New Line in Runtime");
  await waitForMatch(4, 21);
  await window.runCommand("rtsearch: Mute This Line");
  await window.waitForMatches(
    'main.go:11origin · "hello, Ann"',
    'main.go:13"hello, Ann"',
    'main.go:11origin · "hello, Al"',
    'main.go:21muted · "hello, Al"',
  );
  for (const [n, line] of [
    [5, 22],
    [6, 22],
    [7, 11],
    [8, 13],
    [9, 22],
  ]) {
    await window.press(keys.next);
    await waitForMatch(n, line);
  }
  const last = window.matchRows.filter({ hasText: 'main.go:22"hello, Ada"' });
  await last.hover();
  await last.locator('[aria-label="Mute Line"]').click();
  await window.waitForValue(() => window.runRtsearch("status").muted.map(({ line }) => line), [21, 22]);
  await window.runCommand("rtsearch: Unmute All Lines");
  await window.waitForValue(() => window.runRtsearch("status").muted ?? [], []);

  // A click goes to an earlier match, or to a frame of its stack.
  await window.locate(".pane-header", "Variables").click();
  await window.locate(".pane-header", "Watch").click();
  const first = window.matchRows.filter({ hasText: 'main.go:11origin · "hello, Ann"' });
  await first.click();
  await window.waitForCursor("main.go", 11);
  await window.waitForHighlight('"hello, "+name', '"hello, Ann"');
  await first.locator(".monaco-tl-twistie").click();
  await window.matchRows.filter({ hasText: "main.mainmain.go:21" }).click();
  await window.waitForCursor("main.go", 21);

  // With the search stopped, the program stays paused, and can be searched again.
  await window.runCommand("rtsearch: Stop Searching");
  await window.waitForHighlight("", "");
  await window.waitForValue(() => window.runRtsearch("status").query ?? "none", "none");
  await window.press(keys.next);
  await waitForMatch(10, 22);
  await window.waitForHighlight("fmt.Println(reply)", '"hello, Ada\\n"');

  // VS Code's own debug console evaluates expressions at a match.
  await window.runCommand("Debug Console: Focus on Debug Console View");
  await window.page.keyboard.insertText("visit * 10");
  await window.press("Enter");
  await window.locate(".repl .evaluation-result", "30").waitFor();

  // A restart clears the list. The new process reads the input line that the old process left unread.
  await window.clickToolbar("Restart");
  await window.waitForMatches('main.go:11origin · "hello, Abe"');
  await window.stopSession();
});

test("text from the program does not become a link, an icon or a variable", async (t, server) => {
  const text = "$(zap) [x](command:a) ${command:b} <i>";
  const source = `package main\n\nfunc main() {\n\tuse(${JSON.stringify(`${text}\n\u202e'\\`)})\n}\n\nfunc use(string) {}\n`;
  const window = await Window.openForTest(
    t,
    server,
    copyProject(server, "greeter", {
      "main.go": `\uFEFF${source.replaceAll("\n", "\r\n").replace("\u202e", "\\u202e")}`,
    }),
  );
  await window.find(text);
  await window.waitForHighlight(String.raw`"${text}\n\u202e'\\"`, String.raw`"${text}\n\u202e'\\"`);
  await window.waitForStatus("Paused at match 1");
  assert.equal(await window.statusItem.locator(".codicon-zap").count(), 0);
  await window.press(keys.next);
  const message = await window.waitForNotification("greeter ended, after 1 match of");
  assert.match((await message.innerText()).replaceAll("\u200b", ""), /\[x\]\(command:a\)/);
  assert.equal(await message.locator(".notification-list-item-message a").count(), 0);
});

test("the extension's keys do not collide with VS Code's default keys", async (t, server) => {
  const { keybindings } = JSON.parse(readFileSync(join(extensionFolder, "package.json"), "utf8")).contributes;
  for (const system of ["X11; Linux x86_64", "Windows NT 10.0", "Macintosh"]) {
    const mac = system === "Macintosh";
    const options = {
      userAgent: `Mozilla/5.0 (${system}) AppleWebKit/537.36 Chrome/140.0 Safari/537.36`,
      permissions: ["clipboard-read"],
    };
    const window = await Window.openForTest(t, server, copyProject(server, "greeter"), options);
    await window.runCommand("Preferences: Open Default Keyboard Shortcuts (JSON)");
    await window.locate(".view-line", "Override").click();
    await window.press(mac ? "Meta+A" : "Control+A");
    await window.press("Control+C");
    const defaultBindings = await window.page.evaluate(() => navigator.clipboard.readText());
    // Keys that work only in the find box cannot collide, and are left out.
    for (const binding of keybindings.filter(({ when }) => !when?.startsWith("rtsearch.asking && inQuickInput"))) {
      const key = (mac ? binding.mac : binding.key).replaceAll("+", "\\+");
      const boundCommands = defaultBindings.matchAll(
        new RegExp(`"key": "${key}(?: [^"]+)?",\\s+"command": "([^"]+)"`, "g"),
      );
      assert.deepEqual(
        Array.from(boundCommands, ([, command]) => command),
        keybindings.filter((own) => own.key === binding.key).map((own) => own.command),
        `${key} on ${system}`,
      );
    }
    await window.close();
  }
});
