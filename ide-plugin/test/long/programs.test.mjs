// Tests that the window says which program is searched, for what, where it has paused, and why it has failed.

import assert from "node:assert/strict";
import { join } from "node:path";
import { extensionFolder, withServer } from "../harness/server.mjs";
import { copyProject, keys, Window } from "../harness/window.mjs";

const test = withServer({ settings: { "window.autoDetectColorScheme": true, "remote.autoForwardPorts": false } });

const viewport = { width: 1280, height: 820 };

/** Saves a picture in each theme, if the variable RTSEARCH_SCREENSHOTS is set. */
async function screenshots(window, state) {
  for (const colorScheme of process.env.RTSEARCH_SCREENSHOTS ? ["dark", "light"] : []) {
    await window.page.emulateMedia({ colorScheme });
    await window.locate(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`).waitFor();
    const path = join(extensionFolder, `.cache/screenshots/${colorScheme}-${state}.png`);
    await window.page.screenshot({ path, animations: "disabled" });
  }
}

const library = `package lib

import "fmt"

type dataTreeNavigator struct{}

func (d *dataTreeNavigator) GetMatchingNodes(s string) string {
	return fmt.Sprint("== ", s, 42)
}

func Title(s string) string {
	return new(dataTreeNavigator).GetMatchingNodes(s)
}
`;

const tests = `package lib

import "testing"

func TestTitleOfAnother(t *testing.T) {
	t.Log(Title("first"))
}

func TestTitle(t *testing.T) {
	t.Log(Title("second"))
}
`;

test("one test is searched for a pattern, with no launch.json", async (t, server) => {
  const folder = copyProject(server, "several", { "lib/lib.go": library, "lib/lib_test.go": tests });
  const window = await Window.openForTest(t, server, folder, { viewport });
  const submit = async (text) => {
    await window.toggle("Match Case").waitFor();
    await window.input.fill(text);
    await window.press("Enter");
  };
  await window.openFile("lib/lib_test.go");
  const lenses = window.locate(".codelens-decoration a:visible", "find in runtime");
  await window.waitForValue(() => lenses.count(), 2);
  await screenshots(window, "test-lens");
  await lenses.last().click();
  await window.toggle("Use Regular Expression").click();
  await window.locate(".quick-input-box input:focus").waitFor();
  await submit(String.raw`\w\d+`);
  await window.waitForPause("GetMatchingNodes", "lib.go", 8);
  await window.matchRows.filter({ hasText: "== second42" }).waitFor();
  await window.statusItem.filter({ hasText: String.raw`TestTitle: Paused at match 1: "\w\d+"` }).waitFor();
  await window.locate(".pane-header", String.raw`"\w\d+"`).waitFor();
  await window.waitForTerminal("rtsearch runs TestTitle: ./lib -test.run=^TestTitle$");

  // Neither the function nor the file of a frame is cut off, in a side bar of the default width.
  const frames = window.locate(".debug-call-stack .stack-frame", /lib(_test)?\.go/);
  assert.equal(await frames.count(), 3);
  const clipped = await frames.evaluateAll((rows) =>
    rows
      .filter((row) => [row, row.querySelector(".file-name")].some((part) => part.scrollWidth > part.clientWidth))
      .map((row) => row.textContent),
  );
  assert.deepEqual(clipped, []);
  await screenshots(window, "one-test");

  // The same test starts afresh in its session. Another test takes its place.
  await window.openFile("lib/lib_test.go", 10);
  await window.runCommand("rtsearch: Find in Runtime of This Test");
  await submit("second");
  await window.waitForStatus('TestTitle: Paused at match 1: "second"');
  await window.waitForHighlight('"second"', '"second"');
  assert.equal(await window.statusItem.count(), 1);
  await lenses.first().click();
  await submit("first");
  await window.waitForStatus('TestTitleOfAnother: Paused at match 1: "first"');
  await window.waitForHighlight('"first"', '"first"');
  assert.equal(await window.statusItem.count(), 1);
});

test("a program that fails to start shows its failure", async (t, server) => {
  const main = `package main

import "log"

func main() {
	log.Print("starting")
	log.Fatal("listen tcp :8080: bind: address already in use")
}
`;
  const configurations = [{ name: "Held", type: "rtsearch", request: "launch", program: ".", stopOnEntry: true }];
  const folder = copyProject(server, "greeter", { "main.go": main, ".vscode/launch.json": { configurations } });
  const window = await Window.openForTest(t, server, folder, { viewport });
  const failure = /greeter failed with exit code 1: .*address already in use/;

  // The failure is shown with no search too. The frame at the entry has no file, and must open none.
  await window.runCommand("Debug: Select and Start Debugging");
  await window.pick("Held");
  await window.locate(".debug-call-stack .stack-frame", "before the first instruction").waitFor();
  await window.clickToolbar("Continue");
  await window.waitForNotification(failure);
  await window.waitForSessionEnd();
  assert.equal(await window.locate(".tab").count(), 0);
  await window.dismissNotifications();

  await window.find("hello");
  await window.waitForStatus("Paused at the start");
  await window.press(keys.next);
  assert.doesNotMatch(await (await window.waitForNotification(failure)).innerText(), /shorter piece/);
  await window.waitForSessionEnd();
  await screenshots(window, "failure");
});
