// Takes a screenshot of each state of the extension, in a light and a dark theme, and saves it in .cache/screenshots.
// docs/vscode.png is a copy of dark-match.png, and docs/vscode-answer.png of dark-pieces.png.

import { get } from "node:http";
import { join } from "node:path";
import * as answer from "./harness/answer.mjs";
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
    const folder = answer.copyShop(server);
    const window = await Window.open(server, folder, {
      viewport: { width: 1280, height: 820 },
      ...answer.withClipboard,
    });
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
    await showAnswers(window, screenshot);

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

/** Goes through the states of the Answer view, with a shop that is running, and stops the shop. */
async function showAnswers(window, screenshot) {
  await answer.hoverLink(window, "the shop is open");
  await screenshot("link");
  await answer.clickLink(window, "the shop is open");
  await window.waitForCursor("main.go", 50);
  await answer.waitForSummary(window, "the shop is open");
  await screenshot("log-line");

  const tab = await answer.copyPriceLine(window);
  await window.press(answer.answerKeys.where);
  await window.waitForCursor("en.json", 6);
  await answer.answerRows(window, "€49.00").waitFor();
  await answer.answerRows(window, "Other candidates").click();
  await answer.answerRows(window, "computes").first().waitFor();
  await screenshot("pieces");
  await window.press(answer.answerKeys.pause);
  await window.waitForStatus("Searching");
  const reloaded = tab.reload();
  await window.waitForPause("Count", "locale.go", 43);
  await window.locate(".debug-variables .monaco-list-row", "stock.low").first().waitFor();
  await screenshot("paused-at-answer");
  await window.clickToolbar("Continue");
  await reloaded;
  await window.dismissNotifications();

  await answer.selectInTerminal(window, "shop is open");
  await window.press(keys.find);
  await window.toggle("Match Case").waitFor();
  await screenshot("box-from-terminal");
  await window.press("Enter");
  await answer.waitForSummary(window, "already");
  await answer.answerRows(window, "main.go:50").first().waitFor();
  await screenshot("shown-already");

  await window.stopSession();
  for (const [state, text] of Object.entries({ near: "Only 7 left in stock", miss: "quince jelly" })) {
    await window.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await window.runCommand("rtsearch: Show the Code Behind the Copied Text");
    await answer.waitForSummary(window, text);
    await answer
      .answerRows(window, "en.json:6")
      .first()
      .waitFor({ state: state === "near" ? "visible" : "hidden" });
    await screenshot(state);
  }
}
