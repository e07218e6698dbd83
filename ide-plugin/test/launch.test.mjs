// Which program is searched, and how it is started.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { withServer } from "./harness/server.mjs";
import { keys, project, Window, write } from "./harness/window.mjs";

const test = withServer();

const launch = (...configurations) => ({ ".vscode/launch.json": { configurations } });

test("with no launch.json", async (t, server) => {
  // A link with a space in its name leads to the folder.
  const folder = project(server, "several");
  symlinkSync(folder, `${folder} linked`);
  const window = await Window.during(t, server, `${folder} linked`);

  // A library's file does not say which program is meant.
  await window.openFile("lib/lib.go");
  await window.find("==");
  const offered = async () =>
    (await window.$(".quick-input-list .label-name").allInnerTexts()).map((text) => text.trim());
  await window.expect(offered, ["other", "report", "lib tests"]);
  await window.pick("other");
  await window.pausedAt("lib.Title", "lib.go", 4);
  await window.highlight('"== "', '"== "');
  assert.equal(await window.$(".tab", "lib.go").count(), 1);
  await window.stop();

  // Find Next starts the same program again.
  await window.press(keys.next);
  await window.pausedAt("lib.Title", "lib.go", 4);
  assert.equal(window.rtsearch("status").name, "other");
  await window.stop();

  await window.openFile("cmd/report/main.go");
  await window.find("== ho");
  await window.highlight('"== " + s', '"== hoho"');
  await window.terminal("cwd=report edition=plain");
  await window.stop();

  await window.openFile("lib/lib_test.go");
  await window.find("== t");
  await window.highlight('"== " + s', '"== tested"');
  await window.stop();
});

test("a launch configuration", async (t, server) => {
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
  const window = await Window.during(t, server, project(server, "several", launch(configuration)));
  await window.find("hoho");
  await window.$(".debug-call-stack .monaco-list-row.selected", "strings.").waitFor();
  await window.terminal('args=["a b" "$HOME ${HOME} `id` >x" "" "--json"]');
  await window.terminal("env=re d,");
  await window.terminal("cwd=lib edition=deluxe");
  await window.stop();

  // F5 starts it with no search.
  await window.press("F5");
  await window.status("Running, not searching");
  await window.terminal("== hoho");
  await window.stop();
});

test("a configuration of the Go extension", async (t, server) => {
  const go = {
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
  const window = await Window.during(t, server, project(server, "several", { ...files, ...launch(go) }));
  await window.find("== ho");
  await window.highlight('"== " + s', '"== hoho"');
  await window.terminal('args=["one" "two three"]');
  await window.terminal("env=blue,#${env:HOME}");
  await window.terminal("cwd=report edition=deluxe stamp=v7");
  await window.stop();

  // Find Next sees a change to it.
  const configure = async (...configurations) => {
    // VS Code has read the file when it offers the one that is added here.
    const name = configurations.at(-1).args[0];
    write(window.folder, launch(...configurations, { ...go, name, mode: "exec" }));
    await window.until(name, async () => {
      await window.command("Debug: Select and Start Debugging");
      await window.$(".quick-input-list .monaco-list-row", go.name).waitFor();
      const offered = await window.$(".quick-input-list .monaco-list-row", name).count();
      await window.press("Escape");
      return offered;
    });
  };
  await configure({ ...go, args: ["changed"] });
  await window.press(keys.next);
  await window.terminal('args=["changed"]');
  await window.status("Paused");

  // A second program runs beside it.
  await configure(go, {
    name: "Own",
    type: "rtsearch",
    request: "launch",
    from: go.name,
    args: ["four"],
    env: { SHAPE: "flat" },
  });
  await window.command("rtsearch: Find in Runtime of Another Program...");
  await window.toggle("Match Case").waitFor();
  await window.input.fill("flat");
  await window.press("Enter");
  await window.pick("Own");
  // VS Code keeps its focus on the one that was paused first, and so do the commands.
  await window.status('report-2: Paused at match 1: "flat"');
  await window.highlight('"== " + s', '"== hoho"');
  await window.toolbar("Stop");
  await window.matchRows.filter({ hasText: '"flat"' }).click();
  await window.highlight('os.Getenv("SHAPE")', '"flat"');
  await window.toolbar("Continue");
  await window.terminal('args=["four"]');
  await window.terminal("env=blue,flat");
  await window.stop();
});

test("a daemon from a terminal is joined, and left running", async (t, server) => {
  const window = await Window.during(t, server, project(server, "greeter"));
  const terminal = spawn(server.rtsearch, ["run", "--json"], { cwd: window.folder, env: server.env });
  t.after(() => terminal.kill());
  await once(terminal.stdout, "data");

  await window.find("hello, Eve");
  await window.status("Searching");
  terminal.stdin.write("Eve\n");
  await window.pausedAt("main.greet", "main.go", 11);

  // What the terminal does shows in the editor.
  assert.equal(window.rtsearch("next").line, 13);
  await window.matches('main.go:11origin · "hello, Eve"', 'main.go:13"hello, Eve"');
  window.rtsearch("continue");
  await window.status("Running");
  await window.press(keys.next);
  await window.status("Searching");
  await window.toolbar("Disconnect");
  await window.ended();
  assert.equal(window.rtsearch("status").searching, false);
  terminal.stdin.write("Eve\nquit\n");
  assert.deepEqual(await once(terminal, "exit"), [0, null]);
});

test("a process is attached to, and left running", async (t, server) => {
  const attach = { name: "Attach", type: "rtsearch", request: "attach", processId: "${input:pid}" };
  const inputs = [{ id: "pid", type: "promptString", description: "Which process?" }];
  const folder = project(server, "greeter", { ".vscode/launch.json": { configurations: [attach], inputs } });
  await once(spawn(server.rtsearch, ["build", "-o", "greeter"], { cwd: folder, env: server.env }), "exit");
  const program = spawn(join(folder, "greeter"));
  t.after(() => program.kill());

  const window = await Window.during(t, server, folder);
  await window.find("hello, Eve");
  await window.$(".quick-input-message", "Which process?").waitFor();
  await window.input.fill(String(program.pid));
  await window.press("Enter");
  await window.status("Searching");
  program.stdin.write("Eve\n");
  await window.highlight('"hello, "+name', '"hello, Eve"');
  const [daemon] = window.processes();
  await window.toolbar("Disconnect");
  await window.gone([daemon]);
  program.stdin.write("Eve\nquit\n");
  assert.deepEqual(await once(program, "exit"), [0, null]);
});
