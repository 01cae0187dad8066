// The live connection. It resumes from the last event, and trusts no socket that has gone quiet.

/** @import { Changes, ChatMessage, Refused, Update } from "../wire.js" */
import { redraw } from "../drawing.js";
import { remember } from "../memory.js";
import { lastAccepted } from "./outbox.js";
import { game, state } from "./state.js";

/** @typedef {Update | ChatMessage | Refused | {type: "Pong", time: number}} Message */

const PING_SECONDS = 15;
const ANSWER_SECONDS = 8;
const LONGEST_PAUSE_SECONDS = 4;

/** @param {{update: (update: Update) => void, chat: (message: ChatMessage) => void}} hear */
export function follow(hear) {
  /** @type {WebSocket | null} */
  let socket = null;
  let after = 0;
  /** @type {string | undefined} */
  let stamp;
  /** No view on this socket is older than this, unless the host has lost events. */
  let atLeast = 0;
  /** @type {Update["view"] | undefined} */
  let shown;
  let failures = 0;
  let retry = 0;
  let watchdog = 0;

  function connect() {
    clearTimeout(retry);
    const opened = new WebSocket(
      `${location.origin.replace("http", "ws")}/api/games/${game}/socket`,
    );
    socket = opened;
    opened.onopen = () => {
      const chat_after = state.chat.at(-1)?.number ?? 0;
      atLeast = Math.max(state.view?.number ?? 0, lastAccepted());
      const hello = { type: "Hello", token: state.token, after, stamp, chat_after, changes: true };
      opened.send(JSON.stringify(hello));
      check();
    };
    opened.onmessage = ({ data }) => receive(whole(JSON.parse(data)));
    opened.onclose = drop;
    expectAnswer();
  }

  function drop() {
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
    relax();
    // The first try is at once and unannounced: most drops are a phone waking up.
    state.offline = failures > 0;
    const pause = Math.min(LONGEST_PAUSE_SECONDS, (2 ** failures++ - 1) / 4);
    retry = setTimeout(connect, pause * (500 + 500 * Math.random()));
    redraw();
  }

  function expectAnswer() {
    watchdog ||= setTimeout(drop, ANSWER_SECONDS * 1000);
  }

  function relax() {
    clearTimeout(watchdog);
    watchdog = 0;
  }

  function check() {
    if (state.failure) return;
    if (!socket) connect();
    else if (socket.readyState === WebSocket.OPEN) {
      socket.send(JSON.stringify({ type: "Ping" }));
      expectAnswer();
    }
  }

  /** @param {Changes | Message} message */
  function whole(message) {
    if (message.type !== "Changes") return message;
    const view = { ...shown, ...message.fields };
    return /** @type {Update} */ ({ ...message, type: "Update", view });
  }

  /** @param {Message} message */
  function receive(message) {
    relax();
    if (message.type === "Pong") state.clockAhead = message.time * 1000 - Date.now();
    else if (message.type === "ChatMessage") hear.chat(message);
    else if (message.type === "Update") {
      if (message.went_back || message.view.number < atLeast) return startAgain();
      shown = message.view;
      atLeast = message.view.number;
      stamp = message.stamp ?? undefined;
      after = message.events.at(-1)?.number ?? after;
      failures = 0;
      state.offline = false;
      hear.update(message);
    } else if (message.type === "Refused" && message.retry_after == null) {
      state.failure = message;
      if (message.code === "no_such_game") remember(game, { visit: undefined });
      drop();
      clearTimeout(retry);
    }
    redraw();
  }

  /** Some of what this page has shown never happened, as far as the host now knows. */
  function startAgain() {
    if (socket) socket.onmessage = socket.onclose = null;
    remember(game, { wentBack: true });
    location.reload();
  }

  connect();
  // A new socket's first view tells whether the host still has a command that no view has shown.
  setInterval(() => (socket && lastAccepted() ? drop() : check()), PING_SECONDS * 1000);
  addEventListener("online", check);
  addEventListener("offline", drop);
  document.addEventListener("visibilitychange", check);
}
