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

/** Passes DAP between VS Code and a daemon. */
export class Adapter implements vscode.DebugAdapter {
  private readonly messages = new vscode.EventEmitter<DAP.ProtocolMessage>();
  private readonly unanswered = new Map<number, DAP.Request>();
  readonly onDidSendMessage = this.messages.event;

  private constructor(
    private readonly socket: WebSocket,
    private readonly observer: Observer,
  ) {
    socket.on("message", (data: Buffer) => {
      this.receive(JSON.parse(data.toString()) as DAP.ProtocolMessage);
    });
    socket.on("close", () => {
      this.abandon();
      this.messages.fire({ seq: 0, type: "event", event: "terminated" } as DAP.Event);
    });
  }

  static async connect(endpoint: Endpoint, observer: Observer): Promise<Adapter> {
    const { socket, opened } = dial(endpoint, "/dap");
    const adapter = new Adapter(socket, observer);
    await opened;
    return adapter;
  }

  handleMessage(request: DAP.Request): void {
    if (request.command === "configurationDone") {
      request = { ...request, arguments: this.observer.configuring() };
    } else if (request.command === "disconnect") {
      this.observer.leaving();
    }
    this.unanswered.set(request.seq, request);
    if (this.socket.readyState === this.socket.CLOSED) {
      this.abandon();
    } else {
      this.socket.send(JSON.stringify(request));
    }
  }

  private receive(message: DAP.ProtocolMessage): void {
    if (message.type === "response") {
      this.inspect(message as DAP.Response);
    } else if ((message as DAP.Event).event === "output") {
      const { body } = message as DAP.OutputEvent;
      body.output = withoutLinks(body.output); // it may become a notification
    }
    this.messages.fire(message);
  }

  private inspect(response: DAP.Response): void {
    this.unanswered.delete(response.request_seq);
    if (response.command === "configurationDone") {
      this.observer.configured();
    }
    if (!response.success && ["launch", "attach", "restart", "configurationDone"].includes(response.command)) {
      // The observer's message can say what to do, so VS Code shows none. It would
      // show a failed restart anyway, after which the old program simply goes on.
      this.observer.failed(response.message ?? "");
      Object.assign(response, silent, { success: response.command === "restart" });
    }
  }

  /** Answers for a daemon that has gone, so that VS Code waits for nothing. */
  private abandon(): void {
    for (const { seq, command } of this.unanswered.values()) {
      const response: DAP.Response = {
        seq: 0,
        type: "response",
        request_seq: seq,
        command,
        success: command === "disconnect",
        ...silent,
      };
      this.messages.fire(response);
    }
    this.unanswered.clear();
  }

  dispose(): void {
    this.messages.dispose();
    this.socket.close();
    this.observer.left();
  }
}

const silent = {
  message: "the program has ended",
  body: { error: { id: 1, format: "the program has ended", showUser: false } },
};
