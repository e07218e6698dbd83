// Opens the HTML reports of trace, localize and mutate in Chromium. The test programs are full of markup and control
// characters, which the reports must show as plain text.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { chromium } from "playwright-core";
import which from "which";
import { cwd, rtsearch } from "./setup.js";

const executablePath = which.sync("chromium", { nothrow: true }) ?? which.sync("chromium-browser", { nothrow: true });
const skip = !executablePath && process.env.CI !== "true" && "Chromium is not installed";

/** Opens a file in a new browser. `activity` collects the page's requests, dialogs and console messages. */
async function openReport(t, file) {
  const browser = await chromium.launch({ executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const activity = [];
  page.on("request", (request) => activity.push(request.url()));
  page.on("dialog", (dialog) => {
    activity.push(dialog.message());
    return dialog.dismiss();
  });
  page.on("console", (message) => activity.push(message.text()));
  await page.goto(pathToFileURL(file).href);
  return { page, activity };
}

test("the page of a trace", { skip, timeout: 180_000 }, async (t) => {
  const [file, binary, text] = [join(cwd, "route.html"), join(cwd, "<u>markup"), '</title><b>"plum'];
  const options = { cwd: fileURLToPath(new URL("testdata/markup", import.meta.url)), stdio: "pipe" };
  execFileSync(rtsearch, ["build", "-o", binary], options);
  execFileSync(rtsearch, ["trace", "--html", file, "--exec", binary, text, "--", text], options);

  const { page, activity } = await openReport(t, file);

  // The program's markup is shown as text, and creates no elements.
  assert.equal(await page.title(), `Route of ${JSON.stringify(text)}`);
  assert.equal(await page.locator("script, img, i, u, section h1, code b").count(), 0);
  assert.deepEqual(await page.locator(".lane").allInnerTexts(), ["<u>markup process 1", "<u>markup process 2"]);
  const joined = page.locator("#step-2");
  assert.equal(
    await joined.locator(".value").innerText(),
    String.raw`"</script><img src=x onerror=alert(1)></title><b>\"plum</pre><h1>\u202e"`,
  );
  assert.equal(await joined.locator(".value mark").innerText(), String.raw`</title><b>\"plum`);
  assert.match(await joined.locator("pre").first().innerText(), /\/\/ <\/pre><script>alert\(2\)<\/script>/);
  assert.match(await joined.locator("pre mark").first().innerText(), /^"<\/script>.* \+ os.Args\[1\] \+ .*\\u202e"$/);

  // The diagram has a node for each step, below the previous node and in its process's lane.
  const nodes = await Promise.all((await page.locator(".node").all()).map((node) => node.boundingBox()));
  assert.equal(nodes.length, await page.locator("section").count());
  assert.equal(await page.locator(".arrow").count(), nodes.length - 1);
  assert.ok(nodes.every(({ y }, i) => i === 0 || y > nodes[i - 1].y + nodes[i - 1].height));
  assert.ok(nodes.at(-1).x >= nodes[0].x + nodes[0].width);

  await page.locator(".node").last().click();
  await page.locator("section:target summary").click();
  assert.match(await page.locator("section:target").innerText(), /via fmt.Printf[^]*main.main .*main.go:17\n/);
  assert.deepEqual(activity, [pathToFileURL(file).href]);
});

test("the page of a ranking", { skip, timeout: 180_000 }, async (t) => {
  const file = join(cwd, "ranking.html");
  const options = { cwd: fileURLToPath(new URL("testdata/ranking", import.meta.url)), stdio: "pipe" };
  const text = execFileSync(rtsearch, ["localize", "--html", file], options).toString();
  const { page, activity } = await openReport(t, file);

  // The program's markup and control characters are escaped, on the page and in the terminal.
  assert.equal(await page.locator("script, img, u").count(), 0);
  assert.ok(!text.includes("\x1b") && !text.includes("\u202e"));
  const first = page.locator(".ranking li").first();
  await first.locator("summary").click();
  assert.match(await first.innerText(), /^1\s+1\.00\s+sql ranking\.go:12\s[^]*\(fails\): "<u>value\\x1b"/);
  assert.ok(text.includes((await first.locator(".command").innerText()) + "\n"));

  // Only one of the two SQL columns is associated with the failure.
  assert.deepEqual(await first.locator("mark").allInnerTexts(), [
    String.raw`"</code><img src=x onerror=alert(2)>\u202e"1.00`,
  ]);
  assert.deepEqual(await first.locator(".column").allInnerTexts(), ["name"]);

  // A row links to its source line, and the SQL that the line sent is shown below it. Each score has its own colour.
  await first.locator("a").click();
  assert.match(await page.locator(":target").innerText(), /^12\s+1\.00\s+db\.Exec.*<script>alert\(1\)<\/script>$/);
  assert.match(await page.locator(":target ~ .cold").innerText(), /^0\.00\s+SELECT name FROM t WHERE id = \?$/);
  const colours = await page
    .locator(".sheet div:not(.sent)")
    .evaluateAll((lines) => lines.map((line) => line.ownerDocument.defaultView.getComputedStyle(line).backgroundColor));
  assert.equal(new Set([6, 7, 10, 12].map((line) => colours[line - 1])).size, 4);
  assert.deepEqual(activity, [pathToFileURL(file).href]);
});

test("the reports of mutants", { skip, timeout: 180_000 }, async (t) => {
  const [file, stryker] = [join(cwd, "mutants.html"), join(cwd, "stryker.json")];
  const options = { cwd: fileURLToPath(new URL("testdata/mutants", import.meta.url)), stdio: "pipe" };
  const text = execFileSync(rtsearch, ["mutate", "--html", file, "--stryker", stryker], options).toString();

  // The JSON is valid under Stryker's schema, and its columns index a JavaScript string.
  const schema = createRequire(import.meta.url)("mutation-testing-report-schema/mutation-testing-report-schema.json");
  const validate = addFormats(new Ajv()).compile(schema);
  const report = JSON.parse(readFileSync(stryker, "utf8"));
  assert.ok(validate(report), JSON.stringify(validate.errors));
  const { source, mutants } = report.files["mutants.go"];
  const { location, replacement, status } = mutants.find((mutant) => mutant.mutatorName === "boundary");
  const original = source.split("\n")[location.start.line - 1].slice(location.start.column - 1, location.end.column - 1);
  assert.deepEqual([original, replacement, status], [">", ">=", "Survived"]);
  assert.deepEqual(new Set(mutants.map((mutant) => mutant.status)), new Set(["Killed", "Survived", "NoCoverage"]));

  // The program's markup and control characters are escaped, on the page and in the terminal.
  const { page, activity } = await openReport(t, file);
  assert.equal(await page.locator("script, img, u").count(), 0);
  assert.ok(!text.includes("\x1b") && !text.includes("\u202e"));
  assert.ok(text.includes(`Score ${await page.locator("p b").first().innerText()} of`));

  // Surviving mutants are visible at once. The other mutants of a line appear after a click.
  assert.equal(await page.locator(".mutant:visible").count(), text.match(/ {2}survived$/gm).length);
  assert.deepEqual(await page.locator(".alive", { hasText: "boundary" }).locator(".come mark").allInnerTexts(), ["="]);
  await page.locator("summary.killed").click();
  assert.match(await page.locator("summary.killed + .mutant").innerText(), /killed by Test\/<u>[^]*\+\s+return ""/);
  assert.equal(await page.locator(".line.not-covered i").first().innerText(), "10");
  assert.deepEqual(activity, [pathToFileURL(file).href]);
});
