// Before the game: inviting, taking seats and starting.

/** @import { Player, View } from "../wire.js" */
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { fan, SHOWPIECES } from "../fan.js";
import { icon, iconButton } from "../icons.js";
import { listOf, spelled, t } from "../words.js";
import { remove } from "./directing.js";
import { isExpected, isPending, nameOf, wereYouRemoved } from "./facts.js";
import { send } from "./outbox.js";
import { deckNote, rulesPanel } from "./rules.js";
import { avatar, badges } from "./seats.js";
import { shareable } from "./sharing.js";
import { joinForm } from "./sitting.js";
import { bigScreen, game } from "./state.js";

/** @param {View} view */
export function lobby(view) {
  const full = view.players.length >= view.rules.max_players;
  const joining = !view.you && !bigScreen && !full && !wereYouRemoved(view);
  const inviting = view.you_own || bigScreen;
  const [title, advice] = welcome(view, full);
  return [
    h(
      "section.prompt",
      null,
      fan(SHOWPIECES),
      h(
        "div.prompt-words",
        { "aria-live": "polite" },
        h("h1", { tabindex: -1 }, title),
        h("p.muted", null, advice),
      ),
      joining && joinForm(),
    ),
    h(
      "div.lobby",
      null,
      inviting && invitation(),
      company(view, full),
      !inviting && invitation(),
      !bigScreen && rulesPanel(view),
    ),
  ];
}

function invitation() {
  return h(
    "section.panel.stack.invite",
    null,
    h("h2", null, bigScreen ? t("lobby.scan") : t("lobby.invite")),
    shareable(`/g/${game}`),
    h("p.code", null, h("span.muted", null, t("lobby.code")), h("strong", null, spelled(game))),
  );
}

/**
 * @param {View} view
 * @param {boolean} full
 */
function company(view, full) {
  const title = t("lobby.players", { count: view.players.length, most: view.rules.max_players });
  return h(
    "section.panel.stack",
    null,
    h("h2", null, title),
    roster(view),
    !view.deck_info.captioned && h("p.note.small", null, t("lobby.uncaptioned")),
    deckNote(view),
    view.you_own && controls(view, full),
  );
}

/**
 * @param {View} view
 * @param {boolean} full
 */
function welcome(view, full) {
  if (bigScreen) return [t("lobby.screen"), t("lobby.screen.text")];
  if (wereYouRemoved(view)) return [t("lobby.removed"), t("lobby.full.text")];
  if (view.you_own)
    return [t("lobby.owner"), view.you ? t("lobby.owner.text") : t("lobby.owner.unseated")];
  if (view.you) {
    const name = nameOf(view, view.owner);
    return [
      t("lobby.seated"),
      view.owner ? t("lobby.seated.text", { name }) : t("lobby.seated.soon"),
    ];
  }
  return full ? [t("lobby.full"), t("lobby.full.text")] : [t("lobby.guest"), t("lobby.guest.text")];
}

/** @param {View} view */
function roster(view) {
  const row = (/** @type {Player} */ player) =>
    h(
      "li",
      { key: player.id },
      avatar(view, player.id),
      h("div.row", null, h("bdi.whose", null, player.name), badges(view, player)),
      view.you_own &&
        player.id !== view.you &&
        iconButton("close", t("direct.remove.name", { name: player.name }), () => remove(player)),
    );
  const vacant = Array.from({ length: view.rules.min_players - view.players.length }, () =>
    h("li.vacant", null, h("span.avatar"), h("span.muted", null, t("lobby.vacant"))),
  );
  return h("ul.roster.plain", { "aria-label": t("players") }, view.players.map(row), vacant);
}

/**
 * @param {View} view
 * @param {boolean} full
 */
function controls(view, full) {
  const count = view.rules.min_players - view.players.length;
  const begin = () => send({ type: "StartGame" });
  const question = doubtAboutStarting(view);
  const start = () => (question ? confirmFirst(question, begin) : begin());
  const addBot = () => send({ type: "AddBot" });
  return [
    h(
      "button",
      { onclick: addBot, disabled: full, "aria-disabled": isPending("AddBot") },
      icon("plus"),
      t("lobby.add_bot"),
    ),
    h("button.primary", { onclick: start, disabled: count > 0 }, t("lobby.start")),
    count > 0 && h("p.muted.small", null, t("lobby.too_few", { count })),
    count > 0 && view.players.length === 3 && h("p.muted.small", null, t("lobby.three")),
    full && view.rules.preset !== "odyssey" && h("p.muted.small", null, t("lobby.more_seats")),
  ];
}

/** @param {View} view */
function doubtAboutStarting(view) {
  if (!view.you) {
    const onlyBots = view.players.every(({ bot }) => bot);
    const text = onlyBots ? t("lobby.without.bots") : t("lobby.without.text");
    return { title: t("lobby.without.ask"), text, yes: t("lobby.without") };
  }
  const names = listOf(
    view.players.filter((seat) => isExpected(view, seat)).map(({ name }) => name),
  );
  return (
    names && {
      title: t("lobby.early.ask", { names }),
      text: t("lobby.early.text"),
      yes: t("lobby.early"),
    }
  );
}
