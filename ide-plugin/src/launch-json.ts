// Reads launch configurations, both this extension's and the Go extension's.

import * as path from "node:path";
import * as vscode from "vscode";
import manifest from "../package.json";
import { commandAction, showNotification, UserError } from "./notifications";

export const debugType = "rtsearch";

/** The notification button that opens launch.json. */
export const openLaunchJSONAction = { "Open launch.json": commandAction("workbench.action.debug.configure") };

/** Returns the configurations in a folder's launch.json. Entries without a name are left out. */
export function readConfigurations(folder: vscode.WorkspaceFolder | undefined): vscode.DebugConfiguration[] {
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

/** Returns an rtsearch configuration that inherits all its fields from the named Go configuration. */
export function configBasedOn(name: string): vscode.DebugConfiguration {
  return { type: debugType, request: "launch", name, from: name };
}

/** Matches the fields that package.json need not declare, because VS Code or this extension adds them. */
const implicitFields =
  /^(__.*|name|type|request|noDebug|presentation|preLaunchTask|postDebugTask|internalConsoleOptions|debugServer|suppressMultipleSessionWarning|serverReadyAction|linux|osx|windows|mode|toolsEnvVars)$/;

/** Warns of the first unknown field. Without the warning, a misspelt "program" would silently run another program. */
export function warnOfUnknownField(config: vscode.DebugConfiguration): void {
  const { launch, attach } = manifest.contributes.debuggers[0]?.configurationAttributes ?? {};
  const known = (config.request === "attach" ? attach : launch)?.properties ?? {};
  const unknown = Object.keys(config).find((key) => !(key in known) && !implicitFields.test(key));
  if (unknown) {
    showNotification(
      "Warning",
      `The launch configuration "${config.name}" has a field "${unknown}", which rtsearch ignores.`,
      openLaunchJSONAction,
    );
  }
}

/**
 * Adds the fields that a configuration inherits from the Go configuration that "from" names, and from the Go
 * extension's settings. VS Code substitutes variables afterwards, so inherited fields may contain them too.
 */
export function withInheritedFields(
  own: vscode.DebugConfiguration,
  folder: vscode.WorkspaceFolder | undefined,
): vscode.DebugConfiguration {
  const goSettings = vscode.workspace.getConfiguration("go", folder);
  const base = own.from === undefined ? undefined : findGoLaunch(own.from, folder);
  const config: vscode.DebugConfiguration = {
    internalConsoleOptions: "neverOpen", // The debug console would hide the program's terminal.
    toolsEnvVars: goSettings.get<unknown>("toolsEnvVars"),
    ...base,
    ...own,
  };
  if (isObject(base?.env) && isObject(own.env)) {
    config.env = { ...base.env, ...own.env };
  }
  if (!base && config.buildFlags === undefined) {
    config.tags ??= goSettings.get("buildTags");
  }
  if (base) {
    config.mode ??= "auto";
  }
  return config;
}

/** Returns the Go configuration that "from" names, or throws an error that lists the usable names. */
function findGoLaunch(name: unknown, folder: vscode.WorkspaceFolder | undefined): vscode.DebugConfiguration {
  const all = readConfigurations(folder).filter((config) => config.type === "go");
  const found = all.find((config) => config.name === name);
  if (found && isGoLaunch(found)) {
    return found;
  }
  const usable = all.filter(isGoLaunch).map((config) => JSON.stringify(config.name));
  const problem = found
    ? "does not build a program, so it cannot get probes"
    : "is not a Go configuration in launch.json";
  const advice = usable.length > 0 ? `Name one of these: ${usable.join(", ")}.` : 'Give a "program" instead.';
  throw new UserError(`"from" is ${JSON.stringify(name)}, which ${problem}. ${advice}`, openLaunchJSONAction);
}

/** Replaces the mode "auto" as the Go extension does: it means "test" if a test file of the package is open. */
export function resolveAutoMode(config: vscode.DebugConfiguration, root: string): vscode.DebugConfiguration {
  const openFile = vscode.window.activeTextEditor?.document.fileName;
  if (config.mode !== "auto" || typeof config.program !== "string") {
    return config;
  }
  const test =
    openFile?.endsWith("_test.go") && path.relative(path.dirname(openFile), path.resolve(root, config.program)) === "";
  return { ...config, mode: test ? "test" : "debug" };
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
