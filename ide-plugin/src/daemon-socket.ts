// Opens the websockets of a daemon. It serves JSON-RPC at its URL, and DAP at the path /dap.

import { once } from "node:events";
import WebSocket from "ws";
import type { Endpoint, Progress, State } from "./api";

/** How many milliseconds to wait for a handshake, or for a request that needs no build. */
export const responseTimeoutMs = 10_000;

/** Returns the error to show when a daemon does not answer. */
export function noAnswerError({ name, daemon }: Endpoint): Error {
  return new Error(`The rtsearch daemon of ${name} (process ${daemon}) does not answer. Stop it, and search again.`);
}

/** Opens a websocket, and passes each JSON message to `receive`, possibly before the returned promise resolves. */
export async function dial(endpoint: Endpoint, path: string, receive: (message: unknown) => void): Promise<WebSocket> {
  const socket = new WebSocket(endpoint.url + path, {
    headers: { Authorization: `Bearer ${endpoint.token}` },
    handshakeTimeout: responseTimeoutMs,
  });
  // Without a listener, an error would be thrown. A "close" event follows each error, and callers handle that.
  socket.on("error", () => undefined);
  socket.on("message", (data: Buffer) => receive(JSON.parse(data.toString())));
  await once(socket, "open").catch(() => Promise.reject(noAnswerError(endpoint)));
  return socket;
}

/** Receives the JSON-RPC notifications of a daemon. */
interface StateListener {
  state(state: State): void;
  progress(progress: Progress): void;
  closed(): void;
}

/** Subscribes to a daemon's state. If `own` is true, the daemon ends when the returned socket closes. */
export async function watchState(endpoint: Endpoint, own: boolean, listener: StateListener): Promise<WebSocket> {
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
