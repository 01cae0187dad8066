// Which token this page plays under.

/** @import { Refused, View } from "../wire.js" */
import { ask, insist, isRefused } from "../api.js";
import { isTabOnly, isUnsaved, recall, remember, startAfresh } from "../memory.js";
import { notify } from "../notices.js";
import { newSecret } from "../secrets.js";
import { t } from "../words.js";
import { game, state } from "./state.js";

/** Takes up a private link or a seat offer. Neither ever costs this browser a seat that it has. */
export async function findToken() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [token, ticket] = [link.get("token"), link.get("ticket")];
  const held = recall(game).token ?? (await tokenInCookie());

  if (token && token !== held) {
    const [linked, before] = await Promise.all([standing(token), standing(held)]);
    if (linked === "none") notify(t("link.dead"), true);
    else startAfresh(game, { token }, before !== "none");
  } else if (ticket) {
    // A token that was removed is refused for good, and the owner may have changed their mind.
    if ((await standing(held)) === "none") startAfresh(game, { token: newSecret() });
    remember(game, { ticket, offer: Number(link.get("offer")) || undefined });
  }
  if (!recall(game).token) remember(game, { token: newSecret() });
  history.replaceState(null, "", location.pathname);
  return recall(game).token;
}

async function tokenInCookie() {
  /** @type {{token: string | null} | Refused} */
  const answer = await insist(`/g/${game}/seat`);
  if (isRefused(answer) || !answer.token) return undefined;
  remember(game, { token: answer.token });
  return answer.token;
}

let kept = false;

/** Safari clears what scripts have stored after a week, but spares a cookie that the host set. */
export async function keepSeat() {
  if (kept || isTabOnly(game)) return;
  kept = true;
  await insist(`/g/${game}/seat`, { body: { token: state.token } });
  if (isUnsaved(game) && !(await tokenInCookie())) notify(t("storage.blocked"), true);
}

/** @param {string} [token] */
async function standing(token) {
  if (!token || !/^[!-~]+$/.test(token)) return "none";
  /** @type {View | Refused} */
  const view = await ask(`/api/games/${game}`, { token });
  if (isRefused(view)) return view.code === "bad_token" ? "none" : "unknown";
  return view.you || view.you_own ? "some" : "none";
}
