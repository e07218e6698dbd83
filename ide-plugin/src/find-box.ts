// The input box in which the user types a query.

import * as vscode from "vscode";
import type { Query } from "./api";
import { escapeIcons, escapeLinks, toSentence } from "./format";
import { messageOf } from "./notifications";
import type { QueryProblem, RtsearchCli } from "./rtsearch-cli";

/** The options of a query, each of which has a toggle button in the box. */
export type QueryOption = "matchCase" | "wholeWord" | "regexp" | "fixed";

type Toggle = vscode.QuickInputButton & { toggle: { checked: boolean } };

function createToggle(icon: string, title: string, key: string): Toggle {
  return {
    iconPath: new vscode.ThemeIcon(icon),
    tooltip: `${title} (${process.platform === "darwin" ? "⌥⌘" : "Alt+"}${key})`,
    location: vscode.QuickInputButtonLocation.Input,
    toggle: { checked: false },
  };
}

/** Asks for one query, with the toggles and the history keys of the editor's own find widget. */
export class FindBox {
  private readonly box = vscode.window.createInputBox();
  private readonly toggles: Record<QueryOption, Toggle> = {
    matchCase: createToggle("case-sensitive", "Match Case", "C"),
    wholeWord: createToggle("whole-word", "Match Whole Word", "W"),
    regexp: createToggle("regex", "Use Regular Expression", "R"),
    fixed: createToggle("file-binary", "Match Bytes Only, Not the Text as Shown", "B"),
  };
  /** The queries that Up and Down step through: first the one being typed, then the history. */
  private readonly entries: Query[];
  /** The index of the entry that the box shows. */
  private entryIndex = 0;
  /** Counts the validations, so that the result of a slow one cannot replace the result of a later one. */
  private validationCount = 0;

  constructor(
    /** The box opens before rtsearch has been found, or else the first keys would be typed into the editor. */
    private readonly cli: Promise<RtsearchCli>,
    history: Query[],
    selection?: string,
  ) {
    const last = history[0] ?? { text: "", ignoreCase: true };
    const text = (last.regexp ? selection?.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : selection) ?? last.text;
    this.entries = [{ ...last, text }, ...history];
    this.box.title = "Find in Runtime";
    this.box.placeholder = "A text that the program shows, logs or handles";
    this.box.prompt =
      history.length > 0 ? "↑ and ↓ bring back earlier texts." : "The program pauses where this text appears.";
    // The box stays open while the user copies the text from another window.
    this.box.ignoreFocusOut = true;
    this.query = { ...last, text };
  }

  /** Shows the box, and resolves to a valid query. Rejects with a CancellationError if the box is dismissed. */
  ask(): Promise<Query> {
    const { box } = this;
    return new Promise<Query>((resolve, reject) => {
      box.onDidChangeValue(() => void this.validate(false));
      box.onDidTriggerButton(() => {
        void this.validate(false);
        // A click leaves the focus on the toggle, where Enter would switch it back. Setting the selection moves the
        // focus to the text.
        box.valueSelection = [box.value.length, box.value.length];
      });
      box.onDidAccept(async () => {
        const { query } = this;
        const valid = await this.validate(true);
        if (valid) {
          resolve(query);
        }
      });
      box.onDidHide(() => {
        reject(new vscode.CancellationError());
      });
      this.cli.catch(reject);
      box.show();
    }).finally(() => {
      box.dispose();
    });
  }

  toggleOption(option: QueryOption): void {
    const { toggle } = this.toggles[option];
    toggle.checked = !toggle.checked;
    this.box.buttons = Object.values(this.toggles);
    void this.validate(false);
  }

  /** Shows the next older (1) or newer (-1) query. Entries with the text that is already shown are skipped. */
  browseHistory(step: 1 | -1): void {
    const shown = this.query;
    if (this.entryIndex === 0) {
      this.entries[0] = shown;
    }
    for (let index = this.entryIndex + step; index >= 0 && index < this.entries.length; index += step) {
      const other = this.entries[index];
      if (other && other.text !== shown.text) {
        this.entryIndex = index;
        this.query = other;
        void this.validate(false);
        return;
      }
    }
  }

  private get query(): Query {
    const { matchCase, wholeWord, regexp, fixed } = this.toggles;
    return {
      text: this.box.value,
      ignoreCase: !matchCase.toggle.checked,
      wholeWord: wholeWord.toggle.checked,
      regexp: regexp.toggle.checked,
      fixed: fixed.toggle.checked,
    };
  }

  private set query(query: Query) {
    this.toggles.matchCase.toggle.checked = !query.ignoreCase;
    this.toggles.wholeWord.toggle.checked = !!query.wholeWord;
    this.toggles.regexp.toggle.checked = !!query.regexp;
    this.toggles.fixed.toggle.checked = !!query.fixed;
    this.box.buttons = Object.values(this.toggles);
    this.box.value = query.text;
  }

  /**
   * Shows what is wrong with the query, and reports whether nothing was. Each validation runs rtsearch, so until the
   * query is submitted only regular expressions are validated.
   */
  private async validate(submitted: boolean): Promise<boolean> {
    const { query } = this;
    this.validationCount++;
    const validationNumber = this.validationCount;
    const problem = submitted || (query.regexp && query.text) ? await this.problemWith(query) : undefined;
    if (validationNumber === this.validationCount) {
      const advice = problem?.code === "bad-pattern" ? " Fix it, or turn off Use Regular Expression." : "";
      this.box.validationMessage = problem && escapeIcons(escapeLinks(toSentence(problem.message))) + advice;
    }
    return problem === undefined;
  }

  /** Asks rtsearch what is wrong with a query. A failure to run rtsearch counts as a problem too. */
  private async problemWith(query: Query): Promise<QueryProblem | undefined> {
    try {
      const cli = await this.cli;
      return await cli.validateQuery(query);
    } catch (error) {
      return { message: messageOf(error) };
    }
  }
}
