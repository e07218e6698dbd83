// What goes wrong gets a message that says what to do, and leaves no process.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, createWriteStream, readFileSync, renameSync, writeFileSync } from "node:fs";
import { once } from "node:events";
import { join } from "node:path";
import { withServer } from "../harness/server.mjs";
import { keys, project, Window, write } from "../harness/window.mjs";

const test = withServer();

const click = (message, label) => message.locator(".monaco-button", { hasText: label }).click();

test("a missing or mismatched command", async (t, server) => {
  const window = await Window.during(t, server, project(server, "greeter"));
  renameSync(server.rtsearch, `${server.rtsearch}.real`);
  t.after(() => renameSync(`${server.rtsearch}.real`, server.rtsearch));
  for (const [script, problem] of [
    [undefined, "needs the rtsearch command, which is not installed"],
    [`echo '{"event":"version","revision":3}'`, "rtsearch is too old for this extension"],
    ["echo hello", "rtsearch does not answer as rtsearch does"],
  ]) {
    if (script) {
      writeFileSync(server.rtsearch, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    }
    await window.press(keys.find);
    assert.match(await (await window.message(problem)).innerText(), /go install .*@latest.*rtsearch\.path/);
    await window.dismiss();
  }

  const files = { ".vscode/settings.json": { "rtsearch.path": `${server.rtsearch}.real` } };
  const configured = await Window.during(t, server, project(server, "greeter", files));
  await configured.find("terminal:");
  await configured.pausedAt("main.main", "main.go", 18);
});

test("a compile error, and a program that ends with no match", async (t, server) => {
  const folder = project(server, "greeter", { "extra.go": "package main\n\nvar a = missing\nvar b = absent\n" });
  const window = await Window.during(t, server, folder);
  await window.find("unheard of");
  await click(
    await window.message("greeter does not compile. Fix this, and search again: extra.go:3:9: undefined: missing"),
    "Go to the Error",
  );
  await window.cursorAt("extra.go", 3);
  await window.ended();
  await window.expect(() => execFileSync(server.rtsearch, ["endpoints"], { cwd: folder, env: server.env }).length, 0);

  writeFileSync(join(folder, "extra.go"), "package main\n");
  await window.press(keys.next);
  await window.status('Searching for "unheard of"');

  // A restart that fails leaves the old program.
  const processes = window.processes();
  writeFileSync(join(folder, "extra.go"), "package main\n\nvar a = missing\nvar b = absent\n");
  await window.toolbar("Restart");
  await window.message("does not compile");
  await window.status('Searching for "unheard of"');
  assert.equal(await window.$(".notification-toast").count(), 1);
  await window.type("quit");
  await window.message('greeter ended, and "unheard of" was not found. Try a shorter piece');
  await window.ended();
  await window.gone(processes);
  await click(await window.message("does not compile"), "Show All");
  await window.$(".panel .view-line", "absent").waitFor();
  assert.equal(await window.$(".monaco-dialog-box").count(), 0);
});

test("during a build, the text can change, and Stop works", async (t, server) => {
  // The compiler waits until a line comes through the gate.
  const slow = '#!/bin/sh\ncase "$*" in *"-p main "*) read line <"$GATE";; esac\nexec "$@"\n';
  const folder = project(server, "greeter", { slow });
  const gate = join(folder, "gate");
  execFileSync("mkfifo", [gate]);
  chmodSync(join(folder, "slow"), 0o755);
  const source = join(folder, "main.go");
  const touch = () => writeFileSync(source, `${readFileSync(source)}// ${Math.random()}\n`);
  const env = { GATE: gate, GOFLAGS: `-toolexec=${join(folder, "slow")}` };
  write(folder, { ".vscode/settings.json": { "go.toolsEnvVars": env } });
  const window = await Window.during(t, server, folder);
  const compiling = async () => {
    const writer = createWriteStream(gate);
    await once(writer, "open");
    await window.status("Building greeter");
    return writer;
  };

  touch();
  await window.find("quit");
  let writer = await compiling();
  await window.command("rtsearch: Stop Searching");
  await window.find("terminal:");
  writer.end("\n");
  await window.pausedAt("main.main", "main.go", 18);
  await window.stop();

  touch();
  await window.press(keys.next);
  writer = await compiling();
  const { daemon } = window.rtsearch("status");
  await window.toolbar("Stop");
  await window.ended();
  await window.gone([daemon]);
  assert.equal((await once(writer.end("\n"), "error"))[0].code, "EPIPE", "the compiler is gone");
  assert.equal(await window.$(".notification-toast").count(), 0);
});

test("a file that is edited, and a daemon that dies or hangs", async (t, server) => {
  const window = await Window.during(t, server, project(server, "greeter"));
  await window.find("terminal:");
  await window.pausedAt("main.main", "main.go", 18);
  await window.$(".view-line", "package").click();
  await window.press("Enter");
  await window.find("quit");
  await window.type("Ann");
  await window.message("main.go has changed since the build");
  await window.command("File: Revert File");
  await window.find("terminal:");
  await window.status('Searching for "terminal:"');
  let processes = window.processes();
  process.kill(processes[0], "SIGKILL");
  const message = await window.message("The rtsearch daemon of greeter has died");
  await window.ended();
  await window.gone(processes);

  await click(message, "Search Again");
  await window.pausedAt("main.main", "main.go", 18);
  processes = window.processes();
  process.kill(processes[0], "SIGSTOP");
  await window.press(keys.next);
  await window.message("does not answer. Stop it, and search again");
  await window.toolbar("Stop");
  await window.ended();
  await window.gone(processes);
});

test("nothing outlasts the terminal, the extension host or the window", async (t, server) => {
  for (const end of [
    (window) => window.command("Terminal: Kill All Terminals").then(() => window.ended()),
    async () => {
      const hosts = execFileSync("pgrep", ["-g", String(server.process.pid), "-f", "type=extensionHost"]);
      String(hosts)
        .trim()
        .split("\n")
        .forEach((pid) => process.kill(Number(pid), "SIGKILL"));
    },
    (window) => window.close(),
  ]) {
    const window = await Window.during(t, server, project(server, "greeter"));
    await window.find("terminal:");
    await window.status("Paused at match 1");
    const processes = window.processes();
    await end(window);
    await window.gone(processes);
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
  const window = await Window.during(t, server, project(server, "several", files));
  for (const [{ name }, problem] of cases) {
    await window.command("Debug: Select and Start Debugging");
    await window.pick(name);
    await window.message(problem);
    await window.ended();
    assert.equal(await window.$(".monaco-dialog-box, .notification-toast").count(), 1);
    await window.dismiss();
  }
  await window.command("Debug: Select and Start Debugging");
  await window.pick("fifth");
  await window.message('"fifth" has a field "agrs", which rtsearch ignores');
});
