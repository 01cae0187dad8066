// The table, for a player, a spectator or the room's big screen.

import { draw, redraw } from "../drawing.js";
import { sendKeptChat, takeMessage } from "./chat.js";
import { findToken } from "./credentials.js";
import { takeUpdate } from "./news.js";
import { sendKeptMoves } from "./outbox.js";
import { page } from "./page.js";
import { follow } from "./socket.js";
import { bigScreen, state } from "./state.js";

document.documentElement.classList.toggle("screen", bigScreen);
draw(page);

if (!bigScreen) {
  state.token = await findToken();
  sendKeptMoves();
  sendKeptChat();
  // A private link that is pasted over this page's address loads nothing by itself.
  addEventListener("hashchange", () => location.reload());
}
follow({ update: takeUpdate, chat: takeMessage });
setInterval(() => state.view?.deadline && state.view.phase !== "lobby" && redraw(), 500);
