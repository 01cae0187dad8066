// What the owner can do about the game and its seats.

/** @import { GameCommand, Player, View } from "../wire.js" */
import { isRefused } from "../api.js";
import { closeAllDialogs, confirmFirst, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { recall, remember } from "../memory.js";
import { newSecret } from "../secrets.js";
import { listOf, t } from "../words.js";
import { nameOf, turnsLeft } from "./facts.js";
import { send } from "./outbox.js";
import { avatar, badges } from "./seats.js";
import { showLink } from "./sharing.js";
import { currentView, game, state } from "./state.js";

/** @type {(label: string, onclick: () => void, kind?: string) => import("../dom.js").Child} */
export const action = (label, onclick, kind) => h("button", { class: kind, onclick }, label);

/**
 * Send a command, and go back to the table to see what it does.
 * @param {GameCommand} command
 */
export function order(command) {
  closeAllDialogs();
  send(command);
}

/** @param {View} view */
export function ownerActions(view) {
  const playing = view.phase !== "lobby";
  /** @type {(name: "last_round" | "abandon", type: "CallLastRound" | "AbandonGame") => () => void} */
  const carefully = (name, type) => () =>
    confirmFirst(
      {
        title: t(`direct.${name}.ask`),
        text: t(`direct.${name}.text`, { round: view.round }),
        yes: t(`direct.${name}`),
      },
      () => order({ type }),
    );
  return [
    playing && [
      view.paused
        ? action(t("direct.resume"), () => order({ type: "ResumeGame" }))
        : action(t("direct.pause"), () => order({ type: "PauseGame" })),
      !view.paused && view.awaited.length > 0 && action(t("direct.end_wait"), () => endWait(view)),
      !view.last_round_called &&
        action(t("direct.last_round"), carefully("last_round", "CallLastRound")),
    ],
    action(t("direct.seats"), showSeats),
    action(t("direct.abandon"), carefully("abandon", "AbandonGame"), "danger"),
  ];
}

/**
 * The command names the wait that was asked about, so that a slow yes cannot end the next one.
 * @param {View} view
 */
export function endWait(view) {
  const { round, phase, storyteller } = view;
  const names = listOf(view.awaited.map((id) => nameOf(view, id)));
  const text =
    phase === "clue" && turnsLeft(view) === 1
      ? t("direct.end_wait.last", { names })
      : `${t.maybe(`direct.end_wait.${phase}`, { names }) ?? ""} ${t("direct.end_wait.miss")}`;
  confirmFirst({ title: t("direct.end_wait.ask"), text, yes: t("direct.end_wait") }, () =>
    order({ type: "EndWait", round, phase, storyteller }),
  );
}

/** @param {Player} player */
export function remove({ id, name, bot }) {
  const act = () => send({ type: "RemovePlayer", player: id });
  const text = currentView().phase === "lobby" ? t("direct.remove.lobby") : t("direct.remove.text");
  if (bot) act();
  else
    confirmFirst({ title: t("direct.remove.ask", { name }), text, yes: t("direct.remove") }, act);
}

/**
 * A seat has one ticket, so each new one ends the last.
 * @param {string} player
 * @param {string} ticket blank to withdraw the offer, by making one that nobody knows
 */
async function replaceTicket(player, ticket) {
  const answer = await send({ type: "OfferSeat", player, ticket: ticket || newSecret() });
  if (isRefused(answer)) return false;
  const made = { ticket, number: answer.number };
  remember(game, { offers: { ...recall(game).offers, [player]: made } });
  redraw();
  return true;
}

/** @param {Player} player */
function showOffer({ id, name }) {
  const made = recall(game).offers?.[id];
  const path = `/g/${game}#ticket=${made?.ticket}&offer=${made?.number}`;
  showLink(t("direct.offer.title", { name }), t("direct.offer.text"), path);
}

/** @param {Player} player */
function offerActions(player) {
  const standing = state.offers.get(player.id);
  const made = recall(game).offers?.[player.id];
  const madeHere = made !== undefined && made.number === standing;
  const offer = async () => (await replaceTicket(player.id, newSecret())) && showOffer(player);
  if (!standing || (madeHere && !made.ticket)) return action(t("direct.offer"), offer);
  return [
    madeHere && action(t("direct.offer.show"), () => showOffer(player)),
    action(t("direct.offer.withdraw"), () => replaceTicket(player.id, "")),
  ];
}

/** @param {Player} player */
function handOver({ id, name }) {
  const [title, text] = [t("direct.hand_over.ask", { name }), t("direct.hand_over.text")];
  confirmFirst({ title, text, yes: t("direct.hand_over") }, () =>
    order({ type: "HandOver", player: id }),
  );
}

function showSeats() {
  openDialog(() => {
    const view = currentView();
    const rows = view.players
      .filter(({ id }) => id !== view.you)
      .map((each) => seatRow(view, each));
    const body = [h("p.muted", null, t("direct.seats.text")), h("ul.roster.plain", null, rows)];
    return { title: t("direct.seats"), body };
  });
}

/**
 * @param {View} view
 * @param {Player} player
 */
function seatRow(view, player) {
  const playing = view.phase !== "lobby";
  const markAway = () => send({ type: "MarkAway", player: player.id });
  return h(
    "li.managed",
    { key: player.id },
    avatar(view, player.id),
    h("div.row", null, h("bdi.whose", null, player.name), badges(view, player)),
    h(
      "div.row.seat-actions",
      { role: "group", "aria-label": player.name },
      playing && !player.bot && !player.away && action(t("direct.away"), markAway),
      (player.bot || player.away) && offerActions(player),
      !player.bot && !player.away && action(t("direct.hand_over"), () => handOver(player)),
      !(playing && player.bot) &&
        player.away !== "removed" &&
        action(t("direct.remove"), () => remove(player), "danger"),
    ),
  );
}
