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
      this.unanswered.forEach((request) => this.answerLocally(request, false));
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
    this.unanswered.set(request.seq, request);
    this.socket?.send(JSON.stringify(request));
    if (!this.socket || requestsThatBuild.includes(request.command)) {
      this.answerLocally(request, !!this.socket);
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
        // VS Code gives the name all the room that it takes. The frame of a template or a data file has a space in it.
        if (!frame.name.includes(" ")) {
          frame.name = fitFunctionName(frame.name, `${frame.source?.name ?? ""}:${frame.line}`);
        }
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

  /** Answers a request on the daemon's behalf. A failure says that the program has ended; "disconnect" never fails. */
  private answerLocally({ seq, command }: DAP.Request, success: boolean): void {
    this.unanswered.delete(seq);
    const response: DAP.Response = {
      seq: 0,
      type: "response",
      request_seq: seq,
      command,
      success: success || command === "disconnect",
    };
    const message = "the program has ended";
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
