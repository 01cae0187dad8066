// Table talk: beside the table on a wide screen, and over it on a narrow one.

/** @import { ChatMessage, View } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { checkField, nameField, submitted } from "../forms.js";
import { iconButton } from "../icons.js";
import { prefer, preferences, recall, remember } from "../memory.js";
import { clearErrors, clearNews, notify } from "../notices.js";
import { newSecret } from "../secrets.js";
import { refusalText, t } from "../words.js";
import { draft, drafted, setDraft } from "./drafts.js";
import { bigScreen, currentView, game, state } from "./state.js";

const MOST_KEPT = 200;
const FRESH_SECONDS = 10;
const roomBeside = matchMedia("(min-width: 68em)");

let docked = false;
/** @type {ChatMessage | null} */
let latest = null;
/** @type {{id: string, name?: string, text: string}[]} */
let unsent = [];
/** @type {Promise<unknown>} */
let previous = Promise.resolve();

const isOpen = () => document.querySelector(".talk") !== null;

/** @param {ChatMessage} message */
export function takeMessage(message) {
  state.chat = [...state.chat, message].slice(-MOST_KEPT);
  const age = Date.now() + state.clockAhead - Date.parse(message.time);
  const yours = message.player !== null && message.player === state.view?.you;
  // The organiser's announcements are above the table already.
  const announced = state.view?.tournament && message.player === null;
  if (isOpen()) markRead();
  else if (age < FRESH_SECONDS * 1000 && !yours && !announced) {
    latest = message;
    setTimeout(() => {
      if (latest === message) latest = null;
      redraw();
    }, FRESH_SECONDS * 1000);
  }
}

/** @param {ChatMessage} message */
const speaker = ({ player, name }) => (player ? name : t("chat.spectator", { name }));

/** What was just said, in the bar, where it covers nothing. */
export function overheard() {
  const shown = !preferences().muted && !isOpen() && latest;
  const text = shown && t("chat.said", { name: speaker(shown), text: shown.text });
  return h("p.overheard", { "aria-live": "polite" }, text);
}

export function muteChoice() {
  return checkField(t("chat.mute"), preferences().muted ?? false, (muted) => {
    prefer({ muted });
    redraw();
  });
}

function markRead() {
  if (!bigScreen) remember(game, { read: state.chat.at(-1)?.number });
}

export function unread() {
  const read = recall(game).read ?? 0;
  return state.chat.filter((message) => message.number > read).length;
}

export function toggleChat() {
  markRead();
  clearNews();
  latest = null;
  if (roomBeside.matches) docked = !docked;
  else
    openDialog(() => ({ title: t("chat"), props: { class: "chat" }, body: talk(currentView()) }));
  redraw();
}

/** @param {View} view */
export function dockedChat(view) {
  if (!docked || !roomBeside.matches) return null;
  const onmount = (/** @type {HTMLElement} */ aside) => aside.querySelector("input")?.focus();
  return h(
    "aside.docked",
    { "aria-label": t("chat"), onmount },
    h(
      "div.sheet-head",
      null,
      h("h2", null, t("chat")),
      iconButton("close", t("close"), toggleChat),
    ),
    talk(view),
  );
}

/** @param {View} view */
function talk(view) {
  const lines = state.chat.map((message) =>
    h(
      "p.said",
      {
        key: message.number,
        class: message.player !== null && message.player === view.you && "yours",
      },
      h("bdi.muted.small", null, speaker(message)),
      h("span", { dir: "auto" }, message.text),
    ),
  );
  const waiting = unsent.map(({ id, text }) =>
    h("p.said.yours", { key: id }, h("span.muted.small", null, t("chat.sending")), text),
  );
  return h(
    "div.talk",
    null,
    // Reversed by the style sheet, so that it follows new messages unless it was scrolled back.
    h(
      "div.log",
      { role: "log", tabindex: 0, "aria-label": t("chat") },
      h("div", null, !lines.length && h("p.muted", null, t("chat.empty")), lines, waiting),
    ),
    h(
      "form.stack",
      { onsubmit: submitted(say) },
      !view.you && nameField(t("your_name"), { value: preferences().name }),
      h(
        "div.entry",
        null,
        h("input", {
          name: "text",
          required: true,
          autocomplete: "off",
          dir: "auto",
          "aria-label": t("chat.message"),
          placeholder: t("chat.message"),
          ...drafted("chat"),
        }),
        h("button.primary", null, t("chat.send")),
      ),
    ),
  );
}

/** @param {Record<string, string>} fields */
function say({ name, text }) {
  if (name) prefer({ name });
  setDraft("chat", "");
  clearErrors();
  post({ id: newSecret(), name, text });
}

export function sendKeptChat() {
  for (const body of recall(game).unsent ?? []) post(body);
}

/** @param {(typeof unsent)[number]} body */
function post(body) {
  const others = () => (recall(game).unsent ?? []).filter(({ id }) => id !== body.id);
  remember(game, { unsent: [...others(), body] });
  unsent.push(body);
  previous = previous.then(async () => {
    const answer = await insist(`/api/games/${game}/chat`, { token: state.token, body });
    unsent = unsent.filter((other) => other !== body);
    remember(game, { unsent: others() });
    if (isRefused(answer)) {
      notify(refusalText(answer), true);
      setDraft("chat", draft("chat") || body.text);
    }
    redraw();
  });
}

roomBeside.addEventListener("change", redraw);
