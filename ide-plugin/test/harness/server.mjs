// Runs the packaged extension in code-server, and a Chromium to drive it with.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import which from "which";

export const plugin = join(import.meta.dirname, "../..");

// Where scripts/test installs code-server, with the Node that it needs.
const path = join(plugin, ".cache/code-server/bin") + delimiter + process.env.PATH;
const programs = {
  "code-server": which.sync("code-server", { path, nothrow: true }),
  chromium: which.sync("chromium", { nothrow: true }) ?? which.sync("chromium-browser", { nothrow: true }),
};
const missing = Object.keys(programs).filter((name) => !programs[name]);

/** Why the tests in an editor cannot run, if so. */
export const skip = missing.length > 0 && `not installed: ${missing.join(", ")}; scripts/test installs what it can`;
if (skip && process.env.CI === "true") {
  throw new Error(skip);
}

const settings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off", // as on the desktop
  "terminal.integrated.gpuAcceleration": "off", // so that its text is in the page
  "security.workspace.trust.startupPrompt": "never",
};

export class Server {
  /** With trust, folders are untrusted until the user says otherwise. */
  static async start({ trust = false, settings: more = {} } = {}) {
    const server = new Server();
    const scratch = (server.scratch = realpathSync(mkdtempSync(join(tmpdir(), "rtsearch-test-"))));
    const go = (...args) => execFileSync("go", args, { cwd: join(plugin, ".."), encoding: "utf8" }).trim();
    // Not on the PATH, but where "go install" would have put it.
    server.rtsearch = join(scratch, "gobin/rtsearch");
    go("build", "-o", server.rtsearch, "./cmd/rtsearch");
    server.env = {
      ...process.env,
      PATH: path
        .split(delimiter)
        .filter((folder) => !which.sync("rtsearch", { path: folder, nothrow: true }))
        .join(delimiter),
      GOBIN: join(scratch, "gobin"),
      GOCACHE: go("env", "GOCACHE"),
      GOENV: go("env", "GOENV"),
      XDG_CACHE_HOME: join(scratch, "cache"),
      XDG_CONFIG_HOME: join(scratch, "config"),
      XDG_DATA_HOME: join(scratch, "data"),
      EXTENSIONS_GALLERY: "{}",
    };
    mkdirSync(join(scratch, "user/User"), { recursive: true });
    writeFileSync(join(scratch, "user/User/settings.json"), JSON.stringify({ ...settings, ...more }));

    const folders = ["--user-data-dir", join(scratch, "user"), "--extensions-dir", join(scratch, "extensions")];
    execFileSync(programs["code-server"], [...folders, "--install-extension", join(plugin, "rtsearch.vsix")], {
      env: server.env,
      stdio: "pipe",
    });

    const quiet = [
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-proxy",
      ...(trust ? [] : ["--disable-workspace-trust"]),
    ];
    server.process = spawn(
      programs["code-server"],
      [...folders, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...quiet],
      {
        env: server.env,
        detached: true,
        stdio: ["ignore", "pipe", "ignore"],
      },
    );
    // It has a process group of its own, which nothing else would end.
    const kill = () => process.kill(-server.process.pid, "SIGKILL");
    process.once("exit", kill).once("SIGINT", () => process.exit(130));
    server.process.once("exit", () => process.off("exit", kill)).unref();
    for await (const line of createInterface(server.process.stdout)) {
      if ((server.url = /listening on (http\S+)/.exec(line)?.[1])) {
        break;
      }
    }
    if (!server.url) {
      throw new Error("code-server ended before it listened");
    }
    server.process.stdout.resume().unref();
    server.browser = await chromium.launch({
      executablePath: programs.chromium,
      args: ["--disable-gpu", "--disable-quic"],
    });
    return server;
  }

  async stop() {
    await this.browser.close();
    this.process.ref();
    const ended = once(this.process, "exit");
    process.kill(-this.process.pid, "SIGKILL");
    await ended;
    rmSync(this.scratch, { recursive: true, maxRetries: 5 });
  }
}

/** Returns a test function. Each of its tests gets the one server, which ends with the file's last. */
export function withServer(options) {
  let starting;
  after(async () => (await starting)?.stop());
  return (name, body) =>
    test(name, { skip, timeout: 300_000 }, async (t) => body(t, await (starting ??= Server.start(options))));
}
