/** @import { Accepted, Refused } from "../wire.js" */
import { ask, isRefused } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { nameField, submitted, textField } from "../forms.js";
import { prefer, preferences, remember } from "../memory.js";
import { newSecret } from "../secrets.js";
import { refusalText, t } from "../words.js";

// Kept until it succeeds, so that pressing the button again opens no second table.
let attempt = { token: newSecret(), id: newSecret(), game: "" };
let busy = false;
let keyNeeded = false;
let problem = "";

/** @param {Record<string, string>} fields */
async function start({ name, key }) {
  if (busy) return;
  busy = true;
  redraw();
  const refused = (await create(key?.trim())) ?? (await sit(name));
  busy = false;
  problem = refused ? refusalText(refused) : "";
  if (refused?.code === "key_needed") {
    if (key) problem = t("home.key.wrong");
    keyNeeded = true;
  }
  if (!refused) {
    // Through the private link, so that the seat arrives even where storage is blocked.
    location.assign(`/g/${attempt.game}#token=${attempt.token}`);
    attempt = { token: newSecret(), id: newSecret(), game: "" };
  }
  redraw();
}

/** @param {string} [key] */
async function create(key) {
  if (attempt.game) return undefined;
  const { token, id } = attempt;
  const body = { type: "CreateGame", id, language: t.language, create_key: key || undefined };
  /** @type {Accepted | Refused} */
  const answer = await ask("/api/games", { token, body });
  if (isRefused(answer)) return answer;
  attempt.game = answer.game;
  remember(answer.game, { token });
  return undefined;
}

/** @param {string} name blank for someone who hosts without playing */
async function sit(name) {
  if (!name.trim()) return undefined;
  const body = { type: "JoinGame", name };
  const answer = await ask(`/api/games/${attempt.game}/commands`, { token: attempt.token, body });
  return isRefused(answer) ? answer : undefined;
}

/**
 * It is also wanted by someone who goes on to join by a code.
 * @param {{target: HTMLInputElement}} event
 */
const keepName = ({ target }) => prefer({ name: target.value });

export function startForm() {
  const focus = (/** @type {HTMLElement} */ input) => input.focus();
  return h(
    "form.stack",
    { onsubmit: submitted(start), "aria-busy": busy },
    h(
      "div.entry",
      null,
      // With no name the lobby asks again, and its owner may also stay out of the game.
      nameField(t("your_name"), { value: preferences().name, required: false, oninput: keepName }),
      keyNeeded &&
        textField(t("home.key"), { name: "key", type: "password", required: true, onmount: focus }),
      h("button.primary", null, busy ? t("home.starting") : t("home.start")),
    ),
    problem && h("p.error", { role: "alert" }, problem),
  );
}
