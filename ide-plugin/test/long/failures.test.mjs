// Tests that each failure gets a message that says what to do, and leaves no process behind.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, createWriteStream, readFileSync, writeFileSync } from "node:fs";
import { once } from "node:events";
import { join } from "node:path";
import { withServer } from "../harness/server.mjs";
import { keys, copyProject, Window, writeFiles } from "../harness/window.mjs";

const test = withServer();

const clickButton = (message, label) => message.locator(".monaco-button", { hasText: label }).click();

test("a compile error, and a program that ends with no match", async (t, server) => {
  const folder = copyProject(server, "greeter", { "extra.go": "package main\n\nvar a = missing\nvar b = absent\n" });
  const window = await Window.openForTest(t, server, folder);
  await window.find("unheard of");
  await clickButton(
    await window.waitForNotification(
      "greeter does not compile. Fix this, and search again: extra.go:3:9: undefined: missing",
    ),
    "Go to the Error",
  );
  await window.waitForCursor("extra.go", 3);
  await window.waitForSessionEnd();
  await window.waitForValue(
    () => execFileSync(server.rtsearch, ["endpoints"], { cwd: folder, env: server.env }).length,
    0,
  );

  writeFileSync(join(folder, "extra.go"), "package main\n");
  await window.press(keys.next);
  await window.waitForStatus('Searching for "unheard of"');

  // A restart that fails leaves the old program running.
  const processes = window.processIds();
  writeFileSync(join(folder, "extra.go"), "package main\n\nvar a = missing\nvar b = absent\n");
  await window.clickToolbar("Restart");
  await window.waitForNotification("does not compile");
  await window.waitForStatus('Searching for "unheard of"');
  assert.equal(await window.locate(".notification-toast").count(), 1);
  await window.typeInTerminal("quit");
  await window.waitForNotification('greeter ended, and "unheard of" was not found. Try a shorter piece');
  await window.waitForSessionEnd();
  await window.waitForExit(processes);
  await clickButton(await window.waitForNotification("does not compile"), "Show All");
  await window.locate(".panel .view-line", "absent").waitFor();
  assert.equal(await window.locate(".monaco-dialog-box").count(), 0);
});

test("during a build, the text can change, and Stop works", async (t, server) => {
  // This -toolexec script holds up the compilation of package main until a line is written to a named pipe.
  const slow = '#!/bin/sh\ncase "$*" in *"-p main "*) read line <"$GATE";; esac\nexec "$@"\n';
  const folder = copyProject(server, "greeter", { slow });
  const pipe = join(folder, "gate");
  execFileSync("mkfifo", [pipe]);
  chmodSync(join(folder, "slow"), 0o755);
  const source = join(folder, "main.go");
  const changeSource = () => writeFileSync(source, `${readFileSync(source)}// ${Math.random()}\n`);
  const env = { GATE: pipe, GOFLAGS: `-toolexec=${join(folder, "slow")}` };
  writeFiles(folder, { ".vscode/settings.json": { "go.toolsEnvVars": env } });
  const window = await Window.openForTest(t, server, folder);
  const waitForCompiler = async () => {
    const writer = createWriteStream(pipe);
    await once(writer, "open");
    await window.waitForStatus("greeter: Building");
    return writer;
  };

  changeSource();
  await window.find("quit");
  let writer = await waitForCompiler();
  await window.runCommand("rtsearch: Stop Searching");
  await window.find("terminal:");
  writer.end("\n");
  await window.waitForPause("main.main", "main.go", 18);
  await window.stopSession();

  changeSource();
  await window.press(keys.next);
  writer = await waitForCompiler();
  const { daemon } = window.runRtsearch("status");
  await window.clickToolbar("Stop");
  await window.waitForSessionEnd();
  await window.waitForExit([daemon]);
  assert.equal((await once(writer.end("\n"), "error"))[0].code, "EPIPE", "the compiler is gone");
  assert.equal(await window.locate(".notification-toast").count(), 0);
});

test("a file that is edited, and a daemon that dies or hangs", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  await window.find("terminal:");
  await window.waitForPause("main.main", "main.go", 18);
  await window.locate(".view-line", "package").click();
  await window.press("Enter");
  await window.find("quit");
  await window.typeInTerminal("Ann");
  await window.waitForNotification("main.go has changed since the build");
  await window.runCommand("File: Revert File");
  await window.find("terminal:");
  await window.waitForStatus('Searching for "terminal:"');
  let processes = window.processIds();
  process.kill(processes[0], "SIGKILL");
  const message = await window.waitForNotification("The rtsearch daemon of greeter has died");
  await window.waitForSessionEnd();
  await window.waitForExit(processes);

  await clickButton(message, "Search Again");
  await window.waitForPause("main.main", "main.go", 18);
  processes = window.processIds();
  process.kill(processes[0], "SIGSTOP");
  await window.press(keys.next);
  await window.waitForNotification("does not answer. Stop it, and search again");
  await window.clickToolbar("Stop");
  await window.waitForSessionEnd();
  await window.waitForExit(processes);
});

test("no process outlives the terminal, the extension host or the window", async (t, server) => {
  for (const end of [
    (window) => window.runCommand("Terminal: Kill All Terminals").then(() => window.waitForSessionEnd()),
    async () => {
      const hosts = execFileSync("pgrep", ["-g", String(server.process.pid), "-f", "type=extensionHost"]);
      String(hosts)
        .trim()
        .split("\n")
        .forEach((pid) => process.kill(Number(pid), "SIGKILL"));
    },
    (window) => window.close(),
  ]) {
    const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
    await window.find("terminal:");
    await window.waitForStatus("Paused at match 1");
    const processes = window.processIds();
    await end(window);
    await window.waitForExit(processes);
  }
});

test("a bad configuration", async (t, server) => {
  const own = { type: "rtsearch", request: "launch", program: "." };
  const cases = [
    [{ ...own, name: "first", program: "./cmd/typo" }, /"first", "program" is .*cmd\/typo, which does not exist/],
    [{ ...own, name: "second", from: "Nothing" }, /"from" is "Nothing", which is not a Go configuration/],
    [{ ...own, name: "third", program: "lib" }, /cannot be started. There is no main package in .*lib/],
    [
      { name: "fourth", type: "rtsearch", request: "attach" },
      /No program is running under rtsearch in .*"rtsearch run"/,
    ],
  ];
  const misspelt = { ...own, name: "fifth", program: "cmd/other", agrs: [] };
  const files = {
    ".vscode/launch.json": { configurations: [...cases.map(([configuration]) => configuration), misspelt] },
  };
  const window = await Window.openForTest(t, server, copyProject(server, "several", files));
  for (const [{ name }, problem] of cases) {
    await window.runCommand("Debug: Select and Start Debugging");
    await window.pick(name);
    await window.waitForNotification(problem);
    await window.waitForSessionEnd();
    assert.equal(await window.locate(".monaco-dialog-box, .notification-toast").count(), 1);
    await window.dismissNotifications();
  }
  await window.runCommand("Debug: Select and Start Debugging");
  await window.pick("fifth");
  await window.waitForNotification('"fifth" has a field "agrs", which rtsearch ignores');
});
