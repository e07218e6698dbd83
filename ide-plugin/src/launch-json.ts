// Reads launch configurations, our own and those of the Go extension.

import * as path from "node:path";
import * as vscode from "vscode";
import manifest from "../package.json";
import { running, tell, Trouble } from "./trouble";

export const debugType = "rtsearch";

export const openLaunchJSON = { "Open launch.json": running("workbench.action.debug.configure") };

export function configurations(folder: vscode.WorkspaceFolder | undefined): vscode.DebugConfiguration[] {
  const all = vscode.workspace.getConfiguration("launch", folder).get<unknown>("configurations");
  return (Array.isArray(all) ? (all as (vscode.DebugConfiguration | null)[]) : []).filter(
    (entry): entry is vscode.DebugConfiguration => typeof entry?.name === "string",
  );
}

/** Reports whether a configuration is the Go extension's, and builds from source. */
export function isGoLaunch(config: vscode.DebugConfiguration): boolean {
  return (
    config.type === "go" &&
    config.request === "launch" &&
    ["auto", "debug", "test"].includes(String(config.mode ?? "auto"))
  );
}

/** Returns a configuration that takes all its settings from one of the Go extension's. */
export function basedOn(name: string): vscode.DebugConfiguration {
  return { type: debugType, request: "launch", name, from: name };
}

/** The fields that VS Code gives every configuration, and those that this extension adds to its own. */
const common =
  /^(__.*|name|type|request|noDebug|presentation|preLaunchTask|postDebugTask|internalConsoleOptions|debugServer|suppressMultipleSessionWarning|serverReadyAction|linux|osx|windows|mode|toolsEnvVars)$/;

/** A misspelt "program" would otherwise run another one in silence. */
export function checkFields(config: vscode.DebugConfiguration): void {
  const { launch, attach } = manifest.contributes.debuggers[0]?.configurationAttributes ?? {};
  const known = (config.request === "attach" ? attach : launch)?.properties ?? {};
  const unknown = Object.keys(config).find((key) => !(key in known) && !common.test(key));
  if (unknown) {
    tell(
      "Warning",
      `The launch configuration "${config.name}" has a field "${unknown}", which rtsearch ignores.`,
      openLaunchJSON,
    );
  }
}

/** Fills in what a configuration takes from elsewhere. Its variables are substituted after this. */
export function inherit(
  own: vscode.DebugConfiguration,
  folder: vscode.WorkspaceFolder | undefined,
): vscode.DebugConfiguration {
  const settings = vscode.workspace.getConfiguration("go", folder);
  const base = own.from === undefined ? undefined : goLaunch(own.from, folder);
  const config: vscode.DebugConfiguration = {
    internalConsoleOptions: "neverOpen", // it would hide the program's terminal
    toolsEnvVars: settings.get<unknown>("toolsEnvVars"),
    ...base,
    ...own,
  };
  if (isObject(base?.env) && isObject(own.env)) {
    config.env = { ...base.env, ...own.env };
  }
  if (!base && config.buildFlags === undefined) {
    config.tags ??= settings.get("buildTags");
  }
  if (base) {
    config.mode ??= "auto";
  }
  return config;
}

function goLaunch(name: unknown, folder: vscode.WorkspaceFolder | undefined): vscode.DebugConfiguration {
  const all = configurations(folder).filter((config) => config.type === "go");
  const found = all.find((config) => config.name === name);
  if (found && isGoLaunch(found)) {
    return found;
  }
  const usable = all.filter(isGoLaunch).map((config) => JSON.stringify(config.name));
  const problem = found
    ? "does not build a program, so it cannot get probes"
    : "is not a Go configuration in launch.json";
  const advice = usable.length > 0 ? `Name one of these: ${usable.join(", ")}.` : 'Give a "program" instead.';
  throw new Trouble(`"from" is ${JSON.stringify(name)}, which ${problem}. ${advice}`, openLaunchJSON);
}

/** In the Go extension's mode "auto", a test file that is open selects the tests of its package. */
export function settleMode(config: vscode.DebugConfiguration, root: string): vscode.DebugConfiguration {
  const open = vscode.window.activeTextEditor?.document.fileName;
  if (config.mode !== "auto" || typeof config.program !== "string") {
    return config;
  }
  const test =
    open?.endsWith("_test.go") && path.relative(path.dirname(open), path.resolve(root, config.program)) === "";
  return { ...config, mode: test ? "test" : "debug" };
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
