// Runs the packaged extension in code-server, which is VS Code in a browser, and starts a Chromium to drive it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import which from "which";

export const extensionFolder = join(import.meta.dirname, "../..");
/** The package to test. The tests of a release name their own. */
const vsix = process.env.RTSEARCH_VSIX ?? join(extensionFolder, "rtsearch.vsix");

// scripts/test installs code-server in this folder, together with the Node that it needs.
const searchPath = join(extensionFolder, ".cache/code-server/bin") + delimiter + process.env.PATH;
const programs = {
  "code-server": which.sync("code-server", { path: searchPath, nothrow: true }),
  chromium: which.sync("chromium", { nothrow: true }) ?? which.sync("chromium-browser", { nothrow: true }),
};
const missing = Object.keys(programs).filter((name) => !programs[name]);

/** The reason to skip the tests that need an editor, or false if they can run. */
const skip = missing.length > 0 && `not installed: ${missing.join(", ")}; scripts/test installs what it can`;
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
  "files.autoSave": "off", // This is the desktop's default, but not code-server's.
  "terminal.integrated.gpuAcceleration": "off", // The terminal's text must be in the DOM for tests to read it.
  "security.workspace.trust.startupPrompt": "never",
};

/** A code-server and a browser, with a temporary folder of their own. The only rtsearch is that in the extension. */
export class Server {
  /** If `trust` is true, workspace trust is enabled, so each folder is untrusted until the user trusts it. */
  static async start({ trust = false, settings: extraSettings = {} } = {}) {
    const server = new Server();
    const tempFolder = realpathSync(mkdtempSync(join(tmpdir(), "rtsearch-test-")));
    server.tempFolder = tempFolder;
    const go = (...args) => execFileSync("go", args, { cwd: join(extensionFolder, ".."), encoding: "utf8" }).trim();
    server.env = {
      ...process.env,
      PATH: searchPath
        .split(delimiter)
        .filter((folder) => !which.sync("rtsearch", { path: folder, nothrow: true }))
        .join(delimiter),
      GOBIN: join(tempFolder, "gobin"),
      GOCACHE: go("env", "GOCACHE"),
      GOENV: go("env", "GOENV"),
      XDG_CACHE_HOME: join(tempFolder, "cache"),
      XDG_CONFIG_HOME: join(tempFolder, "config"),
      XDG_DATA_HOME: join(tempFolder, "user data"), // The extension's executable runs from here, and macOS has a space too.
      XDG_RUNTIME_DIR: tempFolder, // rtsearch looks for records here and in TMPDIR.
      TMPDIR: tempFolder,
      EXTENSIONS_GALLERY: "{}",
    };
    server.userFolder = join(server.env.XDG_DATA_HOME, "code-server");
    mkdirSync(join(server.userFolder, "User"), { recursive: true });
    writeFileSync(join(server.userFolder, "User/settings.json"), JSON.stringify({ ...settings, ...extraSettings }));

    const extensions = join(tempFolder, "extensions");
    const folderFlags = ["--extensions-dir", extensions];
    execFileSync(programs["code-server"], [...folderFlags, "--install-extension", vsix], {
      env: server.env,
      stdio: "pipe",
    });
    const installed = readdirSync(extensions).find((name) => name.startsWith("rtsearch."));
    server.rtsearch = join(extensions, installed, "bin/rtsearch");

    const flags = [
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-proxy",
      ...(trust ? [] : ["--disable-workspace-trust"]),
    ];
    server.process = spawn(
      programs["code-server"],
      [...folderFlags, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...flags],
      {
        env: server.env,
        detached: true,
        stdio: ["ignore", "pipe", "ignore"],
      },
    );
    // code-server has its own process group, so it would outlive this process if it were not killed.
    const kill = () => process.kill(-server.process.pid, "SIGKILL");
    process.once("exit", kill).once("SIGINT", () => process.exit(130));
    server.process.once("exit", () => process.off("exit", kill)).unref();
    for await (const line of createInterface(server.process.stdout)) {
      server.url = /listening on (http\S+)/.exec(line)?.[1];
      if (server.url) {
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
    rmSync(this.tempFolder, { recursive: true, maxRetries: 5 });
  }
}

/**
 * Returns a function that declares tests. They share one server, which starts with the first of them and stops after
 * the file's last test.
 */
export function withServer(options) {
  let starting;
  after(async () => (await starting)?.stop());
  return (name, body) =>
    test(name, { skip, timeout: 600_000 }, async (t) => {
      starting ??= Server.start(options);
      return body(t, await starting);
    });
}
