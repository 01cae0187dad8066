// The table at one event, showing only what the chosen seats knew.

import { h } from "../dom.js";
import { listed, t } from "./words.js";

/** @typedef {import("../wire.js").View} View */
/**
 * Whose secrets the reader is looking at, and how a card is drawn.
 * @typedef {object} Sight
 * @property {(player: string) => boolean} knows
 * @property {(card: string) => import("../dom.js").Described} picture
 */
/** @typedef {{card: string, owner?: string, voters: string[]}} Laid */
/** @typedef {Map<string, import("../wire.js").Own>} Known */

/**
 * @param {import("../wire.js").Scene} scene
 * @param {Sight} sight
 */
export function stage({ view, seats }, sight) {
  /** @type {Known} */
  const known = new Map(Object.entries(seats).filter(([player]) => sight.knows(player)));
  const between = view.phase === "dealing" || (view.phase === "ended" && !view.clue);
  const scored = between ? view.reveal : null;
  const storyteller = scored?.storyteller ?? view.storyteller;
  // In Party the storyteller's card is like any other.
  const hider = view.rules.preset === "party" ? null : storyteller;
  const red = scored?.red_card ?? known.get(view.storyteller ?? "")?.red_card;
  const clue = scored?.clue ?? view.clue;
  const phase = scored && view.phase === "dealing" ? t("scored") : t(`phase.${view.phase}`);
  const laid = scored?.cards ?? view.table.map((card) => asKnown(card, known));
  return [
    h(
      "section.panel.stack.table",
      { "aria-label": t("table") },
      h(
        "div.row",
        null,
        view.round > 0 && h("h2", null, t("round", { round: scored?.round ?? view.round })),
        h("span.badge.playing", null, phase),
        view.paused && h("span.badge.paused", null, t("state.paused")),
        view.round > 0 && h("span.muted.small.pile", null, t("pile", { count: view.pile_size })),
      ),
      h("p.clue", { class: !clue && "muted" }, clue ? h("q", { dir: "auto" }, clue) : lull(view)),
      h(
        "ol.plain.laid",
        null,
        laid.length
          ? laid.map((card, place) => laidCard(view, card, place + 1, { hider, red }, sight))
          : view.players.map((player) => place(view, player, known, sight)),
      ),
      h(
        "ul.plain.players",
        { "aria-label": t("players") },
        view.players.map((player) => score(view, player, storyteller, scored?.awards ?? [])),
      ),
      scored?.explanation && h("p.muted.why", { dir: "auto" }, scored.explanation),
    ),
    hands(view, known, sight),
  ];
}

/**
 * @param {View} view
 * @param {string | null} player
 */
const nameOf = (view, player) => view.players.find(({ id }) => id === player)?.name ?? "";

/** @param {View} view */
function lull(view) {
  if (view.phase === "clue") return t("thinking", { name: nameOf(view, view.storyteller) });
  return view.phase === "lobby" ? t("gathering", { count: view.players.length }) : "…";
}

/**
 * @param {string} card
 * @param {Known} known
 * @returns {Laid}
 */
function asKnown(card, known) {
  /** @param {"played" | "voted"} did */
  const who = (did) => [...known].filter(([, seat]) => seat[did].includes(card)).map(([id]) => id);
  return { card, owner: who("played")[0], voters: who("voted") };
}

/**
 * @param {View} view
 * @param {Laid} laid
 * @param {number} number
 * @param {{hider: string | null, red?: string | null}} marked whose card is sought; the red card
 * @param {Sight} sight
 */
function laidCard(view, { card, owner, voters }, number, { hider, red }, sight) {
  const names = listed(voters.map((voter) => nameOf(view, voter)));
  return h(
    "li",
    { key: card, class: card === red ? "red" : owner === hider && "told" },
    h("div.face", null, sight.picture(card), h("span.place", null, number)),
    h("b", null, owner && nameOf(view, owner)),
    h(
      "div.votes",
      null,
      card === red && h("p", null, t("red")),
      voters.length > 0 && t("votes", { count: voters.length, names }),
    ),
  );
}

/**
 * A player's place before the cards are laid out: empty, face down, or known.
 * @param {View} view
 * @param {import("../wire.js").Player} player
 * @param {Known} known
 * @param {Sight} sight
 */
function place(view, player, known, sight) {
  const faceDown = Array(view.phase === "ended" ? 0 : (view.laid[player.id] ?? 0)).fill("");
  const cards = known.get(player.id)?.played ?? faceDown;
  /** @param {import("../dom.js").Described} face */
  const slot = (face, index = 0) =>
    h(
      "li",
      { key: `${player.id}.${index}`, class: cards[0] && player.id === view.storyteller && "told" },
      h("div.face", null, face),
      h("b", null, player.name),
    );
  const back = h("div.picture.back", { role: "img", "aria-label": t("faceDown") });
  if (!cards.length) return slot(h("div.picture.empty"));
  return cards.map((card, index) => slot(card ? sight.picture(card) : back, index));
}

/**
 * @param {View} view
 * @param {import("../wire.js").Player} player
 * @param {string | null} storyteller
 * @param {{player: string, points: number}[]} awards
 */
function score(view, player, storyteller, awards) {
  const won = awards.reduce((sum, a) => sum + (a.player === player.id ? a.points : 0), 0);
  const winner = view.winners.includes(player.id);
  const notes = [
    winner && t("winner"),
    player.id === storyteller && t("storyteller"),
    view.awaited.includes(player.id) && t("awaited"),
    player.team && t("team", { number: player.team }),
    player.bot && t("bot"),
    player.away && t("away"),
  ];
  return h(
    "li",
    { key: player.id, class: winner ? "winner" : view.awaited.includes(player.id) && "awaited" },
    h("span.points", null, player.score),
    h("b", null, player.name),
    won > 0 && h("span.won", null, `+${won}`),
    notes.some(Boolean) && h("small", null, notes.filter(Boolean).join(", ")),
  );
}

/**
 * @param {View} view
 * @param {Known} known
 * @param {Sight} sight
 */
function hands(view, known, sight) {
  const held = [...known].filter(([, seat]) => seat.hand.length);
  if (!held.length) return null;
  return h(
    "div.panel.hands",
    { class: known.size === 1 && "one" },
    held.map(([player, { hand }]) =>
      h(
        "section.stack",
        { key: player, "aria-label": t("hand", { name: nameOf(view, player) }) },
        h("h3", null, t("hand", { name: nameOf(view, player) })),
        h(
          "ul.plain",
          null,
          hand.map((card) => h("li", { key: card }, sight.picture(card))),
        ),
      ),
    ),
  );
}
