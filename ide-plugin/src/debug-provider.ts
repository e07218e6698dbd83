// Registers rtsearch as a debugger of VS Code.

import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Endpoint, Search } from "./api";
import { buildCommandLine, type RawConfig, readString, workingFolder } from "./command-line";
import { isJoinable, startDaemonTask } from "./daemon-task";
import {
  configBasedOn,
  debugType,
  openLaunchJSONAction,
  readConfigurations,
  resolveAutoMode,
  warnOfUnknownField,
  withInheritedFields,
} from "./launch-json";
import { messageOf, reportError, UserError } from "./notifications";
import type { ProgramChoice, ProgramChooser } from "./program-chooser";
import { RtsearchCli } from "./rtsearch-cli";
import type { Session } from "./session";
import type { SessionRegistry } from "./session-registry";

type Config = vscode.DebugConfiguration;
type Folder = vscode.WorkspaceFolder | undefined;

/**
 * Completes the debug configurations of type "rtsearch", and connects each debug session to a daemon. VS Code calls
 * the two resolve methods and then createDebugAdapterDescriptor, whether a command or F5 began the session.
 */
export class DebugProvider implements vscode.DebugConfigurationProvider, vscode.DebugAdapterDescriptorFactory {
  /**
   * The sessions for which VS Code has yet to start a debug session, by a random key. The configuration carries only
   * the key and not the query, because VS Code would substitute variables such as ${command:...} in the query's text.
   */
  private readonly pendingSessions = new Map<unknown, Session>();

  constructor(
    private readonly sessions: SessionRegistry,
    private readonly chooser: ProgramChooser,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.debug.registerDebugConfigurationProvider(debugType, this),
      vscode.debug.registerDebugAdapterDescriptorFactory(debugType, this),
    );
  }

  /** Starts a debug session, which begins with a search if one is given. If that fails, the session is not live. */
  async start({ config, folder }: ProgramChoice, search?: Search): Promise<Session> {
    const session = this.sessions.add(config.name, search);
    const key = randomUUID();
    this.pendingSessions.set(key, session);
    let started = false;
    try {
      started = await vscode.debug.startDebugging(folder, { ...config, __session: key });
    } finally {
      this.pendingSessions.delete(key);
      if (!started) {
        session.close();
      }
    }
    return session;
  }

  /** Adds inherited fields, and a package if the configuration names none. Returning undefined cancels the launch. */
  async resolveDebugConfiguration(folder: Folder, given: Config): Promise<Config | undefined> {
    try {
      warnOfUnknownField(given);
      // Without a launch.json, VS Code passes an empty configuration.
      const config = withInheritedFields(
        given.request ? given : { type: debugType, request: "launch", name: "" },
        folder,
      );
      if (config.request !== "launch" || config.program || config.exec) {
        return config;
      }
      const { config: chosen } = await this.chooser.choosePackage(
        typeof config.test === "boolean" ? config.test : undefined,
      );
      return { ...config, ...chosen, name: config.name || chosen.name };
    } catch (error) {
      reportError(error);
      return undefined;
    }
  }

  resolveDebugConfigurationWithSubstitutedVariables(folder: Folder, config: Config): Config {
    return resolveAutoMode(config, rootOf(folder));
  }

  /** Starts or joins a daemon. Paths are checked here and no earlier, because the preLaunchTask may create them. */
  async createDebugAdapterDescriptor(debug: vscode.DebugSession): Promise<vscode.DebugAdapterDescriptor> {
    const { configuration: config, workspaceFolder: folder } = debug;
    const session = this.pendingSessions.get(config.__session) ?? this.sessions.add(config.name);
    session.debugSession = debug;
    try {
      withConfigName(config, () => this.chooser.recordSearch(config));
      if (config.request === "attach" && !config.processId && !config.via) {
        return new vscode.DebugAdapterInlineImplementation(
          await session.connect(await this.findDaemon(await RtsearchCli.find(), config, folder)),
        );
      }
      const commandLine = withConfigName(config, () => buildCommandLine(config, rootOf(folder)));
      session.cwd = commandLine.cwd;
      const task = await startDaemonTask(await RtsearchCli.find(commandLine), commandLine, folder);
      return new vscode.DebugAdapterInlineImplementation(await session.connect(task.endpoint, task));
    } catch (error) {
      session.close();
      reportError(error);
      // The error has been reported. For any error but a cancellation, VS Code would show a dialog as well.
      throw new vscode.CancellationError();
    }
  }

  /** Returns the running daemon that an "attach" configuration refers to. */
  private async findDaemon(cli: RtsearchCli, config: Config, folder: Folder): Promise<Endpoint> {
    const [cwd, name] = withConfigName(
      config,
      () => [workingFolder(config, rootOf(folder)) ?? rootOf(folder), readString(config, "daemon")] as const,
    );
    const all = (await cli.listEndpoints(cwd)).filter(isJoinable);
    const matching = all.filter((endpoint) => name === undefined || endpoint.name === name);
    if (matching.length === 0) {
      const available = all.length > 0 ? ` These are: ${all.map((endpoint) => endpoint.name).join(", ")}.` : "";
      const subject = name === undefined ? "No program" : `No program named ${name}`;
      throw new UserError(
        `${subject} is running under rtsearch in ${cwd}.${available} Start it in a terminal with "rtsearch run", and try again.`,
      );
    }
    // ProgramChooser sets __url when it has chosen a daemon already.
    return matching.find((endpoint) => endpoint.url === config.__url) ?? this.chooser.chooseDaemon(matching);
  }
}

/**
 * Returns the program of an earlier debug session. Its configuration is read from launch.json again, to pick up
 * edits. But if the program depends on the open file, the earlier session's program is kept.
 */
export function programOf({ configuration: old, workspaceFolder: folder }: vscode.DebugSession): ProgramChoice {
  const own = readConfigurations(folder).find((config) => config.type === debugType && config.name === old.name);
  const current = own ?? (typeof old.from === "string" ? configBasedOn(old.from) : undefined);
  if (!current) {
    return { folder, config: old };
  }
  const dependsOnOpenFile = /^$|\$\{(file|relativeFile)/.test(
    String(withInheritedFields(current, folder).program ?? ""),
  );
  const { program, mode, test } = old as RawConfig;
  return { folder, config: dependsOnOpenFile ? { test, ...current, program, mode } : current };
}

/** Returns the folder at which the relative paths of a configuration start. */
export function rootOf(folder: Folder): string {
  return (folder ?? vscode.workspace.workspaceFolders?.[0])?.uri.fsPath ?? homedir();
}

/** Calls `read`, and turns its error into one that names the configuration and offers to open launch.json. */
function withConfigName<T>(config: Config, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UserError(`In the launch configuration "${config.name}", ${messageOf(error)}.`, openLaunchJSONAction);
  }
}
