// Makes rtsearch one of VS Code's debuggers.

import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Endpoint, Search } from "./api";
import type { Choice, Chooser } from "./choose";
import { commandLine, type Settings, text, workingFolder } from "./command-line";
import { basedOn, checkFields, configurations, debugType, inherit, openLaunchJSON, settleMode } from "./launch-json";
import type { Session } from "./session";
import type { Sessions } from "./sessions";
import { host, isJoinable } from "./terminal";
import { Tool } from "./tool";
import { messageOf, report, Trouble } from "./trouble";

type Config = vscode.DebugConfiguration;
type Folder = vscode.WorkspaceFolder | undefined;

export class Debugger implements vscode.DebugConfigurationProvider, vscode.DebugAdapterDescriptorFactory {
  /**
   * Sessions whose debug session is on its way. The configuration carries only their key:
   * in a text to search for, VS Code would substitute ${command:...}.
   */
  private readonly awaited = new Map<unknown, Session>();

  constructor(
    private readonly sessions: Sessions,
    private readonly chooser: Chooser,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.debug.registerDebugConfigurationProvider(debugType, this),
      vscode.debug.registerDebugAdapterDescriptorFactory(debugType, this),
    );
  }

  async start({ config, folder }: Choice, search: Search): Promise<void> {
    const session = this.sessions.add(config.name, search);
    const key = randomUUID();
    this.awaited.set(key, session);
    let started = false;
    try {
      started = await vscode.debug.startDebugging(folder, { ...config, __session: key });
    } finally {
      this.awaited.delete(key);
      if (!started) {
        session.close();
      }
    }
  }

  async resolveDebugConfiguration(folder: Folder, given: Config): Promise<Config | undefined> {
    try {
      checkFields(given);
      const config = inherit(given.request ? given : { type: debugType, request: "launch", name: "" }, folder);
      if (config.request !== "launch" || config.program || config.exec) {
        return config;
      }
      const { config: chosen } = await this.chooser.package(typeof config.test === "boolean" ? config.test : undefined);
      return { ...config, ...chosen, name: config.name || chosen.name };
    } catch (error) {
      report(error);
      return undefined;
    }
  }

  resolveDebugConfigurationWithSubstitutedVariables(folder: Folder, config: Config): Config {
    return settleMode(config, rootOf(folder));
  }

  /** This comes after the preLaunchTask, which may make what the configuration names. */
  async createDebugAdapterDescriptor(debug: vscode.DebugSession): Promise<vscode.DebugAdapterDescriptor> {
    const { configuration: config, workspaceFolder: folder } = debug;
    const session = this.awaited.get(config.__session) ?? this.sessions.add(config.name);
    session.debug = debug;
    try {
      const tool = await Tool.find();
      reading(config, () => this.chooser.searched(config));
      if (config.request === "attach" && !config.processId) {
        return new vscode.DebugAdapterInlineImplementation(
          await session.connect(await this.findDaemon(tool, config, folder)),
        );
      }
      const line = reading(config, () => commandLine(config, rootOf(folder)));
      session.cwd = line.cwd;
      const hosted = await host(tool, line, folder);
      return new vscode.DebugAdapterInlineImplementation(await session.connect(hosted.endpoint, hosted));
    } catch (error) {
      session.close();
      report(error);
      throw new vscode.CancellationError(); // any other would get a dialog as well
    }
  }

  private async findDaemon(tool: Tool, config: Config, folder: Folder): Promise<Endpoint> {
    const [cwd, name] = reading(
      config,
      () => [workingFolder(config, rootOf(folder)) ?? rootOf(folder), text(config, "daemon")] as const,
    );
    const all = (await tool.endpoints(cwd)).filter(isJoinable);
    const named = all.filter((endpoint) => name === undefined || endpoint.name === name);
    if (named.length === 0) {
      const others = all.length > 0 ? ` These are: ${all.map((endpoint) => endpoint.name).join(", ")}.` : "";
      const which = name === undefined ? "No program" : `No program named ${name}`;
      throw new Trouble(
        `${which} is running under rtsearch in ${cwd}.${others} Start it in a terminal with "rtsearch run", and try again.`,
      );
    }
    return named.find((endpoint) => endpoint.url === config.__url) ?? this.chooser.daemon(named);
  }
}

/** Returns the program of an earlier session. Its launch.json is read afresh, but which file is open by now does not count. */
export function sameProgram({ configuration: old, workspaceFolder: folder }: vscode.DebugSession): Choice {
  const own = configurations(folder).find((config) => config.type === debugType && config.name === old.name);
  const fresh = own ?? (typeof old.from === "string" ? basedOn(old.from) : undefined);
  if (!fresh) {
    return { folder, config: old };
  }
  const followsEditor = /^$|\$\{(file|relativeFile)/.test(String(inherit(fresh, folder).program ?? ""));
  const { program, mode, test } = old as Settings;
  return { folder, config: followsEditor ? { test, ...fresh, program, mode } : fresh };
}

function rootOf(folder: Folder): string {
  return (folder ?? vscode.workspace.workspaceFolders?.[0])?.uri.fsPath ?? homedir();
}

function reading<T>(config: Config, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Trouble(`In the launch configuration "${config.name}", ${messageOf(error)}.`, openLaunchJSON);
  }
}
