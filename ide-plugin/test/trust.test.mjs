import assert from "node:assert/strict";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withServer } from "./harness/server.mjs";
import { keys, project, Window } from "./harness/window.mjs";

const test = withServer({ trust: true });

test("an untrusted folder runs nothing", async (t, server) => {
  const trace = join(server.scratch, "ran");
  renameSync(server.rtsearch, `${server.rtsearch}.real`);
  writeFileSync(server.rtsearch, `#!/bin/sh\ntouch '${trace}'\nexec "$0.real" "$@"\n`, { mode: 0o755 });
  const window = await Window.during(t, server, project(server, "greeter"));
  await window.openFile("main.go");
  for (const key of [keys.next, keys.find]) {
    await window.dismiss();
    await window.press(key);
    await window.message("Trust the folder, and search again");
  }
  assert.ok(!existsSync(trace));

  await window.$(".notification-toast .monaco-button", "Manage Workspace Trust").click();
  await window
    .$(".workspace-trust-editor .monaco-button", /^Trust/)
    .first()
    .click();
  await window.$(".workspace-trust-editor", "You trust this folder").waitFor();
  await window.press("Escape");
  await window.find("terminal:");
  await window.status("Paused at match 1");
  assert.ok(existsSync(trace));
});
