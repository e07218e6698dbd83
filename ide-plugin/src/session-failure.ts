// Works out from the daemon's error code why a program could not be built or started. This file does not import
// vscode, so its tests need no editor.

import type { DebugProtocol as DAP } from "@vscode/debugprotocol";
import { Cause } from "./api";

/** Why a program could not be built or started. */
export type StartFailure =
  | { kind: "cancelled" }
  | {
      kind: "compile" | "other";
      /** The compiler's output, or else an explanation for the user. It may have several lines. */
      text: string;
      /** The folder that paths in the text are relative to, if that is not the daemon's folder. */
      folder?: string;
    };

/** Reads the daemon's response to a failed "launch", "attach", "restart" or "configurationDone". */
export function readStartFailure(response: DAP.ErrorResponse): StartFailure {
  const { error } = response.body;
  const { detail = "", dir = "" } = error?.variables ?? {};
  switch (error?.id) {
    case Cause.cancelled:
      return { kind: "cancelled" };
    case Cause.compile:
      return { kind: "compile", text: detail, folder: dir === "" ? undefined : dir };
    // The daemon's messages for the next two causes name command-line flags, which an editor's user does not type.
    case Cause.noMain: {
      const advice = `to search a package's tests, open a test file, or set "test" in launch.json`;
      return { kind: "other", text: `there is no main package in ${detail}; ${advice}` };
    }
    case Cause.scope:
      return { kind: "other", text: `the scope ${detail}` };
    default:
      return { kind: "other", text: response.message ?? "" };
  }
}
