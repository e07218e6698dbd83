import { once } from "node:events";
import { createJSONRPCErrorResponse, JSONRPCClient, type JSONRPCResponse } from "json-rpc-2.0";
import WebSocket from "ws";
import type { Endpoint, Methods, Progress, State } from "./api";

/** How long a daemon may take over what it answers at once. */
const patience = 10_000;

function silence(endpoint: Endpoint): string {
  return `The rtsearch daemon of ${endpoint.name} (process ${endpoint.daemon}) does not answer. Stop it, and search again.`;
}

/** Opens one of a daemon's websockets. Listen to it before the next await, or messages are lost. */
export function dial(endpoint: Endpoint, path = ""): { socket: WebSocket; opened: Promise<unknown> } {
  const socket = new WebSocket(endpoint.url + path, {
    headers: { Authorization: `Bearer ${endpoint.token}` },
    handshakeTimeout: patience,
  });
  socket.on("error", () => undefined); // "close" follows
  const opened = once(socket, "open").catch((cause: unknown) => {
    throw new Error(silence(endpoint), { cause });
  });
  return { socket, opened };
}

export interface Listener {
  state(state: State): void;
  progress(progress: Progress): void;
  closed(): void;
}

type Notification = { method: "state"; params: State } | { method: "progress"; params: Progress };

/** A connection to a daemon's API. */
export class Daemon {
  private readonly rpc: JSONRPCClient;

  private constructor(
    private readonly endpoint: Endpoint,
    private readonly socket: WebSocket,
  ) {
    this.rpc = new JSONRPCClient((request) => {
      socket.send(JSON.stringify(request));
    });
  }

  static async connect(endpoint: Endpoint, listener: Listener): Promise<Daemon> {
    const { socket, opened } = dial(endpoint);
    const daemon = new Daemon(endpoint, socket);
    socket.on("message", (data: Buffer) => {
      const message = JSON.parse(data.toString()) as Notification | JSONRPCResponse;
      if ("id" in message) {
        daemon.rpc.receive(message);
      } else if (message.method === "state") {
        listener.state(message.params);
      } else if ((message.method as string) === "progress") {
        listener.progress(message.params);
      }
    });
    await opened;
    socket.on("close", () => {
      daemon.rpc.rejectAllPendingRequests("the rtsearch daemon has ended");
      listener.closed();
    });
    return daemon;
  }

  async call<M extends keyof Methods>(method: M, params: Methods[M]): Promise<void> {
    const impatient = this.rpc.timeout(patience, (id) => createJSONRPCErrorResponse(id, 0, silence(this.endpoint)));
    await impatient.request(method, params);
  }

  close(): void {
    this.socket.close();
  }
}
