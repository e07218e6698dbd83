import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "rtsearch-test-")));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const rtsearch = join(scratch, "rtsearch");
execFileSync("go", ["build", "-o", rtsearch, "./cmd/rtsearch"], { cwd: join(here, "../..") });

export const cwd = join(scratch, "counter");
export const source = join(cwd, "main.go");
cpSync(join(here, "testdata/counter"), cwd, { recursive: true });

// State files go to a folder of the tests' own, but builds keep their cache.
process.env.GOCACHE = execFileSync("go", ["env", "GOCACHE"], { encoding: "utf8" }).trim();
process.env.XDG_CACHE_HOME = join(scratch, "cache");

/** Runs a command in the module, and returns its first event. */
export function command(...args) {
  const options = { cwd, encoding: "utf8", env: { ...process.env, NAME: "plum" } };
  return JSON.parse(execFileSync(rtsearch, [args[0], "--json", ...args.slice(1)], options).split("\n")[0]);
}

/** Starts a daemon that ends with the test, and returns its "listening" event. */
export function detach(t, ...args) {
  const listening = command("run", "--detach", ...args);
  t.after(() => {
    try {
      execFileSync(rtsearch, ["stop"], { cwd, stdio: "ignore" });
    } catch {
      // The test has ended it.
    }
  });
  return listening;
}
