// Tests that the extension respects workspace trust.

import assert from "node:assert/strict";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withServer } from "./harness/server.mjs";
import { keys, copyProject, Window } from "./harness/window.mjs";

const test = withServer({ trust: true });

test("an untrusted folder runs nothing", async (t, server) => {
  // A wrapper script takes the place of rtsearch, and creates this file when it is run.
  const marker = join(server.tempFolder, "ran");
  renameSync(server.rtsearch, `${server.rtsearch}.real`);
  writeFileSync(server.rtsearch, `#!/bin/sh\ntouch '${marker}'\nexec '${server.rtsearch}.real' "$@"\n`);
  const window = await Window.openForTest(t, server, copyProject(server, "greeter"));
  await window.openFile("main.go");
  for (const key of [keys.next, keys.find]) {
    await window.dismissNotifications();
    await window.press(key);
    await window.waitForNotification("Trust the folder, and search again");
  }
  assert.ok(!existsSync(marker));

  await window.trustFolder();
  await window.find("terminal:");
  await window.waitForStatus("Paused at match 1");
  assert.ok(existsSync(marker));
});
