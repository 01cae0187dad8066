// Cards' pictures, with their descriptions in the reader's language.

import { h } from "../dom.js";
import { ask } from "./access.js";
import { t } from "./words.js";

/** @type {Map<string, string>} */
const captions = new Map();
/** @type {Set<string>} */
const decks = new Set();

/**
 * False if they had been asked for already.
 * @param {string} deck
 */
export async function fetchCaptions(deck) {
  if (decks.has(deck)) return false;
  decks.add(deck);
  // Pictures can do without captions, as they must while the deck service is down.
  const found = await ask(`/api/decks/${deck}?language=${t.language}`).catch(() => ({ cards: [] }));
  for (const card of found.cards) captions.set(card.id, card.caption);
  return true;
}

/**
 * @param {string} deck
 * @param {string} card
 */
export const picture = (deck, card) =>
  h("img.picture", {
    key: card,
    src: `/api/decks/${deck}/cards/${card}`,
    alt: captions.get(card) || t("card", { card }),
    title: captions.get(card),
    loading: "lazy",
  });
