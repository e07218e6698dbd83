// The setup that the test files share. Importing it builds rtsearch, and copies testdata/counter to a temporary
// folder.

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

/** The temporary copy of the counter module, in which commands run. */
export const cwd = join(scratch, "counter");
export const source = join(cwd, "main.go");
cpSync(join(here, "testdata/counter"), cwd, { recursive: true });

// The daemons' state files go to a temporary cache folder. Go's build cache stays where it is, to keep builds fast.
process.env.GOCACHE = execFileSync("go", ["env", "GOCACHE"], { encoding: "utf8" }).trim();
process.env.XDG_CACHE_HOME = join(scratch, "cache");
// The records of runs go there too. rtsearch looks for them in both of these folders.
process.env.XDG_RUNTIME_DIR = scratch;
process.env.TMPDIR = scratch;

/** Runs a subcommand of rtsearch in the counter module, and returns its first JSON event. */
export function runRtsearch(...args) {
  const options = { cwd, encoding: "utf8", env: { ...process.env, NAME: "plum" } };
  return JSON.parse(execFileSync(rtsearch, [args[0], "--json", ...args.slice(1)], options).split("\n")[0]);
}

/** Starts a daemon that ends with the test, and returns its "listening" event. */
export function startDaemon(t, ...args) {
  const listening = runRtsearch("run", "--detach", ...args);
  t.after(() => {
    try {
      execFileSync(rtsearch, ["stop"], { cwd, stdio: "ignore" });
    } catch {
      // The test has already stopped the daemon.
    }
  });
  return listening;
}
