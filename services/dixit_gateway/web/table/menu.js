/** @import { View } from "../wire.js" */
import { alertChoices } from "../alerts.js";
import { confirmFirst, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { languageSwitch } from "../language-switch.js";
import { spelled, t } from "../words.js";
import { muteChoice } from "./chat.js";
import { action, order, ownerActions } from "./directing.js";
import { nameOf, yourSeat } from "./facts.js";
import { showHistory } from "./history.js";
import { showLink } from "./sharing.js";
import { currentView, game, state } from "./state.js";
import { tournamentLink } from "./tournament.js";

export function showMenu() {
  openDialog(() => ({ title: t("menu"), props: { class: "menu" }, body: menu(currentView()) }));
}

/** @param {View} view */
function menu(view) {
  const live = view.phase !== "ended";
  const seat = yourSeat(view);
  const invitation = view.rules.late_join ? "late.share.text" : "menu.share.text";
  const privateLink = `/g/${game}#token=${state.token}`;
  return [
    h(
      "div.actions",
      null,
      view.phase !== "lobby" && action(t("history"), showHistory),
      action(t("menu.share"), () =>
        showLink(t("menu.share"), t(invitation, { code: spelled(game) }), `/g/${game}`),
      ),
      (seat || view.you_own) &&
        action(t("menu.device"), () =>
          showLink(t("menu.device"), t("menu.device.text"), privateLink),
        ),
      h("a.button", { href: `/g/${game}/screen`, target: "_blank" }, t("menu.screen")),
      view.tournament && tournamentLink(view),
      live && seat && !seat.away && action(t("menu.leave"), () => leave(view), "danger"),
    ),
    seat && h("div", null, h("h3", null, t("menu.alerts")), alertChoices()),
    muteChoice(),
    languageSwitch(),
    live &&
      view.you_own && [h("h3", null, t("menu.owner")), h("div.actions", null, ownerActions(view))],
    live && !view.you_own && !view.tournament && ownership(view),
    h(
      "details.fairness.muted.small",
      null,
      h("summary", null, t("menu.fair")),
      t("menu.fair.text"),
      h("code", null, view.seed_hash),
    ),
  ];
}

/** @param {View} view */
function ownership(view) {
  const seat = yourSeat(view);
  const question = {
    title: t("menu.take_over.ask"),
    text: t("menu.take_over.text"),
    yes: t("menu.take_over"),
  };
  return h(
    "div.row",
    null,
    h(
      "p.muted",
      null,
      view.owner ? t("menu.owned", { name: nameOf(view, view.owner) }) : t("menu.owned.unseated"),
    ),
    seat &&
      !seat.away &&
      view.phase !== "lobby" &&
      !view.deadline &&
      action(t("menu.take_over"), () =>
        confirmFirst(question, () => order({ type: "HandOver", player: seat.id })),
      ),
  );
}

/** @param {View} view */
function leave(view) {
  const text = view.phase === "lobby" ? t("menu.leave.lobby") : t("menu.leave.text");
  confirmFirst({ title: t("menu.leave.ask"), text, yes: t("menu.leave") }, () =>
    order({ type: "LeaveGame" }),
  );
}
