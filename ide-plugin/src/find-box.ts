import * as vscode from "vscode";
import type { Query } from "./api";
import { sentence, withoutIcons, withoutLinks } from "./text";
import type { Tool } from "./tool";
import { messageOf } from "./trouble";

const historyKey = "history.1"; // with the version of its format
const maxHistory = 50;

/** The queries of this workspace, latest first. */
export class History {
  constructor(private readonly memory: vscode.Memento) {}

  get queries(): Query[] {
    return this.memory.get<Query[]>(historyKey, []);
  }

  add(query: Query): void {
    const older = this.queries.filter(({ text }) => text !== query.text);
    void this.memory.update(historyKey, [query, ...older].slice(0, maxHistory));
  }
}

export type Option = "matchCase" | "wholeWord" | "regexp";

type Toggle = vscode.QuickInputButton & { toggle: { checked: boolean } };

function toggle(icon: string, title: string, key: string): Toggle {
  return {
    iconPath: new vscode.ThemeIcon(icon),
    tooltip: `${title} (${process.platform === "darwin" ? "⌥⌘" : "Alt+"}${key})`,
    location: vscode.QuickInputButtonLocation.Input,
    toggle: { checked: false },
  };
}

/** Asks for a query, as the editor's find widget does. */
export class FindBox {
  private readonly box = vscode.window.createInputBox();
  private readonly toggles: Record<Option, Toggle> = {
    matchCase: toggle("case-sensitive", "Match Case", "C"),
    wholeWord: toggle("whole-word", "Match Whole Word", "W"),
    regexp: toggle("regex", "Use Regular Expression", "R"),
  };
  /** What Up and Down go through. The first is what has been typed. */
  private readonly trail: Query[];
  private position = 0;
  /** Counts the checks, so that a slow one cannot overrule a later one. */
  private checks = 0;

  constructor(
    /** It is still being looked for: keys that are typed meanwhile would go into the editor. */
    private readonly tool: Promise<Tool>,
    history: Query[],
    selection?: string,
  ) {
    const last = history[0] ?? { text: "", ignoreCase: true };
    const text = (last.regexp ? selection?.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : selection) ?? last.text;
    this.trail = [{ ...last, text }, ...history];
    this.box.title = "Find in Runtime";
    this.box.placeholder = "A text that the program shows, logs or handles";
    this.box.prompt =
      history.length > 0 ? "↑ and ↓ bring back earlier texts." : "The program pauses where this text appears.";
    this.box.ignoreFocusOut = true; // the text is often copied from another window
    this.query = { ...last, text };
  }

  /** Resolves to a query that the daemon will take. */
  ask(): Promise<Query> {
    const { box } = this;
    return new Promise<Query>((resolve, reject) => {
      box.onDidChangeValue(() => void this.check(false));
      box.onDidTriggerButton(() => {
        void this.check(false);
        // A click leaves the focus on the toggle, where Enter would flip it back. This moves it to the text.
        box.valueSelection = [box.value.length, box.value.length];
      });
      box.onDidAccept(async () => {
        const { query } = this;
        if (await this.check(true)) {
          resolve(query);
        }
      });
      box.onDidHide(() => {
        reject(new vscode.CancellationError());
      });
      this.tool.catch(reject);
      box.show();
    }).finally(() => {
      box.dispose();
    });
  }

  flip(option: Option): void {
    const { toggle } = this.toggles[option];
    toggle.checked = !toggle.checked;
    this.box.buttons = Object.values(this.toggles);
    void this.check(false);
  }

  /** Goes back in the history, or forward. */
  recall(step: 1 | -1): void {
    const shown = this.query;
    if (this.position === 0) {
      this.trail[0] = shown;
    }
    for (let at = this.position + step, other; (other = this.trail[at]); at += step) {
      if (other.text !== shown.text) {
        this.position = at;
        this.query = other;
        void this.check(false);
        return;
      }
    }
  }

  private get query(): Query {
    const { matchCase, wholeWord, regexp } = this.toggles;
    return {
      text: this.box.value,
      ignoreCase: !matchCase.toggle.checked,
      wholeWord: wholeWord.toggle.checked,
      regexp: regexp.toggle.checked,
    };
  }

  private set query(query: Query) {
    this.toggles.matchCase.toggle.checked = !query.ignoreCase;
    this.toggles.wholeWord.toggle.checked = !!query.wholeWord;
    this.toggles.regexp.toggle.checked = !!query.regexp;
    this.box.buttons = Object.values(this.toggles);
    this.box.value = query.text;
  }

  /** Shows what is wrong with the query. While it is being typed, only a pattern is worth a check. */
  private async check(final: boolean): Promise<boolean> {
    const { query } = this;
    const turn = ++this.checks;
    const problem =
      final || (query.regexp && query.text)
        ? await this.tool.then((tool) => tool.check(query)).catch(messageOf)
        : undefined;
    if (turn === this.checks) {
      const advice = problem?.startsWith("bad pattern") ? " Fix it, or turn off Use Regular Expression." : "";
      this.box.validationMessage = problem && withoutIcons(withoutLinks(sentence(problem))) + advice;
    }
    return problem === undefined;
  }
}
