// Table talk: beside the table on a wide screen, and over it on a narrow one.

/** @import { ChatMessage, View } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { nameField, submitted } from "../forms.js";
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
/** @type {{id: string, text: string}[]} */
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
    notify(t("chat.said", { name: message.name, text: message.text }));
  }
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
  const lines = state.chat.map(({ number, player, name, text }) =>
    h(
      "p.said",
      { key: number, class: player !== null && player === view.you && "yours" },
      h("bdi.muted.small", null, player ? name : t("chat.spectator", { name })),
      h("span", { dir: "auto" }, text),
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
  const body = { id: newSecret(), name, text };
  if (name) prefer({ name });
  unsent.push(body);
  setDraft("chat", "");
  clearErrors();
  previous = previous.then(async () => {
    const answer = await insist(`/api/games/${game}/chat`, { token: state.token, body });
    unsent = unsent.filter((other) => other !== body);
    if (isRefused(answer)) {
      notify(refusalText(answer), true);
      setDraft("chat", draft("chat") || text);
    }
    redraw();
  });
}

roomBeside.addEventListener("change", redraw);
