// The club as the host has it, and this browser's right to see it.

/** @import { ClubAccepted, ClubCommand, ClubView, Refused } from "../wire.js" */
import { ask, insist, isRefused } from "../api.js";
import { redraw } from "../drawing.js";
import { clearErrors, notify } from "../notices.js";
import { newSecret } from "../secrets.js";
import { keep, known } from "./tokens.js";
import { refusalText } from "./words.js";

const LOOK_SECONDS = 10;

export const [, , id, part = "", item = ""] = location.pathname.split("/");
export const api = `/api/clubs/${id}`;

const linked = new URLSearchParams(location.hash.slice(1)).get("token");
// A link that was followed is all that is tried, so that a dead one is seen to be dead.
const tokens = linked ? [linked] : [known(id).organiser, known(id).member].filter(Boolean);

export const live = {
  /** @type {ClubView | undefined} */ view: undefined,
  /** @type {Refused | undefined} */ refused: undefined,
  token: tokens.shift(),
  kept: true,
  busy: false,
};

/** Where nothing can be kept, the token travels with each link. @param {string} path */
export const href = (path) => `/c/${id}${path}${live.kept ? "" : `#token=${live.token}`}`;

let timer = 0;
let looks = 0;

/** @param {boolean} [quick] */
export async function look(quick = true) {
  clearTimeout(timer);
  const mine = ++looks;
  /** @type {ClubView | Refused} */
  const answer = await ask(`${api}?quick=${quick}`, { token: live.token });
  if (mine !== looks) return;
  live.refused = isRefused(answer) ? answer : undefined;
  if (!isRefused(answer)) take(answer);
  else if (answer.retry_after == null && tokens.length) {
    live.token = tokens.shift();
    return look();
  }
  const wait = isRefused(answer) ? answer.retry_after : answer.updating ? 1 : LOOK_SECONDS;
  if (wait != null && !document.hidden) timer = setTimeout(look, wait * 1000);
  redraw();
}

/** @param {ClubView} view */
function take(view) {
  live.view = view;
  const own = view.organiser ? { organiser: live.token } : {};
  live.kept = keep(id, { name: view.name, member: view.link ?? live.token, ...own });
  // The address may be on a projector, or be passed on.
  if (live.kept && location.hash) history.replaceState(history.state, "", location.pathname);
}

/** @param {ClubCommand} command */
export async function send(command) {
  const body = { id: newSecret(), ...command };
  /** @type {ClubAccepted | undefined} */
  const accepted = await attempt(() => insist(`${api}/commands`, { token: live.token, body }));
  if (accepted && command.type === "ReplaceClubOrganiser") live.token = command.token;
  if (accepted) await look(false);
  return accepted;
}

/**
 * The answer, or nothing once the refusal has been shown.
 * @template Answer
 * @param {() => Promise<Answer | Refused>} request
 */
export async function attempt(request) {
  live.busy = true;
  clearErrors();
  const answer = await request();
  live.busy = false;
  redraw();
  if (!isRefused(answer)) return answer;
  notify(refusalText(answer), true);
}

export function begin() {
  document.addEventListener("visibilitychange", () => document.hidden || look());
  addEventListener("hashchange", () => location.hash && location.reload());
  look();
}
