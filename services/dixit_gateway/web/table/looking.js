// A reveal stays until the player has looked at it, although the game has gone on.

/** @import { View } from "../wire.js" */
import { redraw } from "../drawing.js";
import { recall, remember } from "../memory.js";
import { bigScreen, game } from "./state.js";

const SCREEN_SECONDS = 20;
const LEAST_SCREEN_SECONDS = 6;

let looked = 0;
let timed = 0;
let glimpsed = 0;

/** @param {View} view the first that this page gets */
export function arriveAt(view) {
  const kept = bigScreen ? undefined : recall(game).looked;
  // A newcomer in mid-round, or after the end, wants the present.
  const stale = view.phase !== "clue" && view.phase !== "dealing";
  looked = kept ?? (stale ? (view.reveal?.round ?? 0) : 0);
  if (!bigScreen) remember(game, { looked });
}

/** @param {number} round */
export function putAway(round) {
  looked = Math.max(looked, round);
  if (!bigScreen) remember(game, { looked });
  redraw();
}

/** @param {View} view */
export function revealOnShow(view) {
  const { reveal, phase } = view;
  if (!reveal) return null;
  // Someone who only watches need not press anything to see the next cards.
  if (!view.you && phase === "vote") looked = reveal.round;
  if (bigScreen && timed !== reveal.round) {
    timed = reveal.round;
    setTimeout(() => putAway(reveal.round), SCREEN_SECONDS * 1000);
    setTimeout(() => {
      glimpsed = reveal.round;
      redraw();
    }, LEAST_SCREEN_SECONDS * 1000);
  }
  // The room needs the next clue more than the last scores.
  if (phase === "submit" && glimpsed === reveal.round) looked = reveal.round;
  const nothingNewer = bigScreen && (phase === "clue" || phase === "dealing");
  return reveal.round > looked || nothingNewer ? reveal : null;
}
