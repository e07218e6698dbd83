// The input box, the Matches view, and the commands that steer a search.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { plugin, withServer } from "./harness/server.mjs";
import { keys, project, Window } from "./harness/window.mjs";

const test = withServer();

test("the input box", async (t, server) => {
  const window = await Window.during(t, server, project(server, "greeter"));
  const holds = (text) => window.expect(() => window.input.inputValue(), text);
  const names = ["Match Case", "Match Whole Word", "Use Regular Expression"];
  const checked = () =>
    Promise.all(names.map(async (name) => (await window.toggle(name).getAttribute("aria-checked")) === "true"));
  const query = () => window.rtsearch("status").query;

  // It starts from the selection, and ignores case, as Ctrl+F does.
  await window.openFile("main.go", 2);
  await window.press("Shift+End");
  await window.$('[id="status.editor.selection"]', "12 selected").waitFor();
  await window.box();
  await holds("package main");
  await window.press("Enter");
  await window.status('Searching for "package main"');
  assert.deepEqual(query(), { text: "package main", ignoreCase: true });

  // A bad pattern stays in the box.
  await window.box();
  await window.input.fill("A(n+");
  await window.press("Alt+R");
  await window.$(".quick-input-message", "Bad pattern: missing closing ): `A(n+`. Fix it").waitFor();
  await window.press("Enter");
  await window.input.fill("A(n+)");
  await window.$(".quick-input-message", "earlier texts").waitFor();
  await window.press("Alt+W");
  await window.expect(checked, [false, true, true]);
  await window.toggle("Match Case").click();
  await window.$(".quick-input-box input:focus").waitFor();
  await window.expect(checked, [true, true, true]);
  await window.press("Enter");
  await window.status('Searching for "A(n+)"');
  assert.deepEqual(query(), { text: "A(n+)", wholeWord: true, regexp: true });
  await window.type("ann Anna Ann");
  await window.pausedAt("main.main", "main.go", 20);
  assert.equal(window.rtsearch("status").stop.match.start, 9);

  // A match selects nothing, which stray keys could replace.
  await window.$('[id="status.editor.selection"]', /Ln 20, Col 21\s*$/).waitFor();
  await window.box();
  await holds("A(n+)");
  await window.press("ArrowUp");
  await holds("package main");
  await window.expect(checked, [false, false, false]);
  await window.press("ArrowDown");
  await holds("A(n+)");
  await window.expect(checked, [true, true, true]);
  await window.press("Escape");
  await window.stop();

  // The history outlasts the window.
  await Promise.all([window.page.waitForEvent("load"), window.command("Developer: Reload Window")]);
  await window.ready();
  await window.command("View: Close All Editors");
  await window.box();
  await holds("A(n+)");
});

test("filters, muting and the Matches view", async (t, server) => {
  const window = await Window.during(t, server, project(server, "greeter"));
  const at = (n, line) => window.status(`Paused at match ${n}:`).then(() => window.pausedAt("main.", "main.go", line));
  await window.openFile("main.go");
  await window.$(".view-line", "package").click({ button: "right" });
  await window.$(".context-view .action-item", "Find Next in Runtime").waitFor();
  await window.$(".context-view .action-item", "Find in Runtime").hover();
  await window.press("Enter");
  await window.toggle("Match Case").waitFor();
  await window.input.fill("hello, A");
  await window.press("Enter");
  await window.status("Searching");
  await window.type("Ann\nAl\nAda\nAbe");
  await at(1, 11);
  await window.toolbar("Find Next in Runtime");
  await at(2, 13);
  await window.command("rtsearch: Find Next Origin in Runtime");
  await at(3, 11);
  await window.command("rtsearch: Find Next New Line in Runtime");
  await at(4, 21);
  await window.command("rtsearch: Mute This Line");
  await window.matches(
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
    await at(n, line);
  }
  const last = window.matchRows.filter({ hasText: 'main.go:22"hello, Ada"' });
  await last.hover();
  await last.locator('[aria-label="Mute Line"]').click();
  await window.expect(() => window.rtsearch("status").muted.map(({ line }) => line), [21, 22]);
  await window.command("rtsearch: Unmute All Lines");
  await window.expect(() => window.rtsearch("status").muted ?? [], []);

  // A click goes to an earlier match, or to a frame of its stack.
  await window.$(".pane-header", "Variables").click();
  await window.$(".pane-header", "Watch").click();
  const first = window.matchRows.filter({ hasText: 'main.go:11origin · "hello, Ann"' });
  await first.click();
  await window.cursorAt("main.go", 11);
  await window.highlight('"hello, "+name', '"hello, Ann"');
  await first.locator(".monaco-tl-twistie").click();
  await window.matchRows.filter({ hasText: "main.mainmain.go:21" }).click();
  await window.cursorAt("main.go", 21);

  // With the search stopped, the program stays paused, and can be searched again.
  await window.command("rtsearch: Stop Searching");
  await window.highlight("", "");
  await window.expect(() => window.rtsearch("status").query ?? "none", "none");
  await window.press(keys.next);
  await at(10, 22);
  await window.highlight("fmt.Println(reply)", '"hello, Ada\\n"');

  // The watch and the console are VS Code's own.
  await window.command("Debug Console: Focus on Debug Console View");
  await window.page.keyboard.insertText("visit * 10");
  await window.press("Enter");
  await window.$(".repl .evaluation-result", "30").waitFor();

  // A new run has a new list. It reads the line that the old one has left.
  await window.toolbar("Restart");
  await window.matches('main.go:11origin · "hello, Abe"');
  await window.stop();
});

test("the program's text stays text", async (t, server) => {
  const text = "$(zap) [x](command:a) ${command:b} <i>";
  const source = `package main\n\nfunc main() {\n\tprintln(${JSON.stringify(`${text}\n\u202e'\\`)})\n}\n`;
  const window = await Window.during(
    t,
    server,
    project(server, "greeter", { "main.go": `\uFEFF${source.replaceAll("\n", "\r\n").replace("\u202e", "\\u202e")}` }),
  );
  await window.find(text);
  await window.highlight(String.raw`"${text}\n\u202e'\\"`, String.raw`"${text}\n\u202e'\\"`);
  await window.status("Paused at match 1");
  assert.equal(await window.statusItem.locator(".codicon-zap").count(), 0);
  await window.press(keys.next);
  const message = await window.message("greeter ended, after 1 match of");
  assert.match((await message.innerText()).replaceAll("\u200b", ""), /\[x\]\(command:a\)/);
  assert.equal(await message.locator(".notification-list-item-message a").count(), 0);
});

test("the keys are none of VS Code's", async (t, server) => {
  const { keybindings } = JSON.parse(readFileSync(join(plugin, "package.json"), "utf8")).contributes;
  for (const system of ["X11; Linux x86_64", "Windows NT 10.0", "Macintosh"]) {
    const mac = system === "Macintosh";
    const options = {
      userAgent: `Mozilla/5.0 (${system}) AppleWebKit/537.36 Chrome/140.0 Safari/537.36`,
      permissions: ["clipboard-read"],
    };
    const window = await Window.during(t, server, project(server, "greeter"), options);
    await window.command("Preferences: Open Default Keyboard Shortcuts (JSON)");
    await window.$(".view-line", "Override").click();
    await window.press(mac ? "Meta+A" : "Control+A");
    await window.press("Control+C");
    const all = await window.page.evaluate(() => navigator.clipboard.readText());
    // The others work only in the extension's own input box.
    for (const binding of keybindings.filter(({ when }) => !when?.startsWith("rtsearch.asking && inQuickInput"))) {
      const key = (mac ? binding.mac : binding.key).replaceAll("+", "\\+");
      const users = all.matchAll(new RegExp(`"key": "${key}(?: [^"]+)?",\\s+"command": "([^"]+)"`, "g"));
      assert.deepEqual(
        Array.from(users, ([, command]) => command),
        [binding.command],
        `${key} on ${system}`,
      );
    }
    await window.close();
  }
});
