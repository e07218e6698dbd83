// Tests a configuration that reaches its program through a command. cmd/rtsearch has the tests with real containers.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { withServer } from "../harness/server.mjs";
import { copyProject, keys, Window } from "../harness/window.mjs";

const test = withServer({ trust: true });

test("a program elsewhere is searched and asked, once the folder is trusted", async (t, server) => {
  // The other machine has its own daemons and records, and a binary whose source is gone.
  const elsewhere = mkdtempSync(join(server.tempFolder, "elsewhere-"));
  const variables = { XDG_CACHE_HOME: elsewhere, XDG_RUNTIME_DIR: elsewhere, TMPDIR: elsewhere };
  const built = copyProject(server, "greeter");
  execFileSync(server.rtsearch, ["build", "-o", join(elsewhere, "greeter")], { cwd: built, env: server.env });
  rmSync(built, { recursive: true });
  const options = { cwd: elsewhere, env: { ...server.env, ...variables } };
  const remote = spawn(server.rtsearch, ["exec", "--", "./greeter"], options);
  t.after(() => remote.kill());
  await once(remote.stdout, "data");

  const marker = join(elsewhere, "entered");
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const via = ["sh", "-c", `touch ${marker}; cd /; exec env "$@"`, "sh", ...settings, server.rtsearch];
  const launch = { configurations: [{ name: "Elsewhere", type: "rtsearch", request: "attach", via }] };
  const window = await Window.openForTest(t, server, copyProject(server, "greeter", { ".vscode/launch.json": launch }));
  await window.openFile("main.go");
  await window.press(keys.find);
  await window.waitForNotification("Trust the folder, and search again");
  assert.ok(!existsSync(marker));
  await window.trustFolder();

  await window.find("hello, Ann");
  await window.waitForStatus("Searching");
  remote.stdin.write("Ann\n");
  await window.waitForPause("main.greet", "main.go", 11);
  await window.waitForHighlight('"hello, "+name', '"hello, Ann"');

  const ask = async (text, line) => {
    await window.openFile("main.go", 1);
    await window.runCommand("rtsearch: Show the Code Behind a Text...");
    await window.locate(".quick-input-title", "Show the Code Behind a Text").waitFor();
    await window.page.keyboard.insertText(text);
    await window.press("Enter");
    await window.waitForCursor("main.go", line);
  };
  await ask("terminal: false", 18);

  // The program runs on after the editor has left, and its record still answers when it has ended.
  await window.clickToolbar("Disconnect");
  await window.waitForSessionEnd();
  remote.stdin.write("quit\n");
  assert.deepEqual(await once(remote, "exit"), [0, null]);
  await ask("hello, Ann", 11);
});
