// Chooses the program to search. Only where several fit equally well is the user asked.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Endpoint } from "./api";
import { isTest } from "./command-line";
import { basedOn, configurations, debugType, isGoLaunch } from "./launch-json";
import { allRunnable, type Runnable, runnableOf } from "./packages";
import { isJoinable } from "./terminal";
import { withoutIcons } from "./text";
import type { Tool } from "./tool";
import { Trouble } from "./trouble";

export interface Choice {
  config: vscode.DebugConfiguration;
  folder?: vscode.WorkspaceFolder;
}

type Item = Choice & vscode.QuickPickItem;

interface Kind {
  title: string;
  items: () => Item[] | Promise<Item[]>;
}

const lastKey = "lastChoice.1"; // with the version of its format
const cautiousKey = "cautious.1";

export class Chooser {
  constructor(private readonly memory: vscode.Memento) {}

  /** Notes the program of a new debug session. */
  searched(config: vscode.DebugConfiguration): void {
    void this.memory.update(cautiousKey, !startsMain(config));
  }

  /**
   * The first kind that has any program decides. But who has last searched tests, or a program
   * that was running already, is asked before a main package is started: it may be a real server.
   */
  async program(tool: Tool, alwaysAsk = false): Promise<Choice> {
    const cautious = this.memory.get<boolean>(cautiousKey, false);
    return this.choose(
      [{ title: "running", items: () => daemons(tool) }, ...configured, ...packages()],
      ({ config }) => !alwaysAsk && !(cautious && startsMain(config)),
    );
  }

  /** For a configuration that names no program. */
  async package(test?: boolean): Promise<Choice> {
    const fitting = packages().map(({ title, items }) => ({
      title,
      items: async () => (await items()).filter(({ config }) => test === undefined || config.test === test),
    }));
    return this.choose(fitting, () => true);
  }

  async daemon(endpoints: Endpoint[]): Promise<Endpoint> {
    const items = endpoints.map((endpoint) => ({ ...describe(endpoint), endpoint }));
    return (items.length === 1 && items[0] ? items[0] : await this.ask(items)).endpoint;
  }

  private async choose(kinds: Kind[], needsNoAsking: (only: Choice) => boolean): Promise<Choice> {
    const offered: (Item | vscode.QuickPickItem)[] = [];
    for (const { title, items } of kinds) {
      const found = (await items()).filter((item) => !offered.some((other) => identity(other) === identity(item)));
      if (found[0] && found.length === 1 && offered.length === 0 && needsNoAsking(found[0])) {
        return found[0];
      } else if (found.length > 0) {
        offered.push({ label: title, kind: vscode.QuickPickItemKind.Separator }, ...found);
      }
    }
    if (offered.length === 0) {
      throw new Trouble(
        "There is no Go program or test here. Open a folder with a go.mod, or a file of package main, and search again.",
      );
    }
    return (await this.ask(offered)) as Item;
  }

  /** Starts at the last answer. */
  private ask<T extends vscode.QuickPickItem>(items: T[]): Promise<T> {
    const pick = vscode.window.createQuickPick<T>();
    pick.title = "Find in Runtime";
    pick.placeholder = "Which program do you want to search?";
    pick.matchOnDescription = pick.ignoreFocusOut = true;
    pick.items = items;
    const last = items.find((item) => identity(item) === this.memory.get(lastKey));
    if (last) {
      pick.activeItems = [last];
    }
    return new Promise<T>((resolve, reject) => {
      pick.onDidAccept(() => {
        const [item] = pick.selectedItems;
        if (item) {
          void this.memory.update(lastKey, identity(item));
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

function identity(item: vscode.QuickPickItem): string {
  return `${item.label}\n${item.description ?? ""}`;
}

function folders(): readonly vscode.WorkspaceFolder[] {
  return vscode.workspace.workspaceFolders ?? [];
}

function describe(endpoint: Endpoint): vscode.QuickPickItem {
  return { label: `$(plug) ${withoutIcons(endpoint.name)}`, description: `daemon ${endpoint.daemon}` };
}

async function daemons(tool: Tool): Promise<Item[]> {
  const items = new Map<number, Item>();
  for (const folder of folders()) {
    for (const endpoint of (await tool.endpoints(folder.uri.fsPath)).filter(isJoinable)) {
      const config = {
        type: debugType,
        request: "attach",
        name: endpoint.name,
        daemon: endpoint.name,
        __url: endpoint.url,
      };
      items.set(endpoint.daemon, { ...describe(endpoint), config, folder });
    }
  }
  return [...items.values()];
}

function fromLaunchJSON(adapt: (config: vscode.DebugConfiguration) => vscode.DebugConfiguration | false): Item[] {
  return folders().flatMap((folder) =>
    configurations(folder)
      .map(adapt)
      .filter((config) => config !== false)
      .map((config) => ({
        label: `$(debug-alt) ${withoutIcons(config.name)}`,
        description: folders().length > 1 ? withoutIcons(folder.name) : undefined,
        config,
        folder,
      })),
  );
}

const configured: Kind[] = [
  // One that joins a daemon would fail now, or else that daemon is on offer already.
  {
    title: "launch.json",
    items: () => fromLaunchJSON((c) => c.type === debugType && (c.request === "launch" || !!c.processId) && c),
  },
  { title: "launch.json, for Go", items: () => fromLaunchJSON((c) => isGoLaunch(c) && basedOn(c.name)) },
];

function packages(): Kind[] {
  const open = vscode.window.activeTextEditor?.document;
  let all: Promise<Runnable[]> | undefined;
  const listed = async (test: boolean): Promise<Item[]> => {
    all ??= Promise.resolve(
      vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: "Listing Go packages" },
        allRunnable,
      ),
    );
    return (await all).filter((runnable) => runnable.test === test).map(packageItem);
  };
  const opened = async (): Promise<Item[]> => {
    const runnable = open?.languageId === "go" && open.uri.scheme === "file" && (await runnableOf(open.fileName));
    return runnable ? [packageItem(runnable)] : [];
  };
  return [
    { title: "open file", items: opened },
    { title: "main packages", items: () => listed(false) },
    { title: "tests", items: () => listed(true) },
  ];
}

function packageItem({ program, test }: Runnable): Item {
  const name = path.basename(program) + (test ? " tests" : "");
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(program));
  const place = folder
    ? path.join(folders().length > 1 ? folder.name : "", path.relative(folder.uri.fsPath, program))
    : program;
  return {
    label: `$(${test ? "beaker" : "play"}) ${withoutIcons(name)}`,
    description: withoutIcons(place),
    config: { type: debugType, request: "launch", name, program, test },
    folder,
  };
}
