// What follows from a view.

/** @import { GameCommand, Player, Reveal, View } from "../wire.js" */
import { recall } from "../memory.js";
import { t } from "../words.js";
import { game, state } from "./state.js";

/** @typedef {Extract<GameCommand, {type: "GiveClue" | "GiveTheme" | "SubmitCard" | "CastVote"}>} Move */

/** @type {(command: GameCommand) => command is Move} */
export function isMove(command) {
  return ["GiveClue", "GiveTheme", "SubmitCard", "CastVote"].includes(command.type);
}

export function pendingMove() {
  return state.pending.map(({ command }) => command).find(isMove);
}

/** @param {string} type */
export function isPending(type) {
  return state.pending.some(({ command }) => command.type === type);
}

/** @param {View} view */
export function isYourMove(view) {
  return yourTask(view) !== undefined && !view.paused && !pendingMove();
}

/** @param {View} view */
export function yourSeat(view) {
  return view.players.find((player) => player.id === view.you);
}

/**
 * @param {View} view
 * @param {string | null | undefined} id
 */
export function nameOf(view, id) {
  return view.players.find((player) => player.id === id)?.name ?? t("someone");
}

/**
 * Those who share a score: each team, or else each player alone.
 * @param {View} view
 * @returns {Player[][]}
 */
export function sidesOf({ players }) {
  const sides = new Set(players.map(({ id, team }) => team ?? id));
  return [...sides].map((side) => players.filter(({ id, team }) => (team ?? id) === side));
}

/**
 * What the game awaits from this seat.
 * @param {View} view
 */
export function yourTask(view) {
  return view.tasks.find(({ players }) => players.includes(view.you ?? ""));
}

/**
 * This seat's decoys in this round, played or not.
 * @param {View} view
 */
export function yourDecoys(view) {
  return view.played.length + (yourTask(view)?.cards ?? 0);
}

/** @param {View} view */
export function hasSecondVote(view) {
  return Boolean(yourTask(view)?.optional_cards);
}

/**
 * The most rounds still to play, this one included; null if only the score will end the game.
 * @param {View} view
 */
export function roundsLeft(view) {
  const bounds = [view.rounds_left, turnsLeft(view)].filter((bound) => bound !== null);
  return bounds.length ? Math.max(1, Math.min(...bounds)) : null;
}

/**
 * Likewise, but whatever the pile holds: a turn that passes uses no cards.
 * @param {View} view
 */
export function turnsLeft(view) {
  const { players, rules, storyteller } = view;
  if (view.last_round_called) return 1;
  if (!rules.turns_each) return null;
  // The game ends when the turn would pass to someone who has had all of theirs.
  const now = players.findIndex(({ id }) => id === storyteller);
  const begun = players.map(({ id }, at) => state.turnsBegun.get(id) ?? Number(at === now));
  let left = 1;
  while (begun[(now + left) % players.length]++ < rules.turns_each) left += 1;
  return left;
}

/**
 * @param {Reveal} reveal
 * @param {string | null} player
 */
export function pointsWon(reveal, player) {
  return reveal.awards.reduce((sum, won) => sum + (won.player === player ? won.points : 0), 0);
}

/**
 * The view with the seats and names of that round, before any substitute or newcomer came.
 * @type {(view: View, round: number) => View}
 */
export function asNamedIn(view, round) {
  const names = state.namesIn.get(round);
  const laid = state.history.get(round)?.cards.map(({ owner }) => owner);
  const players = view.players
    .filter(({ id }) => !view.rules.late_join || !laid || laid.includes(id))
    .map((seat) => ({ ...seat, name: names?.[seat.id] ?? seat.name }));
  return { ...view, players };
}

/** @param {View} view */
export const wereYouRemoved = (view) => !view.you && state.removed.has(recall(game).seat ?? "");

/** @type {(view: View, player: {id: string}) => boolean} */
export const isExpected = (view, { id }) =>
  view.phase === "lobby" && id !== view.you && state.expected.has(id);
