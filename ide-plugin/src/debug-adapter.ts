// The debug adapter that VS Code talks to. The daemon speaks the Debug Adapter Protocol (DAP) itself, so the adapter
// only relays messages, and adjusts a few of them for VS Code.

import type { DebugProtocol as DAP } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import type WebSocket from "ws";
import type { Endpoint } from "./api";
import { dial } from "./daemon-socket";
import { escapeLinks, fitFunctionName } from "./format";
import { readStartFailure, type StartFailure } from "./session-failure";

/** An observer is told when the debug session starts, fails and ends. */
export interface AdapterObserver {
  /** The breakpoints are set, and the program is about to run. Returns the arguments of "configurationDone". */
  configuring(): object | undefined;
  /** The daemon has accepted "configurationDone", so it now takes requests to search. */
  configured(): void;
  /** The program could not be built or started. */
  failed(failure: StartFailure): void;
  /** The program has ended. If it has failed, `failure` may be the line of its output that says why. */
  exited(failure?: string): void;
  /** VS Code has sent "disconnect". */
  disconnecting(): void;
  /** The adapter has been disposed of. */
  disposed(): void;
}

/**
 * The daemon answers these requests only after a build, and VS Code shows no Stop button until it has the answer. So
 * the adapter reports success at once. If the request fails later, the observer is told, and advises the user.
 */
const requestsThatBuild = ["launch", "attach", "restart"];

/** The daemon hangs up on a larger message, which would end the debug session and its program. */
const maxMessageBytes = 1 << 20;

const programEnded = "the program has ended";

/** Returns a name that leaves room for a frame's file, line and column. VS Code gives a name all the room that it takes. */
function fitFrameName({ name, source, line, column }: DAP.StackFrame): string {
  if (!source?.name) {
    return name;
  }
  // The frame of a template or a data file is named like "template page.html".
  const repeatedFile = ` ${source.name}`;
  return name.endsWith(repeatedFile)
    ? name.slice(0, -repeatedFile.length)
    : fitFunctionName(name, `${source.name}:${line}:${column}`);
}

/** Relays DAP messages between VS Code and a daemon. */
export class DebugAdapter implements vscode.DebugAdapter {
  private readonly toEditor = new vscode.EventEmitter<DAP.ProtocolMessage>();
  /** The requests for which VS Code still awaits a response, by sequence number. */
  private readonly unanswered = new Map<number, DAP.Request>();
  private socket?: WebSocket;
  readonly onDidSendMessage = this.toEditor.event;

  constructor(private readonly observer: AdapterObserver) {}

  async connect(endpoint: Endpoint): Promise<void> {
    this.socket = await dial(endpoint, "/dap", (message) => this.receive(message as DAP.ProtocolMessage));
    this.socket.on("close", () => {
      this.socket = undefined;
      this.unanswered.forEach((request) => this.answerLocally(request, programEnded));
      this.terminate();
    });
  }

  /** Sends a request from VS Code to the daemon. */
  handleMessage(request: DAP.Request): void {
    if (request.command === "configurationDone") {
      request = { ...request, arguments: this.observer.configuring() };
    } else if (request.command === "disconnect") {
      this.observer.disconnecting();
    }
    const message = JSON.stringify(request);
    if (!this.socket) {
      this.answerLocally(request, programEnded);
    } else if (Buffer.byteLength(message) > maxMessageBytes) {
      this.answerLocally(request, "the text is too long for rtsearch; use a few lines of it");
    } else {
      this.unanswered.set(request.seq, request);
      this.socket.send(message);
      if (requestsThatBuild.includes(request.command)) {
        this.answerLocally(request);
      }
    }
  }

  /** Passes a message from the daemon on to VS Code. */
  private receive(message: DAP.ProtocolMessage): void {
    const response = message as DAP.Response;
    if (message.type !== "response") {
      const { event, body } = message as DAP.OutputEvent;
      if (event === "output") {
        // VS Code shows important output as a notification, where a link could run a command.
        body.output = escapeLinks(body.output);
      } else if (event === "exited") {
        this.observer.exited((body as { failure?: string }).failure);
      }
    } else if (response.command === "initialize" && response.success) {
      // With delayed loading, VS Code fetches the callers 420 ms after the top frame. If the program stops again at
      // just that time, VS Code selects no frame.
      (response.body as DAP.Capabilities).supportsDelayedStackTraceLoading = false;
    } else if (response.command === "stackTrace" && response.success) {
      // Given an end position, VS Code selects the expression, and keys typed for the program would overwrite it.
      for (const frame of (response as DAP.StackTraceResponse).body.stackFrames) {
        frame.endLine = frame.endColumn = undefined;
        frame.name = fitFrameName(frame);
      }
    } else if (response.command === "configurationDone" && response.success) {
      this.observer.configured();
    } else if (!response.success && [...requestsThatBuild, "configurationDone"].includes(response.command)) {
      this.observer.failed(readStartFailure(response as DAP.ErrorResponse));
      // After a failed restart, the old program is still there to debug.
      if (response.command !== "restart") {
        this.terminate();
      }
    }
    if (message.type === "response") {
      if (!this.unanswered.has(response.request_seq)) {
        return; // The adapter has already answered this request.
      }
      this.unanswered.delete(response.request_seq);
    }
    this.toEditor.fire(message);
  }

  /** Answers a request on the daemon's behalf. It fails if there is a message, except that "disconnect" never fails. */
  private answerLocally({ seq, command }: DAP.Request, message?: string): void {
    this.unanswered.delete(seq);
    const response: DAP.Response = {
      seq: 0,
      type: "response",
      request_seq: seq,
      command,
      success: !message || command === "disconnect",
    };
    const failure = { message, body: { error: { id: 1, format: message, showUser: false } } };
    this.toEditor.fire(response.success ? response : { ...response, ...failure });
  }

  /** Tells VS Code that the debug session is over. */
  private terminate(): void {
    this.toEditor.fire({ seq: 0, type: "event", event: "terminated" } as DAP.Event);
  }

  dispose(): void {
    this.toEditor.dispose();
    this.socket?.close();
    this.observer.disposed();
  }
}
