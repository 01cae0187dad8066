// The live connection. It resumes from the last event, and trusts no socket that has gone quiet.

/** @import { ChatMessage, Refused, Update } from "../wire.js" */
import { redraw } from "../drawing.js";
import { remember } from "../memory.js";
import { game, state } from "./state.js";

const PING_SECONDS = 15;
const ANSWER_SECONDS = 8;
const LONGEST_PAUSE_SECONDS = 4;

/** @param {{update: (update: Update) => void, chat: (message: ChatMessage) => void}} hear */
export function follow(hear) {
  /** @type {WebSocket | null} */
  let socket = null;
  let after = 0;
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
      opened.send(JSON.stringify({ type: "Hello", token: state.token, after, chat_after }));
      check();
    };
    opened.onmessage = ({ data }) => receive(JSON.parse(data));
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

  /** @param {Update | ChatMessage | Refused | {type: "Pong", time: number}} message */
  function receive(message) {
    relax();
    if (message.type === "Pong") state.clockAhead = message.time * 1000 - Date.now();
    else if (message.type === "ChatMessage") hear.chat(message);
    else if (message.type === "Update") {
      // The host was restored from a backup, so what this page has seen never happened.
      if (message.view.number < after) location.reload();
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

  connect();
  setInterval(check, PING_SECONDS * 1000);
  addEventListener("online", check);
  addEventListener("offline", drop);
  document.addEventListener("visibilitychange", check);
}
