// Becoming an entrant on this device: by a link, or by signing up.

/** @import { Child } from "../dom.js" */
/** @import { Claim, Refused, TournamentView as View } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { h } from "../dom.js";
import { nameField, submitted } from "../forms.js";
import { preferences } from "../memory.js";
import { timetable } from "../room/times.js";
import { r } from "../room/words.js";
import { newSecret } from "../secrets.js";
import { listOf } from "../words.js";
import { deadEnd, hero, masthead } from "./frame.js";
import { api, id, linked, live, refresh, send } from "./live.js";
import { keep, kept, peopleHere } from "./tokens.js";
import { alphabetical, t, timeOfDay } from "./words.js";

export const toStandings = h("a.button", { href: `/t/${id}` }, t("standings"));

let triedToClaim = false;

/** A token is stored before it is sent, so that a reload in mid-request finds the same entrant. */
export async function findToken() {
  const given = linked ?? kept(id, "entrant");
  const signingUp = linked ? undefined : kept(id, "signing-up");
  for (const token of [signingUp, given && kept(id, `for-${given}`)]) {
    /** @type {View | Refused | undefined} */
    const view = token ? await insist(api, { token }) : undefined;
    if (view && !isRefused(view) && (view.you || view.claim)) return token;
  }
  return given || signingUp || undefined;
}

/** True once this device has a token that no organiser can read. @param {View} view */
export function settleIn({ claim }) {
  if (live.token === kept(id, "signing-up")) {
    keep(id, "signing-up", "");
    history.replaceState(null, "", `/t/${id}/me${location.hash}`);
  }
  if (claim?.token !== "link") return true;
  if (!triedToClaim) claimHere(claim);
  triedToClaim = true;
  return false;
}

/** @param {Claim} claim */
async function claimHere(claim) {
  let token = live.token ?? "";
  if (claim.token === "link") {
    const link = token;
    token = kept(id, `for-${link}`) ?? newSecret();
    keep(id, `for-${link}`, token);
  }
  keep(id, "sent-to", "");
  await send({ type: "ClaimLink", token }, { becomes: token });
}

/** @param {Claim} claim */
export const openedAt = ({ times }) => listOf([...new Set(times.map(timeOfDay))].slice(-4));

/** @param {Record<string, string>} fields */
async function signUp({ name }) {
  live.token = kept(id, "signing-up") || newSecret();
  keep(id, "signing-up", live.token);
  await send({ type: "SignUp", name });
}

/** Become someone else who uses this browser or, with no token, nobody yet. @param {string} [token] */
function switchTo(token) {
  live.token = token;
  history.replaceState(null, "", `/t/${id}/${token ? "me" : "join"}`);
  refresh();
}

/** @type {(view: View, name: string) => Child} */
export function notYou(view, name) {
  const isShared = view.signing_up || Object.keys(peopleHere(id)).length > 1;
  const onclick = () => switchTo();
  return isShared && h("button.quiet.link", { onclick }, t("not_you", { name }));
}

/** @param {View} view */
export function stranger(view) {
  const { claim } = view;
  if (claim) {
    const here = h(
      "button.primary",
      { onclick: () => claimHere(claim), disabled: live.busy },
      t("claim.here"),
    );
    const title = t("claim.title", { name: claim.name });
    const text = t("claim.text", { times: openedAt(claim) });
    return [masthead(view), hero(title, text, here, h("p.muted.small", null, t("claim.advice")))];
  }
  if (live.token && location.pathname.endsWith("/me") && live.token !== kept(id, "signing-up")) {
    return deadEnd(t("link.dead"), toStandings);
  }
  const people = peopleHere(id);
  const others = alphabetical(Object.keys(people)).map((name) =>
    h("button", { key: name, onclick: () => switchTo(people[name]) }, t("go_on_as", { name })),
  );
  const form = h(
    "form.stack",
    { onsubmit: submitted(signUp) },
    nameField(t("sign_up.name"), { value: others.length ? "" : preferences().name }),
    h("button.primary", { disabled: live.busy }, t("sign_up")),
  );
  return [
    masthead(view),
    !view.signing_up
      ? hero(t("sign_up.closed"), t("sign_up.closed.text"), toStandings)
      : view.full && !view.setup.waiting_list
        ? hero(r("sign_up.full"), r("sign_up.full.text"), toStandings)
        : hero(t("sign_up.title"), view.full ? r("sign_up.to_wait") : t("sign_up.text"), form),
    timetable(view),
    h("div.row.centred", null, others),
  ];
}
