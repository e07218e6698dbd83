// Tests which rtsearch the extension runs. Unless a test installs one, the only rtsearch is that in the extension.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { answerKeys, selectInTerminal, waitForSummary } from "../harness/answer.mjs";
import { withServer } from "../harness/server.mjs";
import { copyProject, keys, Window } from "../harness/window.mjs";

const test = withServer();

const copiesOf = (server) => join(server.userFolder, "User/globalStorage/rtsearch.rtsearch/bin");

/** Writes a shell script, which is removed when the test ends. */
function writeScript(t, file, body) {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  t.after(() => fs.rmSync(file, { force: true }));
}

/** Takes the executable out of the extension until the test ends, and returns its new place. */
function moveExecutableAway(t, server) {
  const original = server.rtsearch;
  server.rtsearch = join(server.tempFolder, "moved");
  fs.renameSync(original, server.rtsearch);
  t.after(() => {
    fs.renameSync(server.rtsearch, original);
    server.rtsearch = original;
    fs.rmSync(copiesOf(server), { recursive: true, force: true });
  });
  return { original, moved: server.rtsearch };
}

/** Returns a script that runs the real rtsearch, but claims to know Go up to a release, and logs each daemon's start. */
function claimingGo(release, real, log) {
  const version = JSON.parse(execFileSync(real, ["version", "--json"]));
  return `case $1 in
version) echo '${JSON.stringify({ ...version, newestGo: release })}'; exit;;
@*) echo ${release} >>'${log}';;
esac
exec '${real}' "$@"`;
}

test("a search and an answer, with nothing installed but the extension", async (t, server) => {
  // Some tools that unpack an extension lose the executable bit.
  fs.chmodSync(server.rtsearch, 0o444);
  const [unused, recent] = ["unused", "recent"].map((name) => join(copiesOf(server), name));
  fs.mkdirSync(unused, { recursive: true });
  fs.mkdirSync(recent);
  fs.utimesSync(unused, 0, 0);

  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  await window.find("hello, Ann");
  await window.waitForTerminal("terminal: true");
  fs.chmodSync(server.rtsearch, 0o755);
  await window.typeInTerminal("Ann");
  await window.waitForPause("main.greet", "main.go", 11);
  await selectInTerminal(window, "terminal: true");
  await window.press(answerKeys.where);
  await waitForSummary(window, '"terminal: true"');
  await window.waitForCursor("main.go", 18);
  await window.stopSession();
  assert.deepEqual([fs.existsSync(unused), fs.existsSync(recent)], [false, true]);
});

test("a daemon from a terminal builds again after an update has removed the extension's files", async (t, server) => {
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  await window.runCommand("Terminal: Create New Terminal");
  await window.typeInTerminal("rtsearch run");
  await window.waitForTerminal("terminal: true");

  moveExecutableAway(t, server);
  const source = join(window.folder, "main.go");
  fs.writeFileSync(source, fs.readFileSync(source, "utf8").replace("terminal:", "rebuilt:"));
  window.runRtsearch("restart");
  await window.waitForTerminal("rebuilt: true");
  const processes = window.processIds();
  execFileSync(server.rtsearch, ["stop"], { cwd: window.folder, env: server.env });
  await window.waitForExit(processes);
});

test("an installed rtsearch is used if the project's Go needs it", async (t, server) => {
  const { original, moved } = moveExecutableAway(t, server);
  const log = join(server.tempFolder, "started");
  const installed = join(server.env.GOBIN, "rtsearch");
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  for (const [bundledGo, installedGo, expected] of [
    ["go1.98", "go1.99", "go1.98"],
    ["go1.9", "go1.8", "go1.9"],
    ["go1.9", "go1.99", "go1.99"],
    [undefined, "go1.8", "go1.8"], // The extension is for another platform.
  ]) {
    fs.writeFileSync(original, bundledGo ? `#!/bin/sh\n${claimingGo(bundledGo, moved, log)}\n` : "\x7fELF");
    fs.rmSync(copiesOf(server), { recursive: true, force: true });
    fs.rmSync(log, { force: true });
    writeScript(t, installed, claimingGo(installedGo, moved, log));
    await window.find("terminal:");
    await window.waitForPause("main.main", "main.go", 18);
    await window.stopSession();
    assert.equal(fs.readFileSync(log, "utf8"), `${expected}\n`);
  }

  fs.rmSync(installed);
  await window.press(keys.find);
  await window.waitForNotification("The rtsearch in this extension does not run on this machine");
});

test("the setting wins, even if it names no usable rtsearch", async (t, server) => {
  const configured = join(server.tempFolder, "configured");
  const files = { ".vscode/settings.json": { "rtsearch.path": configured } };
  const window = await Window.openForTest(t, server, copyProject(server, "greeter", files));
  for (const [script, problem] of [
    [undefined, "There is no program at"],
    [`echo '{"event":"version","revision":3}'`, "configured is too old for this extension"],
    ["echo hello", "configured does not answer as rtsearch does"],
  ]) {
    if (script) {
      writeScript(t, configured, script);
    }
    await window.press(keys.find);
    assert.match(await (await window.waitForNotification(problem)).innerText(), /Correct the setting rtsearch\.path/);
    await window.dismissNotifications();
  }

  const log = join(server.tempFolder, "configured-started");
  writeScript(t, configured, claimingGo("go1.8", server.rtsearch, log));
  await window.find("terminal:");
  await window.waitForPause("main.main", "main.go", 18);
  await window.stopSession();
  assert.equal(fs.readFileSync(log, "utf8"), "go1.8\n");
});
