// A WebSocket that is opened again whenever it breaks or falls silent.

import type { Refused } from "./contract.js";
import { type Http, parsed } from "./http.js";
import { outage, pauseAfter, RefusedError, sleep } from "./retry.js";

const PING_MS = 10_000;
// A reader that is this far behind gets a new socket, which begins where it has got to.
const MOST_UNREAD = 1000;

/** `opening` gives each socket's first message, which says where the reader is. */
export async function* messages(
  http: Http,
  path: string,
  opening: () => object,
  signal?: AbortSignal,
): AsyncGenerator<{ type?: string }> {
  const leave = http.stayPresent();
  try {
    for (let failures = 0; ; failures++) {
      try {
        for await (const message of ofOneSocket(http, path, opening(), signal)) {
          failures = 0;
          yield message;
        }
        // A refused handshake does not say why.
        await http.call("/api/adapter", { patience: 0 });
        throw outage("The socket has closed.");
      } catch (error) {
        await sleep(pauseAfter(error, failures), signal);
      }
    }
  } finally {
    leave();
  }
}

async function* ofOneSocket(http: Http, path: string, opening: object, signal?: AbortSignal) {
  const socket = await open(http.url.replace("http", "ws") + path, http.headers);
  const unread: string[] = [];
  let [broken, heard, wake] = [false, true, () => {}];
  const stop = () => {
    broken = true;
    wake();
  };
  socket.onopen = () => socket.send(JSON.stringify(opening));
  socket.onclose = socket.onerror = stop;
  socket.onmessage = ({ data }) => {
    heard = true;
    if (!broken && unread.push(data) >= MOST_UNREAD) broken = true;
    wake();
  };
  const pinging = setInterval(() => {
    if (!heard) stop();
    heard = false;
    if (socket.readyState === socket.OPEN) socket.send(JSON.stringify({ type: "Ping" }));
  }, PING_MS);
  signal?.addEventListener("abort", stop);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const text = unread.shift();
      if (text === undefined) {
        if (broken) return;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        continue;
      }
      const message = parsed(text);
      if (!message) return;
      if (message.type === "Refused") throw new RefusedError(message as Refused);
      yield message;
    }
  } finally {
    clearInterval(pinging);
    signal?.removeEventListener("abort", stop);
    socket.close();
  }
}

/** Node has no WebSocket before version 22, and the standard one can send no header. */
async function open(url: string, headers?: Record<string, string>): Promise<WebSocket> {
  if (globalThis.WebSocket && !(headers && "process" in globalThis)) return new WebSocket(url);
  const { default: NodeSocket } = await import("ws");
  return new NodeSocket(url, { headers }) as unknown as WebSocket;
}
