// Takes a screenshot of each state of the extension, in a light and a dark theme, and saves it in .cache/screenshots.
// docs/vscode.png is a copy of dark-match.png.

import { cpSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { extensionFolder, Server } from "./harness/server.mjs";
import { keys, Window, writeFiles } from "./harness/window.mjs";

for (const [theme, name] of Object.entries({ dark: "Dark Modern", light: "Light Modern" })) {
  const server = await Server.start({
    settings: {
      "workbench.colorTheme": name,
      "remote.autoForwardPorts": false,
      "window.commandCenter": false,
    },
  });
  try {
    const folder = join(server.tempFolder, "shop");
    cpSync(join(extensionFolder, "../examples/shop"), folder, { recursive: true });
    const configurations = [
      { name: "shop", type: "rtsearch", request: "launch", program: ".", args: ["-addr", "127.0.0.1:0"] },
    ];
    writeFiles(folder, { ".vscode/launch.json": { configurations } });
    const window = await Window.open(server, folder, { viewport: { width: 1280, height: 820 } });
    const screenshot = (state) =>
      window.page.screenshot({
        path: join(extensionFolder, `.cache/screenshots/${theme}-${state}.png`),
        animations: "disabled",
      });
    await window.waitUntilReady();
    await window.openFile("locale.go", 30);

    await window.openFindBox();
    await window.input.fill("Only (3 left");
    await window.press("Alt+R");
    await window.locate(".quick-input-message", "Bad pattern").waitFor();
    await screenshot("bad-pattern");
    await window.press("Alt+R");
    await window.input.fill("Only 3 left");
    await window.locate(".quick-input-message", "pauses where").waitFor();
    await screenshot("box");
    await window.press("Enter");
    await window.waitForStatus(/shop: Building \(/);
    await screenshot("building");
    await window.waitForTerminal("the shop is open");
    await screenshot("searching");

    const [address] = /http:\S+/.exec(await window.locate(".xterm-rows").innerText());
    get(`${address}/products/kettle`, (reply) => reply.resume()).on("error", () => {});
    await window.waitForPause("Count", "locale.go", 43);
    await window.locate(".pane-header", "Watch").click();
    await window.locate(".pane-header", "Breakpoints").click();
    await window.press(keys.next);
    await window.waitForPause("Availability", "locale.go", 57);
    await window.locate(".debug-variables .monaco-list-row", "kettle").waitFor();
    await window.page.mouse.move(700, 700);
    await screenshot("match");
    await window.runCommand("rtsearch: Mute This Line");
    await window.matchRows.first().click();
    await window.matchRows.first().locator(".monaco-tl-twistie").click();
    await window.matchRows.filter({ hasText: "Count" }).waitFor();
    await screenshot("stack");
    await window.clickToolbar("Continue");
    await window.waitForStatus("Running");
    await screenshot("running");
    await window.stopSession();

    writeFiles(folder, { "main.go": "package main\n\nfunc main() { println(missing, absent) }\n" });
    await window.press(keys.next);
    await window.waitForNotification("does not compile");
    writeFiles(folder, { "main.go": "package main\n\nfunc main() {}\n" });
    await window.waitForSessionEnd();
    await window.press(keys.next);
    await window.waitForNotification("was not found");
    await window.waitForSessionEnd();
    await screenshot("messages");
    await window.close();
  } finally {
    await server.stop();
  }
}
