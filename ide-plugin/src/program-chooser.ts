// Chooses the program to search, and asks the user when the choice is not clear.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Endpoint } from "./api";
import { isTest } from "./command-line";
import { isJoinable } from "./daemon-task";
import { escapeIcons } from "./format";
import { allRunnable, type Runnable, runnableOf } from "./go-packages";
import { configBasedOn, debugType, isGoLaunch, readConfigurations } from "./launch-json";
import { UserError } from "./notifications";
import type { RtsearchCli } from "./rtsearch-cli";

/** A program to search, given as the debug configuration that starts or joins it. */
export interface ProgramChoice {
  config: vscode.DebugConfiguration;
  folder?: vscode.WorkspaceFolder;
}

/** A program as a row of the quick pick. */
type Candidate = ProgramChoice & vscode.QuickPickItem;

/** A group of candidates, such as the running daemons. Listing them can be slow, so it is done on demand. */
interface CandidateGroup {
  title: string;
  items: () => Candidate[] | Promise<Candidate[]>;
}

// These are keys in the workspace's storage. Each ends in the version of its value's format.
const lastChoiceKey = "lastChoice.1";
const confirmMainKey = "cautious.1";

/** Chooses programs, and remembers the user's earlier choices in the workspace's storage. */
export class ProgramChooser {
  constructor(private readonly storage: vscode.Memento) {}

  /** Records whether a new debug session starts a main package. chooseProgram depends on that. */
  recordSearch(config: vscode.DebugConfiguration): void {
    void this.storage.update(confirmMainKey, !startsMain(config));
  }

  /**
   * Chooses among all programs. If the first group that is not empty has exactly one, the user is not asked.
   *
   * The exception is a main package after a search of tests or of a program that was already running. The main
   * package may be a real server, which the user does not expect to be started.
   */
  async chooseProgram(cli: RtsearchCli, alwaysAsk = false): Promise<ProgramChoice> {
    const confirmMain = this.storage.get<boolean>(confirmMainKey, false);
    return this.choose(
      [{ title: "running", items: () => daemonCandidates(cli) }, ...launchJSONGroups, ...packageGroups()],
      ({ config }) => !alwaysAsk && !(confirmMain && startsMain(config)),
    );
  }

  /** Chooses a package for a configuration that names none. If `test` is given, it selects tests or main packages. */
  async choosePackage(test?: boolean): Promise<ProgramChoice> {
    const groups = packageGroups().map(({ title, items }) => ({
      title,
      items: async () => (await items()).filter(({ config }) => test === undefined || config.test === test),
    }));
    return this.choose(groups, () => true);
  }

  /** Chooses one of the given daemons. */
  async chooseDaemon(endpoints: Endpoint[]): Promise<Endpoint> {
    const items = endpoints.map((endpoint) => ({ ...daemonItem(endpoint), endpoint }));
    return (items.length === 1 && items[0] ? items[0] : await this.ask(items)).endpoint;
  }

  /**
   * Offers the candidates of all groups, unless the first nonempty group has just one, and `canSkipAsking` allows it.
   */
  private async choose(
    groups: CandidateGroup[],
    canSkipAsking: (only: ProgramChoice) => boolean,
  ): Promise<ProgramChoice> {
    const offered: (Candidate | vscode.QuickPickItem)[] = [];
    for (const { title, items } of groups) {
      const found = (await items()).filter((item) => !offered.some((other) => itemKey(other) === itemKey(item)));
      if (found[0] && found.length === 1 && offered.length === 0 && canSkipAsking(found[0])) {
        return found[0];
      } else if (found.length > 0) {
        offered.push({ label: title, kind: vscode.QuickPickItemKind.Separator }, ...found);
      }
    }
    if (offered.length === 0) {
      throw new UserError(
        "There is no Go program or test here. Open a folder with a go.mod, or a file of package main, and search again.",
      );
    }
    return (await this.ask(offered)) as Candidate;
  }

  /** Shows a quick pick with the previous choice preselected. Rejects with a CancellationError if it is dismissed. */
  private ask<T extends vscode.QuickPickItem>(items: T[]): Promise<T> {
    const pick = vscode.window.createQuickPick<T>();
    pick.title = "Find in Runtime";
    pick.placeholder = "Which program do you want to search?";
    pick.matchOnDescription = true;
    pick.ignoreFocusOut = true;
    pick.items = items;
    const last = items.find((item) => itemKey(item) === this.storage.get(lastChoiceKey));
    if (last) {
      pick.activeItems = [last];
    }
    return new Promise<T>((resolve, reject) => {
      pick.onDidAccept(() => {
        const [item] = pick.selectedItems;
        if (item) {
          void this.storage.update(lastChoiceKey, itemKey(item));
          resolve(item);
        }
      });
      pick.onDidHide(() => {
        reject(new vscode.CancellationError());
      });
      pick.show();
    }).finally(() => {
      pick.dispose();
    });
  }
}

/** Reports whether a configuration may start a main package. */
export function startsMain(config: vscode.DebugConfiguration): boolean {
  return config.request === "launch" && !isTest(config);
}

/** Returns a key that identifies a row. It is stored as the last choice, so its format must not change. */
function itemKey(item: vscode.QuickPickItem): string {
  return `${item.label}\n${item.description ?? ""}`;
}

function folders(): readonly vscode.WorkspaceFolder[] {
  return vscode.workspace.workspaceFolders ?? [];
}

function daemonItem(endpoint: Endpoint): vscode.QuickPickItem {
  return { label: `$(plug) ${escapeIcons(endpoint.name)}`, description: `daemon ${endpoint.daemon}` };
}

/** Lists the daemons in the workspace that a search may join. */
async function daemonCandidates(cli: RtsearchCli): Promise<Candidate[]> {
  const items = new Map<number, Candidate>();
  for (const folder of folders()) {
    for (const endpoint of (await cli.listEndpoints(folder.uri.fsPath)).filter(isJoinable)) {
      const config = {
        type: debugType,
        request: "attach",
        name: endpoint.name,
        daemon: endpoint.name,
        __url: endpoint.url,
      };
      items.set(endpoint.daemon, { ...daemonItem(endpoint), config, folder });
    }
  }
  return [...items.values()];
}

/** Lists the configurations in launch.json as `adapt` converts them. It returns false to leave one out. */
function launchJSONCandidates(
  adapt: (config: vscode.DebugConfiguration) => vscode.DebugConfiguration | false,
): Candidate[] {
  return folders().flatMap((folder) =>
    readConfigurations(folder)
      .map(adapt)
      .filter((config) => config !== false)
      .map((config) => ({
        label: `$(debug-alt) ${escapeIcons(config.name)}`,
        description: folders().length > 1 ? escapeIcons(folder.name) : undefined,
        config,
        folder,
      })),
  );
}

/** The programs in launch.json: first this extension's configurations, then the Go extension's. */
const launchJSONGroups: CandidateGroup[] = [
  // A configuration that joins a local daemon is left out: if the daemon runs, it is offered already.
  {
    title: "launch.json",
    items: () =>
      launchJSONCandidates(
        (config) =>
          config.type === debugType && (config.request === "launch" || !!config.processId || !!config.via) && config,
      ),
  },
  {
    title: "launch.json, for Go",
    items: () => launchJSONCandidates((config) => isGoLaunch(config) && configBasedOn(config.name)),
  },
];

/** Returns the groups of Go packages: the open file's package, all main packages, and all tests. */
function packageGroups(): CandidateGroup[] {
  const openDocument = vscode.window.activeTextEditor?.document;
  let all: Promise<Runnable[]> | undefined;
  const workspaceCandidates = async (test: boolean): Promise<Candidate[]> => {
    all ??= Promise.resolve(
      vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: "Listing Go packages" },
        allRunnable,
      ),
    );
    return (await all).filter((runnable) => runnable.test === test).map(packageCandidate);
  };
  const openFileCandidates = async (): Promise<Candidate[]> => {
    const runnable =
      openDocument?.languageId === "go" &&
      openDocument.uri.scheme === "file" &&
      (await runnableOf(openDocument.fileName));
    return runnable ? [packageCandidate(runnable)] : [];
  };
  return [
    { title: "open file", items: openFileCandidates },
    { title: "main packages", items: () => workspaceCandidates(false) },
    { title: "tests", items: () => workspaceCandidates(true) },
  ];
}

function packageCandidate({ program, test }: Runnable): Candidate {
  const name = path.basename(program) + (test ? " tests" : "");
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(program));
  const location = folder
    ? path.join(folders().length > 1 ? folder.name : "", path.relative(folder.uri.fsPath, program))
    : program;
  return {
    label: `$(${test ? "beaker" : "play"}) ${escapeIcons(name)}`,
    description: escapeIcons(location),
    config: { type: debugType, request: "launch", name, program, test },
    folder,
  };
}
