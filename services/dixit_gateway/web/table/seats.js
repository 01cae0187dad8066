// The people round the table, and the score track.

/** @import { Player, Reveal, View } from "../wire.js" */
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { firstCharacter, t } from "../words.js";
import { isExpected, nameOf, pointsWon, sidesOf } from "./facts.js";

const COLOURS = 12;

/** @param {Player} player */
const awayText = ({ away }) => (away === "removed" ? t("seat.removed") : t("seat.away"));

/**
 * @param {View} view
 * @param {string} id
 */
export function avatar(view, id) {
  const place = view.players.findIndex((player) => player.id === id);
  const colour = (view.players[place]?.team ?? Math.max(place, 0) + 1) - 1;
  const style = { "--colour": `var(--seat-${colour % COLOURS})` };
  const initial = firstCharacter(nameOf(view, id)).toUpperCase();
  const face = view.players[place]?.bot ? icon("bot") : initial;
  return h("span.avatar", { style, "aria-hidden": true }, face);
}

/**
 * @param {View} view
 * @param {string} id
 */
export function chip(view, id) {
  return h("span.chip", { key: id }, avatar(view, id), h("bdi", null, nameOf(view, id)));
}

/**
 * @param {View} view
 * @param {Player} player
 */
export function badges(view, player) {
  return [
    player.id === view.you && t("seat.you"),
    player.id === view.owner && t("seat.owner"),
    player.bot && t("seat.bot"),
    isExpected(view, player) && t("seat.expected"),
    player.away && awayText(player),
  ].map((text) => text && h("span.badge", null, text));
}

/**
 * @param {View} view
 * @param {Reveal | null} reveal the round on show, if it is not the present one
 */
export function seats(view, reveal) {
  const drawn = sidesOf(view)
    .flat()
    .map((player) => {
      const status = reveal
        ? reveal.storyteller === player.id && "telling"
        : statusOf(view, player);
      const won = reveal ? pointsWon(reveal, player.id) : 0;
      const mark =
        status &&
        icon(/** @type {const} */ ({ telling: "star", awaited: "dots", done: "done" })[status]);
      return h(
        "li.seat",
        {
          key: player.id,
          class: [status, player.id === view.you && "you", player.team && "paired"]
            .filter(Boolean)
            .join(" "),
        },
        h(
          "span.seat-face",
          null,
          avatar(view, player.id),
          mark && h("span.mark", null, mark),
          won > 0 && h("span.won", { "aria-hidden": true }, `+${won}`),
        ),
        h("bdi.seat-name", { title: player.name }, player.name),
        h(
          "span.seat-score",
          null,
          h("span", { "aria-hidden": true }, player.score),
          h("span.unseen", null, t("points", { count: player.score })),

          player.waiting && h("span.away", null, t("late.seat")),
          player.away && h("span.away", null, awayText(player)),
          player.id === view.owner && !player.away && h("span.away", null, t("seat.owner")),
        ),
        player.team && h("span.unseen", null, t("team.number", { number: player.team })),
        status && h("span.unseen", null, t(`seat.${status}`)),
      );
    });
  return h("ul.seats.plain", { "aria-label": t("players") }, drawn);
}

/**
 * @param {View} view
 * @param {Player} player
 */
function statusOf(view, { id, waiting }) {
  if (waiting) return false;
  if (view.clue !== null && view.awaited.includes(id)) return "awaited";
  if (id === view.storyteller) return "telling";
  return view.clue !== null && "done";
}

/**
 * The seats say the same in words, so a screen reader is spared it.
 * @param {View} view
 */
export function track(view) {
  const best = Math.max(...view.players.map((player) => player.score));
  const goal = view.rules.target_score;
  const end = goal ?? Math.max(20, Math.ceil((best + 1) / 10) * 10);
  const stride = end <= 10 ? 1 : 5 * Math.ceil(end / 40);
  const stones = Array.from({ length: Math.round(end / stride) }, (_, index) => index * stride);
  const pawns = view.players.map(({ id, score }, place) => {
    const level = (/** @type {Player} */ other) =>
      Math.min(other.score, end) === Math.min(score, end);
    const behind = view.players.slice(0, place).filter(level).length;
    const share = behind / Math.max(1.5, view.players.filter(level).length - 1);
    const style = { "--at": Math.min(score / end, 1), "--lift": share, "z-index": 20 - behind };
    return h("span.pawn", { key: id, style }, avatar(view, id));
  });
  return h(
    "div.track",
    { "aria-hidden": true },
    [...stones, end].map((score) =>
      h("span.stone", { class: score === goal && "goal", style: { "--at": score / end } }, score),
    ),
    pawns,
  );
}
