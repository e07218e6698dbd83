// Tests which program is searched, and how it is started or joined.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { withServer } from "../harness/server.mjs";
import { keys, copyProject, Window, writeFiles } from "../harness/window.mjs";

const test = withServer();

const launchJSON = (...configurations) => ({ ".vscode/launch.json": { configurations } });

test("without a launch.json, the open file or the user chooses the program", async (t, server) => {
  // The folder is opened through a symbolic link with a space in its name.
  const folder = copyProject(server, "several");
  symlinkSync(folder, `${folder} linked`);
  const window = await Window.openForTest(t, server, `${folder} linked`);

  // The open file belongs to a library, so the user is asked which program to search.
  await window.openFile("lib/lib.go");
  await window.find("==");
  const offered = async () =>
    (await window.locate(".quick-input-list .label-name").allInnerTexts()).map((text) => text.trim());
  await window.waitForValue(offered, ["other", "report", "lib tests"]);
  await window.pick("other");
  await window.waitForPause("lib.Title", "lib.go", 4);
  await window.waitForHighlight('"== "', '"== "');
  assert.equal(await window.locate(".tab", "lib.go").count(), 1);
  await window.stopSession();

  // Find Next starts the same program again.
  await window.press(keys.next);
  await window.waitForPause("lib.Title", "lib.go", 4);
  assert.equal(window.runRtsearch("status").name, "other");
  await window.stopSession();

  await window.openFile("cmd/report/main.go");
  await window.find("== ho");
  await window.waitForHighlight('"== " + s', '"== hoho"');
  await window.waitForTerminal("cwd=report edition=plain");
  await window.stopSession();

  await window.openFile("lib/lib_test.go");
  await window.find("== t");
  await window.waitForHighlight('"== " + s', '"== tested"');
  await window.stopSession();
});

test("the fields of a launch configuration reach the program", async (t, server) => {
  const configuration = {
    name: "Report",
    type: "rtsearch",
    request: "launch",
    program: "${workspaceFolder}/cmd/report",
    args: ["a b", "$HOME ${HOME} `id` >x", "", "--json"],
    env: { COLOUR: "re d" },
    cwd: "lib",
    tags: "deluxe",
    scope: ["strings"],
  };
  const window = await Window.openForTest(t, server, copyProject(server, "several", launchJSON(configuration)));
  await window.find("hoho");
  await window.locate(".debug-call-stack .monaco-list-row.selected", "strings.").waitFor();
  await window.waitForTerminal('args=["a b" "$HOME ${HOME} `id` >x" "" "--json"]');
  await window.waitForTerminal("env=re d,");
  await window.waitForTerminal("cwd=lib edition=deluxe");
  await window.stopSession();

  // F5 starts the program without a search.
  await window.press("F5");
  await window.waitForStatus("Running, not searching");
  await window.waitForTerminal("== hoho");
  await window.stopSession();
});

test("a configuration of the Go extension is used, and can be inherited from", async (t, server) => {
  const goConfig = {
    name: "Go report",
    type: "go",
    request: "launch",
    mode: "auto",
    program: "${workspaceFolder}/cmd/report",
    args: "one 'two three'",
    env: { COLOUR: "blue" },
    envFile: "${workspaceFolder}/.env",
    buildFlags: "-tags deluxe -ldflags='-X main.stamp=v7' -trimpath",
  };
  const files = { ".env": "COLOUR=grey\nSHAPE=#\\${env:HOME}\n" };
  const window = await Window.openForTest(
    t,
    server,
    copyProject(server, "several", { ...files, ...launchJSON(goConfig) }),
  );
  await window.find("== ho");
  await window.waitForHighlight('"== " + s', '"== hoho"');
  await window.waitForTerminal('args=["one" "two three"]');
  await window.waitForTerminal("env=blue,#${env:HOME}");
  await window.waitForTerminal("cwd=report edition=deluxe stamp=v7");
  await window.stopSession();

  // Find Next picks up a change to the configuration.
  const rewriteLaunchJSON = async (...configurations) => {
    // An extra configuration is added as a marker. Once VS Code offers it, VS Code has read the new file.
    const name = configurations.at(-1).args[0];
    writeFiles(window.folder, launchJSON(...configurations, { ...goConfig, name, mode: "exec" }));
    await window.waitUntil(name, async () => {
      await window.runCommand("Debug: Select and Start Debugging");
      await window.locate(".quick-input-list .monaco-list-row", goConfig.name).waitFor();
      const offered = await window.locate(".quick-input-list .monaco-list-row", name).count();
      await window.press("Escape");
      return offered;
    });
  };
  await rewriteLaunchJSON({ ...goConfig, args: ["changed"] });
  await window.press(keys.next);
  await window.waitForTerminal('args=["changed"]');
  await window.waitForStatus("Paused");

  // A second program runs beside the first.
  await rewriteLaunchJSON(goConfig, {
    name: "Own",
    type: "rtsearch",
    request: "launch",
    from: goConfig.name,
    args: ["four"],
    env: { SHAPE: "flat" },
  });
  await window.runCommand("rtsearch: Find in Runtime of Another Program...");
  await window.toggle("Match Case").waitFor();
  await window.input.fill("flat");
  await window.press("Enter");
  await window.pick("Own");
  // VS Code keeps its focus on the program that paused first, and so do the commands.
  await window.waitForStatus('report-2: Paused at match 1: "flat"');
  await window.waitForHighlight('"== " + s', '"== hoho"');
  await window.clickToolbar("Stop");
  await window.matchRows.filter({ hasText: '"flat"' }).click();
  await window.waitForHighlight('os.Getenv("SHAPE")', '"flat"');
  await window.clickToolbar("Continue");
  await window.waitForTerminal('args=["four"]');
  await window.waitForTerminal("env=blue,flat");
  await window.stopSession();
});

test("a daemon from a terminal is joined, and left running", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  const externalRun = spawn(server.rtsearch, ["run", "--json"], { cwd: window.folder, env: server.env });
  t.after(() => externalRun.kill());
  await once(externalRun.stdout, "data");

  await window.find("hello, Eve");
  await window.waitForStatus("Searching");
  externalRun.stdin.write("Eve\n");
  await window.waitForPause("main.greet", "main.go", 11);

  // The editor shows the effect of commands that are run in a terminal.
  assert.equal(window.runRtsearch("next").line, 13);
  await window.waitForMatches('main.go:11origin · "hello, Eve"', 'main.go:13"hello, Eve"');
  window.runRtsearch("continue");
  await window.waitForStatus("Running");
  await window.press(keys.next);
  await window.waitForStatus("Searching");
  await window.clickToolbar("Disconnect");
  await window.waitForSessionEnd();
  assert.equal(window.runRtsearch("status").searching, false);
  externalRun.stdin.write("Eve\nquit\n");
  assert.deepEqual(await once(externalRun, "exit"), [0, null]);
});

test("a process is attached to, and left running", async (t, server) => {
  const attach = { name: "Attach", type: "rtsearch", request: "attach", processId: "${input:pid}" };
  const inputs = [{ id: "pid", type: "promptString", description: "Which process?" }];
  const folder = copyProject(server, "greeter", { ".vscode/launch.json": { configurations: [attach], inputs } });
  await once(spawn(server.rtsearch, ["build", "-o", "greeter"], { cwd: folder, env: server.env }), "exit");
  const program = spawn(join(folder, "greeter"));
  t.after(() => program.kill());

  const window = await Window.openForTest(t, server, folder);
  await window.find("hello, Eve");
  await window.locate(".quick-input-message", "Which process?").waitFor();
  await window.input.fill(String(program.pid));
  await window.press("Enter");
  await window.waitForStatus("Searching");
  program.stdin.write("Eve\n");
  await window.waitForHighlight('"hello, "+name', '"hello, Eve"');
  const [daemon] = window.processIds();
  await window.clickToolbar("Disconnect");
  await window.waitForExit([daemon]);
  program.stdin.write("Eve\nquit\n");
  assert.deepEqual(await once(program, "exit"), [0, null]);
});
