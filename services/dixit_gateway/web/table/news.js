// Taking in what the host sends.

/** @import { GameEvent, Update, View } from "../wire.js" */
import { isTabOnly, recall, remember, startAfresh } from "../memory.js";
import { notify } from "../notices.js";
import { t } from "../words.js";
import { loadCaptions } from "./cards.js";
import { keepSeat } from "./credentials.js";
import { nameOf } from "./facts.js";
import { noticeGoingBack } from "./going-back.js";
import { arriveAt } from "./looking.js";
import { send, settle } from "./outbox.js";
import { bigScreen, game, state } from "./state.js";
import { listenToTournament } from "./tournament.js";
import { closeEnlarged } from "./zoom.js";

/** @type {Record<string, string>} */
const names = {};
let created = "";

/** @param {Update} update */
export function takeUpdate({ events, view }) {
  const before = state.view;
  state.view = view;
  for (const event of events) {
    record(event);
    recordSeats(event, view);
    const text = before && event.number > before.number && worthSaying(event, view, before);
    if (text) notify(text);
  }
  if (view.reveal?.round !== before?.reveal?.round) closeEnlarged();
  if (view.reveal) state.history.set(view.reveal.round, view.reveal);
  if (noticeGoingBack(events, view) || !before) arriveAt(view);
  if (!before) listenToTournament(view);
  if (view.deck !== before?.deck) loadCaptions(view.deck);
  if (!bigScreen) keepVisit(view);
  if (!before && view.phase === "lobby" && state.expected.has(view.you ?? ""))
    send({ type: "ReturnToGame" });

  settle();
}

/** @param {GameEvent} event */
function record(event) {
  state.heard = event.number;
  if (event.type === "RoundScored") state.history.set(event.round, event.reveal);
  if (event.type === "RoundStarted" || event.type === "TurnPassed")
    state.turnsBegun.set(event.storyteller, (state.turnsBegun.get(event.storyteller) ?? 0) + 1);
  const explained = event.type === "ExplanationGiven" && state.history.get(event.round);
  if (explained) explained.explanation = event.explanation;
}

/**
 * @param {GameEvent} event
 * @param {View} view
 */
function recordSeats(event, view) {
  if (event.type === "RoundScored") state.namesIn.set(event.round, { ...names });
  if (event.type === "GameCreated") created = event.time;
  if (!("player" in event)) return;
  const { type, player } = event;
  if (type === "PlayerJoined" && event.time === created && !event.bot) state.expected.add(player);
  if (type === "PlayerReturned" || type === "SeatTaken") state.expected.delete(player);
  const removed = type === "PlayerLeft" && event.reason === "removed";
  const returned = type === "PlayerReturned" && (view.rules.version ?? 1) > 1;
  if ("name" in event) names[player] = event.name;
  if (type === "SeatOffered") state.offers.set(player, event.number);
  if (type === "SeatTaken" || removed || returned) state.offers.delete(player);
  if (type === "SeatTaken") state.removed.delete(player);
  if (removed) state.removed.add(player);
}

/**
 * Most events show on the table itself. These would pass unnoticed.
 * @param {GameEvent} event
 * @param {View} view
 * @param {View} before
 */
function worthSaying(event, view, before) {
  const player = "player" in event ? event.player : undefined;
  const name = nameOf(view, event.type === "TurnPassed" ? event.storyteller : player);
  const yours = player === before.you;
  const removed = event.type === "PlayerLeft" && event.reason === "removed";
  if (yours && removed) return t("refused.removed");
  if (view.phase === "lobby" && event.type !== "OwnerChanged") return undefined;
  switch (event.type) {
    case "PlayerLeft":
      return yours ? undefined : t.maybe(`news.${event.reason}`, { name });
    case "PlayerJoined":
      return event.player === view.you ? undefined : t("late.news", { name });
    case "PlayerReturned":
      return yours ? undefined : t("news.returned", { name });
    case "SeatTaken":
      return event.player === view.you ? undefined : t("news.seat_taken", { name });
    case "OwnerChanged":
      return yours ? t("news.you_own") : t("news.owner", { name });
    case "TurnPassed":
      return t("news.turn_passed", { name });
    case "CardDrawn":
      return yours ? t("news.card_drawn") : undefined;
    case "DeadlinePassed":
      return event.phase === "vote" && event.late.includes(view.you ?? "") && t("news.no_vote");
    case "LastRoundCalled":
      return t("news.last_round", { round: view.round });
    case "ExplanationGiven":
      return (
        (recall(game).looked ?? 0) >= event.round &&
        view.reveal?.storyteller !== view.you &&
        t("news.explained", {
          name: nameOf(view, view.reveal?.storyteller),
          text: event.explanation,
        })
      );
    default:
      return undefined;
  }
}

/** @param {View} view */
function keepVisit(view) {
  const seated = view.players.map((player) => player.name);
  remember(game, { visit: { names: seated, phase: view.phase, time: Date.now() } });
  if (view.you)
    remember(game, { seat: view.you, seated: view.phase !== "lobby", ticket: undefined });
  if (view.you || view.you_own) keepSeat();
  // Now, not on a click: the player may come to the rematch by someone else's link.
  const next = view.rematch;
  const tabOnly = isTabOnly(game);
  if (next && (tabOnly ? !isTabOnly(next) : !recall(next).token)) {
    startAfresh(next, { token: state.token }, tabOnly);
  }
}
