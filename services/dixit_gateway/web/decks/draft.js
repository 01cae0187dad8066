// The deck that is being made. This browser keeps it, so that a reload loses nothing.

/** @import { Skipped } from "../wire.js" */
import { redraw } from "../drawing.js";
import { prefer, preferences } from "../memory.js";
import { newSecret } from "../secrets.js";

/**
 * `turns` has the card for each quarter turn that was asked for, and `turn` says which is wanted.
 * @typedef {{file: string, source: string, turns: string[], turn: number, caption?: string,
 *   themes?: string[], clues?: string[]}} Drafted
 */
/**
 * `sent` names the files of an unfinished upload that the host has, and `unsent` counts the rest.
 * @typedef {{name: string, cards: Drafted[], skipped: Skipped[], sent: string[], unsent: number,
 *   time: number}} Draft
 */

const KEY = "dixit.draft";
// The host keeps the pictures for a week after the last one came.
const KEPT_MS = 7 * 86400 * 1000;

/** @returns {Draft} */
const empty = () => ({ name: "", cards: [], skipped: [], sent: [], unsent: 0, time: Date.now() });

/** @returns {Draft} */
function kept() {
  try {
    const found = JSON.parse(localStorage.getItem(KEY) ?? "");
    return Date.now() - found.time < KEPT_MS ? found : empty();
  } catch {
    return empty();
  }
}

export const draft = kept();

export function saveDraft() {
  try {
    localStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    // Where storage is blocked or full, the draft lasts as long as the page.
  }
  redraw();
}

export function clearDraft() {
  Object.assign(draft, empty());
  saveDraft();
}

/** @type {(card: Drafted) => string} */
export const cardOf = ({ turns, turn }) => turns[turn];

/** Each table has a token of its own, so decks belong to another, which outlasts them. */
export function deckToken() {
  const token = preferences().deckToken ?? newSecret();
  prefer({ deckToken: token });
  return token;
}
