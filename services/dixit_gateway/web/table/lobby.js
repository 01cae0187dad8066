// Before the game: inviting, taking seats and starting.

/** @import { View } from "../wire.js" */
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { fan, SHOWPIECES } from "../fan.js";
import { icon } from "../icons.js";
import { whatWouldWork } from "../presets.js";
import { listOf, spelled, t } from "../words.js";
import { blindBotsNote } from "./bots.js";
import { deckNote } from "./deck-picker.js";
import { isExpected, isPending, nameOf, wereYouRemoved } from "./facts.js";
import { send } from "./outbox.js";
import { roster } from "./roster.js";
import { rulesPanel } from "./rules.js";
import { shareable } from "./sharing.js";
import { joinForm } from "./sitting.js";
import { bigScreen, game } from "./state.js";

const MOST_SEATS = 12;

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
    h(
      "p.code",
      null,
      h("span.muted", null, t("lobby.code")),
      h("strong", { dir: "ltr" }, spelled(game)),
    ),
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
    blindBotsNote(view),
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

/**
 * @param {View} view
 * @param {boolean} full
 */
function controls(view, full) {
  const count = view.rules.min_players - view.players.length;
  const uneven = view.players.length % (view.rules.team_size ?? 1) > 0;
  const lack = count > 0 ? t("lobby.too_few", { count }) : uneven && t("refused.uneven_teams");
  const advice = [
    lack,
    lack && whatWouldWork(view.players.length),
    full && view.rules.max_players < MOST_SEATS && t("lobby.more_seats"),
  ];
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
    h("button.primary", { onclick: start, disabled: Boolean(lack) }, t("lobby.start")),
    advice.map((text) => text && h("p.muted.small", null, text)),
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
