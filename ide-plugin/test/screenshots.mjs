// Takes a picture of each state, in a light and a dark theme, into .cache/screenshots.
// docs/vscode.png is dark-match.png.

import { cpSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { plugin, Server } from "./harness/server.mjs";
import { keys, Window, write } from "./harness/window.mjs";

for (const [theme, name] of Object.entries({ dark: "Dark Modern", light: "Light Modern" })) {
  const server = await Server.start({
    settings: {
      "workbench.colorTheme": name,
      "remote.autoForwardPorts": false,
      "window.commandCenter": false,
    },
  });
  try {
    const folder = join(server.scratch, "shop");
    cpSync(join(plugin, "../examples/shop"), folder, { recursive: true });
    const configurations = [
      { name: "shop", type: "rtsearch", request: "launch", program: ".", args: ["-addr", "127.0.0.1:0"] },
    ];
    write(folder, { ".vscode/launch.json": { configurations } });
    const window = await Window.open(server, folder, { viewport: { width: 1280, height: 820 } });
    const shoot = (state) =>
      window.page.screenshot({
        path: join(plugin, `.cache/screenshots/${theme}-${state}.png`),
        animations: "disabled",
      });
    await window.ready();
    await window.openFile("locale.go", 30);

    await window.box();
    await window.input.fill("Only (3 left");
    await window.press("Alt+R");
    await window.$(".quick-input-message", "Bad pattern").waitFor();
    await shoot("bad-pattern");
    await window.press("Alt+R");
    await window.input.fill("Only 3 left");
    await window.$(".quick-input-message", "pauses where").waitFor();
    await shoot("box");
    await window.press("Enter");
    await window.status(/Building shop: /);
    await shoot("building");
    await window.terminal("the shop is open");
    await shoot("searching");

    const [address] = /http:\S+/.exec(await window.$(".xterm-rows").innerText());
    get(`${address}/products/kettle`, (reply) => reply.resume()).on("error", () => {});
    await window.pausedAt("Count", "locale.go", 43);
    await window.$(".pane-header", "Watch").click();
    await window.$(".pane-header", "Breakpoints").click();
    await window.press(keys.next);
    await window.pausedAt("Availability", "locale.go", 57);
    await window.$(".debug-variables .monaco-list-row", "kettle").waitFor();
    await window.page.mouse.move(700, 700);
    await shoot("match");
    await window.command("rtsearch: Mute This Line");
    await window.matchRows.first().click();
    await window.matchRows.first().locator(".monaco-tl-twistie").click();
    await window.matchRows.filter({ hasText: "Count" }).waitFor();
    await shoot("stack");
    await window.toolbar("Continue");
    await window.status("Running");
    await shoot("running");
    await window.stop();

    write(folder, { "main.go": "package main\n\nfunc main() { println(missing, absent) }\n" });
    await window.press(keys.next);
    await window.message("does not compile");
    write(folder, { "main.go": "package main\n\nfunc main() {}\n" });
    await window.ended();
    await window.press(keys.next);
    await window.message("was not found");
    await window.ended();
    await shoot("messages");
    await window.close();
  } finally {
    await server.stop();
  }
}
