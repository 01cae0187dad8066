// An entrant's own page: signing up, checking in, their standing, and the way to their table.

/** @import { Child } from "../dom.js" */
/** @import { EntrantView, PlayedGame, TournamentView as View } from "../wire.js" */
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { nameField, submitted } from "../forms.js";
import { preferences } from "../memory.js";
import { newSecret } from "../secrets.js";
import { showLink } from "../table/sharing.js";
import { announcement, champion, deadEnd, masthead, rulings, show, tiles } from "./frame.js";
import { begin, id, live, send } from "./live.js";
import { keep, kept, sendOn } from "./tokens.js";
import { counted, figure, ordinal, roundName, t } from "./words.js";

const toStandings = h("a.button", { href: `/t/${id}` }, t("standings"));

/** @type {(title: string, text: string, ...more: Child[]) => Child} */
const hero = (title, text, ...more) =>
  h(
    "section.panel.hero.stack",
    { "aria-live": "polite" },
    h("h2", null, title),
    h("p.muted", null, text),
    more,
  );

/** @param {Record<string, string>} fields */
async function signUp({ name }) {
  // Stored first, so that a reload in mid-request leads to the same entrant.
  const token = kept(id, "signing-up") || newSecret();
  keep(id, "signing-up", token);
  if (!(await send({ type: "SignUp", name }, { token, becomes: token }))) return;
  keep(id, "signing-up", "");
  history.replaceState(
    null,
    "",
    `/t/${id}/me${keep(id, "entrant", token) ? "" : `#token=${token}`}`,
  );
}

/** @param {View} view */
function stranger(view) {
  if (live.token && location.pathname.endsWith("/me")) return deadEnd(t("link.dead"), toStandings);
  const form = h(
    "form.stack",
    { onsubmit: submitted(signUp) },
    nameField(t("sign_up.name"), { value: preferences().name }),
    h("button.primary", { disabled: live.busy }, t("sign_up")),
  );
  return [
    masthead(view),
    view.signing_up
      ? hero(t("sign_up.title"), t("sign_up.text"), form)
      : hero(t("sign_up.closed"), t("sign_up.closed.text"), toStandings),
  ];
}

/** @type {(view: View, you: EntrantView) => Child} */
function whatNow(view, { name, status, table, game, bye, standing }) {
  const checkIn = (/** @type {string} */ label) =>
    h("button.primary", { onclick: () => send({ type: "CheckIn" }) }, label);
  if (view.phase === "ended") {
    const place = standing?.games.length && ordinal(standing.rank);
    return hero(place ? t("me.finished", { name, place }) : name, t("me.thanks"));
  }
  if (status === "removed") return hero(t("me.out", { name }), t("me.removed"));
  if (status === "withdrawn") {
    return hero(t("me.out", { name }), t("me.withdrawn"), checkIn(t("me.return")));
  }
  if (table) {
    const go = h("a.button.primary", { href: `/g/${game}#token=${live.token}` }, t("me.go"));
    return hero(t("me.table", { name, table }), t(game ? "me.ready" : "me.opening"), game && go);
  }
  if (status === "expected") {
    return hero(t("me.welcome", { name }), t("me.check_in"), checkIn(t("check_in")));
  }
  if (bye) return hero(t("me.bye", { name }), t("me.wait"));
  if (view.stage && view.stage !== "qualifying" && standing?.reached !== view.stage) {
    return hero(t("me.done", { name }), t("me.watch"));
  }
  if (!view.next_stage) return hero(t("me.done", { name }), t("me.last"));
  const text = t(view.next_stage === "qualifying" ? "me.wait" : "me.wait.closing");
  return hero(t(standing?.games.length ? "me.between" : "me.in", { name }), text);
}

/** @param {PlayedGame} game */
function result(game) {
  const notes = [
    counted("game_points", game.game_points),
    game.stand_in_points > 0 && counted("stood_in", game.stand_in_points),
    game.corrected && t("corrected"),
  ];
  return h(
    "li.split",
    { key: game.round },
    h(
      "div",
      null,
      h("strong", null, roundName(game.stage, game.round), ": "),
      game.no_show ? t("no_show") : ordinal(game.place),
      h("p.muted.small", null, notes.filter(Boolean).join(" · ")),
    ),
    game.stage === "qualifying" && h("span.points", null, `+${figure(game.placement_points)}`),
  );
}

/** @param {EntrantView} you */
function record({ standing }) {
  if (!standing?.games.length) return null;
  return h(
    "section.panel.stack",
    { "aria-label": t("me.standing") },
    tiles(
      [t("rank"), ordinal(standing.rank)],
      [t("points"), figure(standing.points)],
      [t("share"), figure(standing.share)],
    ),
    h("ul.plain.results", null, standing.games.map(result)),
  );
}

const showOwnLink = () =>
  showLink(t("me.link"), t("me.link.text"), `/t/${id}/me#token=${live.token}`);
const dropOut = () =>
  confirmFirst({ title: t("me.drop.title"), text: t("me.drop.text"), yes: t("me.drop") }, () =>
    send({ type: "Withdraw" }),
  );

begin("entrant");
show("narrow", (view) => {
  const { you } = view;
  if (!you) return stranger(view);
  if (you.game && live.token) sendOn(id, you.game, live.token);
  const mayLeave = view.phase !== "ended" && ["expected", "present"].includes(you.status);
  return [
    masthead(view),
    announcement(view),
    champion(view),
    whatNow(view, you),
    record(you),
    rulings(view),
    h(
      "div.row.centred",
      null,
      toStandings,
      h("button", { onclick: showOwnLink }, t("me.link")),
      mayLeave && h("button.quiet.danger", { onclick: dropOut }, t("me.drop")),
    ),
  ];
});
