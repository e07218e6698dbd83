// Offers a search of one test: with a link above each test, and for the test at the cursor.

import * as path from "node:path";
import * as vscode from "vscode";
import { argumentsFor, findTests } from "./go-tests";
import { debugType } from "./launch-json";
import { UserError } from "./notifications";
import type { ProgramChoice } from "./program-chooser";

export function registerTestLenses(): vscode.Disposable {
  return vscode.languages.registerCodeLensProvider(
    { scheme: "file", pattern: "**/*_test.go" },
    {
      provideCodeLenses: (document) =>
        findTests(document.getText()).map(
          ({ name, firstLine }) =>
            new vscode.CodeLens(document.lineAt(firstLine).range, {
              title: "find in runtime",
              tooltip: `Run ${name}, and pause where a text appears`,
              command: "rtsearch.findInNamedTest",
              arguments: [programOfTest(document.uri, name)],
            }),
        ),
    },
  );
}

/** Returns the program that runs the test around the cursor. */
export function testAtCursor(): ProgramChoice {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.fileName.endsWith("_test.go")) {
    const { line } = editor.selection.active;
    const test = findTests(editor.document.getText()).find((test) => test.firstLine <= line && line <= test.lastLine);
    if (test) {
      return programOfTest(editor.document.uri, test.name);
    }
  }
  throw new UserError("Put the cursor in a test, in a _test.go file.");
}

/** Returns the program that runs one test of a file, with the Go extension's settings for tests. */
function programOfTest(file: vscode.Uri, name: string): ProgramChoice {
  const settings = vscode.workspace.getConfiguration("go", file);
  return {
    folder: vscode.workspace.getWorkspaceFolder(file),
    config: {
      type: debugType,
      request: "launch",
      name,
      program: path.dirname(file.fsPath),
      test: true,
      __oneTest: true,
      args: argumentsFor(name),
      tags: settings.get<unknown>("testTags"),
      env: settings.get<unknown>("testEnvVars"),
      envFile: settings.get<unknown>("testEnvFile"),
    },
  };
}
