import type { DebugProtocol as DAP } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import type WebSocket from "ws";
import type { Endpoint } from "./api";
import { dial } from "./daemon";
import { withoutLinks } from "./text";

/** What the search needs to know of the debug session. */
export interface Observer {
  /** The breakpoints are set, and the program is about to run. Returns the arguments of "configurationDone". */
  configuring(): object | undefined;
  configured(): void;
  /** The program could not be built or started. */
  failed(message: string): void;
  leaving(): void;
  left(): void;
}

/**
 * These wait for a build, so they are answered here, at once: until then VS Code shows
 * no Stop button. Their failure goes to the observer, which can say what to do about it.
 */
const building = ["launch", "attach", "restart"];

/** Passes DAP between VS Code and a daemon. */
export class Adapter implements vscode.DebugAdapter {
  private readonly messages = new vscode.EventEmitter<DAP.ProtocolMessage>();
  private readonly unanswered = new Map<number, DAP.Request>();
  private socket?: WebSocket;
  readonly onDidSendMessage = this.messages.event;

  constructor(private readonly observer: Observer) {}

  async connect(endpoint: Endpoint): Promise<void> {
    this.socket = await dial(endpoint, "/dap", (message) => this.receive(message as DAP.ProtocolMessage));
    this.socket.on("close", () => {
      this.socket = undefined;
      this.unanswered.forEach((request) => this.answer(request, false));
      this.terminate();
    });
  }

  handleMessage(request: DAP.Request): void {
    if (request.command === "configurationDone") {
      request = { ...request, arguments: this.observer.configuring() };
    } else if (request.command === "disconnect") {
      this.observer.leaving();
    }
    this.unanswered.set(request.seq, request);
    this.socket?.send(JSON.stringify(request));
    if (!this.socket || building.includes(request.command)) {
      this.answer(request, !!this.socket);
    }
  }

  private receive(message: DAP.ProtocolMessage): void {
    const response = message as DAP.Response;
    if (message.type !== "response") {
      const { event, body } = message as DAP.OutputEvent;
      if (event === "output") {
        body.output = withoutLinks(body.output); // it may become a notification
      }
    } else if (response.command === "initialize" && response.success) {
      // VS Code would fetch the callers 420 ms after the top frame, and select no frame of a stop that comes just then.
      (response.body as DAP.Capabilities).supportsDelayedStackTraceLoading = false;
    } else if (response.command === "stackTrace" && response.success) {
      // VS Code would select the expression, and keys that were meant for the program would replace it.
      for (const frame of (response as DAP.StackTraceResponse).body.stackFrames) {
        frame.endLine = frame.endColumn = undefined;
      }
    } else if (response.command === "configurationDone" && response.success) {
      this.observer.configured();
    } else if (!response.success && [...building, "configurationDone"].includes(response.command)) {
      this.observer.failed(response.message ?? "");
      if (response.command !== "restart") {
        this.terminate(); // after a restart, the old program goes on
      }
    }
    if (message.type !== "response" || this.unanswered.delete(response.request_seq)) {
      this.messages.fire(message);
    }
  }

  /** Answers in the daemon's place. A failure says that it has gone. */
  private answer({ seq, command }: DAP.Request, success: boolean): void {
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
    this.messages.fire(response.success ? response : { ...response, ...failure });
  }

  private terminate(): void {
    this.messages.fire({ seq: 0, type: "event", event: "terminated" } as DAP.Event);
  }

  dispose(): void {
    this.messages.dispose();
    this.socket?.close();
    this.observer.left();
  }
}
