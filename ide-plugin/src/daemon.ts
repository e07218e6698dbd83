// The websockets of a daemon.

import { once } from "node:events";
import WebSocket from "ws";
import type { Endpoint, Progress, State } from "./api";

/** How long a daemon may take over what it answers at once. */
export const patience = 10_000;

export function silence({ name, daemon }: Endpoint): Error {
  return new Error(`The rtsearch daemon of ${name} (process ${daemon}) does not answer. Stop it, and search again.`);
}

/** Opens a websocket. A message can come before that has resolved. */
export async function dial(endpoint: Endpoint, path: string, receive: (message: unknown) => void): Promise<WebSocket> {
  const socket = new WebSocket(endpoint.url + path, {
    headers: { Authorization: `Bearer ${endpoint.token}` },
    handshakeTimeout: patience,
  });
  socket.on("error", () => undefined); // "close" follows
  socket.on("message", (data: Buffer) => receive(JSON.parse(data.toString())));
  await once(socket, "open").catch(() => Promise.reject(silence(endpoint)));
  return socket;
}

export interface Listener {
  state(state: State): void;
  progress(progress: Progress): void;
  closed(): void;
}

/** Follows a daemon's state. If it is owned, it ends when the returned socket closes. */
export async function follow(endpoint: Endpoint, own: boolean, listener: Listener): Promise<WebSocket> {
  const socket = await dial(endpoint, "", (message) => {
    const { method, params } = message as { method: string; params: unknown };
    if (method === "state") {
      listener.state(params as State);
    } else if (method === "progress") {
      listener.progress(params as Progress);
    }
  });
  socket.on("close", () => listener.closed());
  if (own) {
    socket.send(JSON.stringify({ jsonrpc: "2.0", method: "own" }));
  }
  return socket;
}
