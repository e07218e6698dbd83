// Drives one window of VS Code through its page, with the keys and clicks of a user.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { extensionFolder } from "./server.mjs";

/** The extension's keys for Find in Runtime and Find Next in Runtime. */
export const keys = { find: "Control+Shift+Alt+F", next: "Control+Shift+Alt+M" };

/** How many milliseconds any wait may take. It has to allow for a cold build on a busy machine. */
const timeoutMs = Number(process.env.RTSEARCH_PATIENCE ?? 90_000);

/** Copies a project from testdata to a temporary folder, adds `files` to the copy, and returns its path. */
export function copyProject(server, name, files = {}) {
  const folder = join(mkdtempSync(join(server.tempFolder, "p-")), name);
  cpSync(join(extensionFolder, "test/testdata", name), folder, { recursive: true });
  writeFiles(folder, files);
  return folder;
}

/** Writes files, given as a map from relative path to content. Content that is not a string is written as JSON. */
export function writeFiles(folder, files) {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), typeof content === "string" ? content : JSON.stringify(content));
  }
}

/** A browser page that shows VS Code with one folder open. */
export class Window {
  static async open(server, folder, options = {}) {
    const context = await server.browser.newContext({ viewport: { width: 1400, height: 1000 }, ...options });
    const window = Object.assign(new Window(), { server, folder, context, page: await context.newPage() });
    window.page.setDefaultTimeout(timeoutMs);
    await window.page.goto(`${server.url}?folder=${encodeURIComponent(folder)}`);
    await window.locate(".explorer-folders-view .monaco-list-row").first().waitFor();
    return window;
  }

  /** Opens a window that closes when the test ends. If the test fails, a screenshot is saved in .cache/failures. */
  static async openForTest(t, server, folder, options) {
    const window = await Window.open(server, folder, options);
    t.after(async () => {
      if (!t.passed && !window.page.isClosed()) {
        await window.page.screenshot({
          path: join(extensionFolder, ".cache/failures", `${t.name.replace(/\W+/g, "-")}.png`),
        });
      }
      await window.close();
    });
    await window.waitUntilReady();
    return window;
  }

  /** Waits until the extension's commands and keys are registered. */
  async waitUntilReady() {
    await this.findInPalette("rtsearch: Find in Runtime");
    await this.press("Escape");
  }

  /** Navigates away before closing, so that the page tells the server that the window is gone. */
  async close() {
    if (!this.page.isClosed()) {
      this.page.on("dialog", (dialog) => dialog.accept());
      await this.page.goto("about:blank");
    }
    await this.context.close();
  }

  /** Locates the elements that match a selector and, if `hasText` is given, contain that text. */
  locate(selector, hasText) {
    return this.page.locator(selector, { hasText });
  }

  press(key) {
    return this.page.keyboard.press(key);
  }

  /** The text field of the open input box or quick pick. */
  get input() {
    return this.locate(".quick-input-box input:visible");
  }

  /**
   * Returns a command's row in the command palette. An open palette does not show commands that are registered later,
   * so it is reopened until the row appears.
   */
  async findInPalette(title) {
    const row = this.locate(".quick-input-list .monaco-list-row")
      .filter({ has: this.page.getByText(title, { exact: true }) })
      .first();
    await this.waitUntil(`the command ${title}`, async () => {
      await this.press("F1");
      const found = await this.input
        .fill(`>${title}`, { timeout: 1500 })
        .then(() => row.waitFor({ timeout: 1500 }))
        .then(
          () => true,
          () => false,
        );
      return found || this.press("Escape");
    });
    return row;
  }

  async runCommand(title) {
    // The click is retried, because the palette closes if something takes the focus, as a terminal does when its task
    // ends.
    await this.waitUntil(`a click on ${title}`, async () => {
      const row = await this.findInPalette(title);
      return row.click({ timeout: 10_000 }).then(
        () => true,
        () => false,
      );
    });
  }

  async openFile(file, line = 1) {
    await this.press("Control+P");
    await this.input.fill(`${join(this.folder, file)}:${line}`);
    await this.locate(".quick-input-list .monaco-list-row", file.split("/").at(-1)).first().click();
    await this.waitForCursor(file.split("/").at(-1), line);
  }

  async waitForCursor(file, line) {
    await this.locate(".tab.active", file).waitFor();
    await this.locate('[id="status.editor.selection"]', new RegExp(`Ln ${line},`)).waitFor();
  }

  /** Opens the find box with its key. */
  async openFindBox() {
    await this.press(keys.find);
    await this.toggle("Match Case").waitFor();
  }

  /** Locates a toggle button of the find box. */
  toggle(name) {
    return this.locate(`.quick-input-widget [aria-label^="${name}"]:visible`);
  }

  /** Starts a search for a text through the find box. */
  async find(text) {
    await this.openFindBox();
    await this.input.fill(text);
    await this.press("Enter");
    await this.toggle("Match Case").waitFor({ state: "hidden" });
  }

  /** Clicks a row of the open quick pick. */
  pick(label) {
    return this.locate(".quick-input-list .monaco-list-row:visible", label).first().click();
  }

  get statusItem() {
    return this.locate('[id^="rtsearch.rtsearch.status"]');
  }

  waitForStatus(text) {
    // Playwright ignores case when it matches a string, so a string is turned into a regular expression.
    const pattern = typeof text === "string" ? new RegExp(text.replace(/[()+]/g, "\\$&")) : text;
    return this.statusItem.filter({ hasText: pattern }).waitFor();
  }

  clickToolbar(name) {
    return this.locate(`.debug-toolbar [aria-label^="${name}"]`).first().click();
  }

  /** Waits until VS Code has given the focus to a frame of the named function, and its file is open. */
  async waitForPause(name, file, line) {
    const frameIn = (row) =>
      this.locate(`.debug-call-stack ${row} .stack-frame`, name)
        .filter({ hasText: file })
        .filter({ has: this.locate(".line-number", new RegExp(`^${line}:`)) });
    await frameIn(".monaco-list-row").first().waitFor();
    // On a busy machine the Call Stack view sometimes selects no row, although the frame has the focus.
    // The cursor then shows the focus, because VS Code moves it to the focused frame's line.
    const cursor = this.locate('[id="status.editor.selection"]', new RegExp(`Ln ${line},`));
    await frameIn(".monaco-list-row.selected").or(cursor).first().waitFor();
    await this.locate(".tab.active", file).waitFor();
  }

  /** Returns the source text that the extension has outlined, and the value that it shows beside that text. */
  readHighlight() {
    /* global document, getComputedStyle, NodeFilter, Range */
    return this.page.evaluate(() => {
      const decorations = [...document.querySelectorAll('.editor-instance [class*="ced-"]')];
      const boxes = decorations
        .filter((element) => getComputedStyle(element).outlineStyle === "solid")
        .map((element) => element.getBoundingClientRect());
      const isCenterInside = (rect, box) =>
        rect.width > 0 &&
        box.left < rect.x + rect.width / 2 &&
        rect.x + rect.width / 2 < box.right &&
        box.top < rect.y + rect.height / 2 &&
        rect.y + rect.height / 2 < box.bottom;
      let expression = "";
      for (const line of document.querySelectorAll(".editor-instance .view-line")) {
        for (let walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT), node; (node = walker.nextNode());) {
          for (const { 0: character, index } of node.data.matchAll(/./gsu)) {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + character.length);
            expression += boxes.some((box) => isCenterInside(range.getBoundingClientRect(), box)) ? character : "";
          }
        }
      }
      const after = decorations
        .map((element) => getComputedStyle(element, "::after").content)
        .filter((text) => text.startsWith('"\u00a0'));
      const plain = (text) => text.replaceAll("\u00a0", " ");
      return [plain(expression), after.map((text) => plain(JSON.parse(text)).trim()).join()];
    });
  }

  waitForHighlight(expression, value) {
    return this.waitForValue(() => this.readHighlight(), [expression, value]);
  }

  get matchRows() {
    return this.locate(".pane")
      .filter({ has: this.locate(".pane-header h3", "Matches") })
      .locator(".monaco-list-row");
  }

  /** Waits until the Matches view has exactly the given rows. */
  waitForMatches(...expected) {
    return this.waitForValue(
      async () => (await this.matchRows.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim()),
      expected,
    );
  }

  waitForTerminal(text) {
    return this.locate(".xterm-rows:visible", text).waitFor();
  }

  async typeInTerminal(line) {
    await this.locate(".xterm-screen:visible").click();
    await this.page.keyboard.type(`${line}\n`);
  }

  /** Waits for a notification, and returns it. */
  async waitForNotification(text) {
    const toast = this.locate(".notification-toast", text);
    await toast.waitFor();
    return toast;
  }

  /** Trusts the open folder, through the button of the notification that asks for that. */
  async trustFolder() {
    await this.locate(".notification-toast .monaco-button", "Manage Workspace Trust").click();
    await this.locate(".workspace-trust-editor .monaco-button", /^Trust/)
      .first()
      .click();
    await this.locate(".workspace-trust-editor", "You trust this folder").waitFor();
    await this.press("Escape");
  }

  async dismissNotifications() {
    await this.runCommand("Notifications: Clear All Notifications");
    await this.locate(".notification-toast").first().waitFor({ state: "hidden" });
  }

  /** Runs rtsearch in the window's folder, as from a terminal outside the editor, and returns its first JSON event. */
  runRtsearch(subcommand, ...args) {
    const options = { cwd: this.folder, env: this.server.env, encoding: "utf8", stdio: "pipe" };
    return JSON.parse(execFileSync(this.server.rtsearch, [subcommand, "--json", ...args], options).split("\n")[0]);
  }

  /** Returns the process ids of the daemon and of its program. */
  processIds() {
    const { daemon, program } = this.runRtsearch("status");
    return [daemon, program.pid];
  }

  waitForExit(pids) {
    return this.waitForValue(() => pids.filter(isAlive), []);
  }

  /** Clicks Stop, and waits until the debug session, the daemon and the program have all ended. */
  async stopSession() {
    const pids = this.processIds();
    await this.clickToolbar("Stop");
    await this.waitForSessionEnd();
    await this.waitForExit(pids);
  }

  async waitForSessionEnd() {
    await this.locate(".debug-toolbar").waitFor({ state: "hidden" });
    await this.statusItem.waitFor({ state: "hidden" });
  }

  /** Waits until `read` returns the expected value. On a timeout, it fails with the difference. */
  async waitForValue(read, expected) {
    let seen;
    const same = async () => {
      seen = await read();
      return JSON.stringify(seen) === JSON.stringify(expected);
    };
    await this.waitUntil("", same).catch((error) => {
      assert.deepEqual(seen, expected);
      throw error;
    });
  }

  /** Waits until `condition` returns a true value. It is called again after each frame that the page draws. */
  async waitUntil(description, condition) {
    /* global requestAnimationFrame */
    for (const deadline = Date.now() + timeoutMs; !(await condition());) {
      assert.ok(Date.now() < deadline, `gave up waiting for ${description}`);
      await (this.page.isClosed() ? setImmediate() : this.page.evaluate(() => new Promise(requestAnimationFrame)));
    }
  }
}

/** Reports whether a process exists and is not a zombie. */
function isAlive(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).startsWith("Z");
  } catch (error) {
    assert.equal(error.status, 1, error.message);
    return false;
  }
}
