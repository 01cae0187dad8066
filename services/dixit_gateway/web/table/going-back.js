// Telling the player when the host has lost events since this browser last showed the game.

/** @import { GameEvent, View } from "../wire.js" */
import { recall, remember } from "../memory.js";
import { notify } from "../notices.js";
import { t } from "../words.js";
import { game } from "./state.js";

// As they were when the page loaded: another tab may be ahead of this one by now.
let { last, wentBack } = recall(game);

/**
 * True once, if the game has gone back.
 * @param {GameEvent[]} events
 * @param {View} view
 */
export function noticeGoingBack(events, view) {
  const replaced = events.some(({ number, time }) => number === last?.number && time !== last.time);
  const noticed = wentBack || replaced || view.number < (last?.number ?? 0);
  if (noticed) {
    last = wentBack = undefined;
    remember(game, { wentBack, looked: undefined, read: undefined });
    // Shown as an error is, since it must stay until it has been read.
    notify(t("went_back"), true);
  }
  const newest = events.at(-1);
  if (newest) remember(game, { last: { number: newest.number, time: newest.time } });
  return noticed;
}
