// The tournament that this page is about: its latest view, and the commands sent to it.

/** @import { Refused, TournamentAccepted, TournamentCommand, TournamentView as View } from "../wire.js" */
import { ask, insist, isRefused } from "../api.js";
import { redraw } from "../drawing.js";
import { clearErrors, notify } from "../notices.js";
import { newSecret } from "../secrets.js";
import { keep, kept } from "./tokens.js";
import { watch } from "./watching.js";
import { refusalText, t } from "./words.js";

export const id = location.pathname.split("/")[2];
export const api = `/api/tournaments/${id}`;

export const live = {
  /** @type {View | undefined} */ view: undefined,
  /** @type {Refused | undefined} */ refused: undefined,
  /** @type {string | undefined} */ token: undefined,
  clockAhead: 0,
  busy: false,
  refusals: 0,
};

/** @type {Set<string>} */
const sending = new Set();

/** By the host's clock. @param {string} time */
export const secondsTo = (time) => (Date.parse(time) - Date.now() - live.clockAhead) / 1000;

/**
 * A link's token is kept only once the host knows it, so a dead link never costs a good one.
 * @param {"entrant" | "organiser"} [role]
 */
export function begin(role) {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  live.token = role && (linked?.replace(/[^!-~]/g, "") ?? kept(id, role));
  addEventListener("hashchange", () => location.reload());
  setInterval(redraw, 1000);
  watch(
    id,
    () => live.token,
    (answer, token) => {
      hear(answer, token);
      // This answer may only have been overtaken by a later one.
      if (!isRefused(answer) && answer.number < (live.view?.number ?? 0)) refresh();
      const known = !isRefused(answer) && (role === "entrant" ? answer.you : answer.organiser);
      if (role && token && known && keep(id, role, token) && location.hash) {
        history.replaceState(null, "", location.pathname);
      }
    },
  );
}

/** @type {(answer: View | Refused, token?: string) => void} */
function hear(answer, token) {
  if (token !== live.token) return;
  live.refused = isRefused(answer) ? answer : undefined;
  if (!isRefused(answer) && answer.number >= (live.view?.number ?? 0)) {
    live.view = answer;
    live.clockAhead = Date.parse(answer.time) - Date.now();
  }
  redraw();
}

export async function refresh() {
  const { token, view } = live;
  /** @type {View | Refused} */
  const answer = await ask(api, { token });
  if (!isRefused(answer) && answer.number < (view?.number ?? 0) && token === live.token) {
    live.view = answer;
    // Shown as an error is, since it must stay until it has been read.
    notify(t("went_back"), true);
  }
  hear(answer, token);
  dispatchEvent(new Event("refresh"));
}

/**
 * Null if it was refused, which the page has then said.
 * @param {TournamentCommand} command
 * @param {{token?: string, becomes?: string}} [tokens] to send it under, and to go on under
 */
export async function send(command, { token = live.token, becomes } = {}) {
  // A double click sends one command, but a quick second choice is not lost.
  const text = JSON.stringify(command);
  if (sending.has(text)) return null;
  sending.add(text);
  live.busy = true;
  clearErrors();
  /** @type {TournamentAccepted | Refused} */
  const answer = await insist(`${api}/commands`, { token, body: { id: newSecret(), ...command } });
  if (isRefused(answer)) notify(refusalText(answer), true);
  else if (becomes) live.token = becomes;
  await refresh();
  sending.delete(text);
  live.busy = sending.size > 0;
  if (isRefused(answer)) live.refusals++;
  redraw();
  return isRefused(answer) ? null : answer;
}
