// What a view asks of its player, in the words of an alert.

/** @import { View } from "./wire.js" */
import { t } from "./words.js";

/**
 * @param {View} view
 * @returns {import("./alerts.js").Call | undefined}
 */
export function callIn(view) {
  const task = view.tasks.find(({ players }) => players.includes(view.you ?? ""));
  const seat = view.players.find(({ id }) => id === view.you);
  if (!task || view.paused || seat?.away) return undefined;
  const text = view.clue
    ? t(view.phase === "vote" ? "alert.vote" : "alert.card", { clue: view.clue })
    : t("tell.title");
  return { game: view.game, move: `${view.round} ${view.storyteller} ${view.phase}`, text };
}
