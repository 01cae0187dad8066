// The tournament that this page is about: its latest view, and the commands sent to it.

/** @import { Refused, TournamentAccepted, TournamentCommand, TournamentView as View } from "../wire.js" */
import { ask, insist, isRefused } from "../api.js";
import { closeAllDialogs, confirmFirst } from "../dialogs.js";
import { redraw } from "../drawing.js";
import { clearErrors, notify } from "../notices.js";
import { newSecret } from "../secrets.js";
import { keepKnown } from "./tokens.js";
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

/** The token in this page's address, without what a mail program may have added. */
export const linked = new URLSearchParams(location.hash.slice(1))
  .get("token")
  ?.replace(/[^!-~]/g, "");

/** @param {string} [token] */
export function begin(token) {
  live.token = token;
  addEventListener("hashchange", () => location.reload());
  setInterval(redraw, 1000);
  watch(
    id,
    () => live.token,
    (answer, asked) => {
      hear(answer, asked);
      // This answer may only have been overtaken by a later one.
      if (!isRefused(answer) && answer.number < (live.view?.number ?? 0)) refresh();
    },
  );
}

/**
 * A link's token is kept only once the host knows it, so a dead link never costs a good one. Where
 * nothing can be kept, the address holds it.
 * @type {(view: View, token: string) => void}
 */
function keepInPlace(view, token) {
  if (!view.you && !view.role) return;
  const hash = keepKnown(view, token) ? "" : `#token=${token}`;
  const path = location.pathname + location.search;
  if (hash !== location.hash) history.replaceState(null, "", path + hash);
}

/** @type {(answer: View | Refused, token?: string) => void} */
function hear(answer, token) {
  if (token !== live.token) return;
  live.refused = isRefused(answer) ? answer : undefined;
  if (!isRefused(answer) && answer.number >= (live.view?.number ?? 0)) {
    live.view = answer;
    live.clockAhead = Date.parse(answer.time) - Date.now();
    if (token) keepInPlace(answer, token);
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
 * @param {{becomes?: string}} [then] the token to go on under
 */
export async function send(command, { becomes } = {}) {
  // A double click sends one command, but a quick second choice is not lost.
  const text = JSON.stringify(command);
  if (sending.has(text)) return null;
  sending.add(text);
  live.busy = true;
  clearErrors();
  /** @type {TournamentAccepted | Refused} */
  const answer = await insist(`${api}/commands`, {
    token: live.token,
    body: { id: newSecret(), ...command },
  });
  if (!isRefused(answer)) live.token = becomes ?? live.token;
  else if (answer.code === "ask_first") askFirst(answer, command);
  else notify(refusalText(answer), true);
  await refresh();
  sending.delete(text);
  live.busy = sending.size > 0;
  if (isRefused(answer)) live.refusals++;
  redraw();
  return isRefused(answer) ? null : answer;
}

/** @type {(refused: Refused, command: TournamentCommand) => void} */
function askFirst(refused, command) {
  if (command.type === "TakeBackRound" || command.type === "EnterResult") {
    const agreed = command.type === "EnterResult" ? { ask_first: false } : { with_results: true };
    const question = { title: t("ask_first.go_on"), text: refusalText(refused), yes: t("go_on") };
    confirmFirst(
      question,
      async () => (await send({ ...command, ...agreed })) && closeAllDialogs(),
    );
  }
  if (command.type !== "ChangeSetup") return;
  const question = {
    title: t("ask_first.title"),
    text: refusalText(refused),
    yes: t("ask_first.yes"),
  };
  confirmFirst(question, () => send({ ...command, ask_first: false }));
}
