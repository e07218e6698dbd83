// Drives the terminal's links and selection, and reads the Answer view.

import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { extensionFolder } from "./server.mjs";
import { writeFiles } from "./window.mjs";

/** The keys for Show the Code Behind the Selection or the Copied Text, and for Pause Here Next Time. */
export const answerKeys = { where: "Control+Shift+Alt+W", pause: "Control+Shift+Alt+H" };

/** The options of a window whose page may use the clipboard. */
export const withClipboard = { permissions: ["clipboard-read", "clipboard-write"] };

/** Copies the example shop to a temporary folder, with a launch configuration, and returns its path. */
export function copyShop(server) {
  const folder = join(mkdtempSync(join(server.tempFolder, "p-")), "shop");
  cpSync(join(extensionFolder, "../examples/shop"), folder, { recursive: true });
  const shop = { name: "shop", type: "rtsearch", request: "launch", program: ".", args: ["-addr", "127.0.0.1:0"] };
  writeFiles(folder, { ".vscode/launch.json": { configurations: [shop] } });
  return folder;
}

/** Opens the kettle's page of the running shop in another tab, copies its line with the price, and returns the tab. */
export async function copyPriceLine(window) {
  const [address] = /http:\/\/[\d.]+:\d+/.exec(
    (await window.locate(".xterm-rows:visible").innerText()).replaceAll("\n", ""),
  );
  const tab = await window.context.newPage();
  await tab.goto(`${address}/products/kettle`);
  await tab.getByText("left in stock").click({ clickCount: 3 });
  await tab.keyboard.press("Control+C");
  await window.page.bringToFront();
  return tab;
}

/** Returns the rectangle of the last place at which a text stands within one row of the terminal, or null. */
function boxOf(window, text) {
  /* global document, NodeFilter, Range */
  return window.locate(".xterm-rows:visible").evaluate((rows, text) => {
    const row = [...rows.children].findLast((row) => row.textContent.replaceAll("\u00a0", " ").includes(text));
    if (!row) {
      return null;
    }
    const start = row.textContent.replaceAll("\u00a0", " ").indexOf(text);
    const range = new Range();
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    for (let offset = 0, node; (node = walker.nextNode()); offset += node.length) {
      if (offset <= start && start < offset + node.length) {
        range.setStart(node, start - offset);
      }
      if (offset < start + text.length && start + text.length <= offset + node.length) {
        range.setEnd(node, start + text.length - offset);
      }
    }
    return range.getBoundingClientRect().toJSON();
  }, text);
}

/**
 * Moves the mouse to a text in the terminal, and waits for `isLinked`. It comes back, with ever more patience, because
 * VS Code asks for links only when the mouse reaches a line, and the terminal may be resized meanwhile.
 */
async function pointUntil(window, text, isLinked) {
  const { mouse } = window.page;
  let patienceMs = 2000;
  await window.waitUntil(`a link on ${text}`, async () => {
    const box = await boxOf(window, text);
    if (!box) {
      return false;
    }
    const point = [box.x + box.width / 2, box.y + box.height / 2];
    await mouse.move(0, 0);
    await window.locate(".monaco-hover:visible").waitFor({ state: "hidden" });
    await mouse.move(point[0], point[1] + box.height);
    await mouse.move(...point);
    patienceMs = Math.min(patienceMs * 1.5, 15_000);
    const deadline = Date.now() + patienceMs;
    let linked = false;
    await window.waitUntil("", async () => {
      linked = await isLinked(point);
      return linked || Date.now() > deadline;
    });
    return linked;
  });
}

async function controlClick({ page: { keyboard, mouse } }) {
  await keyboard.down("Control");
  await mouse.down();
  await mouse.up();
  await keyboard.up("Control");
}

/** Rests the mouse on a text in the terminal until a link there shows a tooltip. */
export function hoverLink(window, text, tooltip = "Show the code behind this line") {
  return pointUntil(window, text, () => window.locate(".monaco-hover:visible", tooltip).isVisible());
}

/** Holds Ctrl, and clicks the link on a text in the terminal. By default, that must be the extension's link. */
export async function clickLink(window, text, tooltip) {
  await hoverLink(window, text, tooltip);
  await controlClick(window);
}

/**
 * Follows VS Code's own link on a plain word, which has no tooltip, and shows only if the mouse moves with Ctrl held.
 * The word must be the first of its row. If an extension answers late for the row that the mouse has left, xterm.js takes
 * the links of the new row to overlap, and keeps only the first.
 */
export async function clickWord(window, word) {
  await window.page.keyboard.down("Control");
  await pointUntil(window, word, async (point) => {
    await window.page.mouse.move(...point);
    return window.locate(".xterm-cursor-pointer").isVisible();
  });
  await controlClick(window);
}

/** Drags the mouse over a text in the terminal, and leaves it on the selection. */
export async function selectInTerminal(window, text) {
  const { mouse } = window.page;
  await window.waitUntil(`${text} in the terminal`, () => boxOf(window, text));
  const box = await boxOf(window, text);
  const y = box.y + box.height / 2;
  await mouse.move(box.left + 1, y);
  await mouse.down();
  await mouse.move(box.right - 1, y, { steps: 3 });
  await mouse.up();
  // VS Code tells its menus and keys of a selection in a timer with no delay. A later timer runs after that one.
  await window.page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
  await mouse.move(box.x + box.width / 2, y);
}

/** Locates the Answer view's rows. */
export function answerRows(window, hasText) {
  return window.locate(".auxiliarybar .monaco-list-row", hasText);
}

/** Waits until the rows of the Answer view that are in sight start with the given ones, each as "label, description". */
export function waitForAnswer(window, ...expected) {
  const read = async () => {
    const labels = await answerRows(window).evaluateAll((rows) =>
      rows.toSorted((a, b) => a.dataset.index - b.dataset.index).map((row) => row.ariaLabel),
    );
    return labels.slice(0, expected.length).map((label) => label.replace(/\d\d:\d\d:\d\d/, "TIME"));
  };
  return window.waitForValue(read, expected);
}

/** Waits for the sentences above the Answer view's rows. */
export function waitForSummary(window, text) {
  return window.locate(".auxiliarybar .message", text).waitFor();
}
