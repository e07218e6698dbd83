// One window of VS Code, as a user sees it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { plugin } from "./server.mjs";

export const keys = { find: "Control+Shift+Alt+F", next: "Control+Shift+Alt+M" };

const patience = Number(process.env.RTSEARCH_PATIENCE ?? 90_000); // a cold build on a busy machine

/** Copies a folder of testdata, and adds files to it. */
export function project(server, name, files = {}) {
  const folder = join(mkdtempSync(join(server.scratch, "p-")), name);
  cpSync(join(plugin, "test/testdata", name), folder, { recursive: true });
  write(folder, files);
  return folder;
}

/** Writes files, by their names. An object is written as JSON. */
export function write(folder, files) {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), typeof content === "string" ? content : JSON.stringify(content));
  }
}

export class Window {
  static async open(server, folder, options = {}) {
    const context = await server.browser.newContext({ viewport: { width: 1400, height: 1000 }, ...options });
    const window = Object.assign(new Window(), { server, folder, context, page: await context.newPage() });
    window.page.setDefaultTimeout(patience);
    await window.page.goto(`${server.url}?folder=${encodeURIComponent(folder)}`);
    await window.$(".explorer-folders-view .monaco-list-row").first().waitFor();
    return window;
  }

  /** Opens a window for a test. If that fails, a picture of it stays in .cache/failures. */
  static async during(t, server, folder, options) {
    const window = await Window.open(server, folder, options);
    t.after(async () => {
      if (!t.passed && !window.page.isClosed()) {
        await window.page.screenshot({ path: join(plugin, ".cache/failures", `${t.name.replace(/\W+/g, "-")}.png`) });
      }
      await window.close();
    });
    await window.ready();
    return window;
  }

  /** Waits until the extension's commands and keys are known. */
  async ready() {
    await this.palette("rtsearch: Find in Runtime");
    await this.press("Escape");
  }

  /** Leaves as a user does, so that the page can say goodbye to the server. */
  async close() {
    if (!this.page.isClosed()) {
      this.page.on("dialog", (dialog) => dialog.accept());
      await this.page.goto("about:blank");
    }
    await this.context.close();
  }

  $(selector, hasText) {
    return this.page.locator(selector, { hasText });
  }

  press(key) {
    return this.page.keyboard.press(key);
  }

  get input() {
    return this.$(".quick-input-box input:visible");
  }

  /** Returns a command's row. The palette does not show what is registered while it is open, so it is opened anew. */
  async palette(title) {
    const row = this.$(".quick-input-list .monaco-list-row")
      .filter({ has: this.page.getByText(title, { exact: true }) })
      .first();
    await this.until(`the command ${title}`, async () => {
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

  async command(title) {
    // The palette closes if something else takes the focus, as a terminal does when its task ends.
    await this.until(`a click on ${title}`, async () => {
      const row = await this.palette(title);
      return row.click({ timeout: 10_000 }).then(
        () => true,
        () => false,
      );
    });
  }

  async openFile(file, line = 1) {
    await this.press("Control+P");
    await this.input.fill(`${join(this.folder, file)}:${line}`);
    await this.$(".quick-input-list .monaco-list-row", file.split("/").at(-1)).first().click();
    await this.cursorAt(file.split("/").at(-1), line);
  }

  async cursorAt(file, line) {
    await this.$(".tab.active", file).waitFor();
    await this.$('[id="status.editor.selection"]', new RegExp(`Ln ${line},`)).waitFor();
  }

  /** Opens the input box with the key. */
  async box() {
    await this.press(keys.find);
    await this.toggle("Match Case").waitFor();
  }

  toggle(name) {
    return this.$(`.quick-input-widget [aria-label^="${name}"]:visible`);
  }

  async find(text) {
    await this.box();
    await this.input.fill(text);
    await this.press("Enter");
    await this.toggle("Match Case").waitFor({ state: "hidden" });
  }

  pick(label) {
    return this.$(".quick-input-list .monaco-list-row:visible", label).first().click();
  }

  get statusItem() {
    return this.$('[id^="rtsearch.rtsearch.status"]');
  }

  status(text) {
    const pattern = typeof text === "string" ? new RegExp(text.replace(/[()+]/g, "\\$&")) : text; // a string would ignore case
    return this.statusItem.filter({ hasText: pattern }).waitFor();
  }

  toolbar(name) {
    return this.$(`.debug-toolbar [aria-label^="${name}"]`).first().click();
  }

  /** Waits until VS Code's own debugger has its focus on a frame. */
  async pausedAt(name, file, line) {
    const row = this.$(".debug-call-stack .monaco-list-row.selected .stack-frame", name);
    await row
      .filter({ hasText: file })
      .filter({ has: this.$(".line-number", new RegExp(`^${line}:`)) })
      .waitFor();
    await this.$(".tab.active", file).waitFor();
  }

  /** Returns the characters that have the extension's outline, and the value that stands after them. */
  highlighted() {
    /* global document, getComputedStyle, NodeFilter, Range */
    return this.page.evaluate(() => {
      const decorations = [...document.querySelectorAll('.editor-instance [class*="ced-"]')];
      const boxes = decorations
        .filter((e) => getComputedStyle(e).outlineStyle === "solid")
        .map((e) => e.getBoundingClientRect());
      const inside = (r, b) =>
        r.width > 0 &&
        b.left < r.x + r.width / 2 &&
        r.x + r.width / 2 < b.right &&
        b.top < r.y + r.height / 2 &&
        r.y + r.height / 2 < b.bottom;
      let expression = "";
      for (const line of document.querySelectorAll(".editor-instance .view-line")) {
        for (let walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT), node; (node = walker.nextNode());) {
          for (const { 0: character, index } of node.data.matchAll(/./gsu)) {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + character.length);
            expression += boxes.some((box) => inside(range.getBoundingClientRect(), box)) ? character : "";
          }
        }
      }
      const after = decorations
        .map((e) => getComputedStyle(e, "::after").content)
        .filter((text) => text.startsWith('"\u00a0'));
      const plain = (text) => text.replaceAll("\u00a0", " ");
      return [plain(expression), after.map((text) => plain(JSON.parse(text)).trim()).join()];
    });
  }

  highlight(expression, value) {
    return this.expect(() => this.highlighted(), [expression, value]);
  }

  get matchRows() {
    return this.$(".pane")
      .filter({ has: this.$(".pane-header h3", "Matches") })
      .locator(".monaco-list-row");
  }

  matches(...expected) {
    return this.expect(
      async () => (await this.matchRows.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim()),
      expected,
    );
  }

  terminal(text) {
    return this.$(".xterm-rows:visible", text).waitFor();
  }

  async type(line) {
    await this.$(".xterm-screen:visible").click();
    await this.page.keyboard.type(`${line}\n`);
  }

  /** Waits for a notification, and returns it. */
  async message(text) {
    const toast = this.$(".notification-toast", text);
    await toast.waitFor();
    return toast;
  }

  async dismiss() {
    await this.command("Notifications: Clear All Notifications");
    await this.$(".notification-toast").first().waitFor({ state: "hidden" });
  }

  /** Runs rtsearch as from a terminal elsewhere, and returns its first event. */
  rtsearch(subcommand, ...args) {
    const options = { cwd: this.folder, env: this.server.env, encoding: "utf8", stdio: "pipe" };
    return JSON.parse(execFileSync(this.server.rtsearch, [subcommand, "--json", ...args], options).split("\n")[0]);
  }

  /** Returns the ids of the daemon and of its program. */
  processes() {
    const { daemon, program } = this.rtsearch("status");
    return [daemon, program.pid];
  }

  gone(pids) {
    return this.expect(() => pids.filter(isAlive), []);
  }

  async stop() {
    const pids = this.processes();
    await this.toolbar("Stop");
    await this.ended();
    await this.gone(pids);
  }

  async ended() {
    await this.$(".debug-toolbar").waitFor({ state: "hidden" });
    await this.statusItem.waitFor({ state: "hidden" });
  }

  /** Waits until look returns what is expected. */
  async expect(look, expected) {
    let seen;
    const same = async () => JSON.stringify((seen = await look())) === JSON.stringify(expected);
    await this.until("", same).catch((error) => {
      assert.deepEqual(seen, expected);
      throw error;
    });
  }

  /** Tries again at each frame that a page draws. */
  async until(what, holds) {
    /* global requestAnimationFrame */
    for (const deadline = Date.now() + patience; !(await holds());) {
      assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
      await (this.page.isClosed() ? setImmediate() : this.page.evaluate(() => new Promise(requestAnimationFrame)));
    }
  }
}

function isAlive(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).startsWith("Z");
  } catch (error) {
    assert.equal(error.status, 1, error.message);
    return false;
  }
}
