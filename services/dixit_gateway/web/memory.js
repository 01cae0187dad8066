// What this browser keeps between visits: its preferences, and a record of each table.

/** @import { GameCommand } from "./wire.js" */

/** @typedef {{name?: string, sound?: boolean, vibration?: boolean, notification?: boolean, muted?: boolean, deckToken?: string}} Preferences */
/**
 * @typedef {object} Kept
 * @property {string} [token]
 * @property {string} [ticket] a seat offer that is not yet taken up
 * @property {number} [offer] the number of the event that made that offer
 * @property {Record<string, {ticket: string, number: number}>} [offers] made here, by seat
 * @property {string} [seat] the last that this token had
 * @property {{id: string, name?: string, text: string}[]} [unsent] chat, not yet answered
 * @property {boolean} [seated]
 * @property {string} [called] the last move that this person was alerted to
 * @property {number} [looked] the last round whose reveal was put away
 * @property {number} [read] the last chat message that was seen
 * @property {{number: number, time: string}} [last] the last event that was shown
 * @property {boolean} [wentBack] the page has reloaded, because the host lost events
 * @property {GameCommand[]} [moves] made, but not yet answered
 * @property {Record<string, string>} [drafts]
 * @property {{names: string[], phase: string, time: number}} [visit]
 */

const TABLE = "dixit.table.";
const PREFERENCES = "dixit.preferences";

/** @type {Map<string, object>} What storage refused, as it does when it is blocked or full. */
const unsaved = new Map();

/** @param {string} key */
function storeOf(key) {
  return sessionStorage.getItem(key) ? sessionStorage : localStorage;
}

/** @param {string} key */
function load(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(storeOf(key).getItem(key) ?? "{}");
  } catch {
    return {};
  }
}

/**
 * @param {string} key
 * @param {object} value
 * @param {boolean} [tabOnly]
 */
function save(key, value, tabOnly) {
  try {
    (tabOnly ? sessionStorage : storeOf(key)).setItem(key, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}

/** @returns {Preferences} */
export function preferences() {
  return load(PREFERENCES);
}

/** @param {Preferences} changes */
export function prefer(changes) {
  save(PREFERENCES, { ...preferences(), ...changes });
}

/** @type {(game: string) => Kept} */
export const recall = (game) => load(TABLE + game);

/** @type {(game: string, changes: Kept) => void} */
export const remember = (game, changes) => save(TABLE + game, { ...recall(game), ...changes });

/**
 * Forget the table's record and begin another. With `tabOnly`, other tabs keep the old one.
 * @type {(game: string, kept: Kept, tabOnly?: boolean) => void}
 */
export const startAfresh = (game, kept, tabOnly) => save(TABLE + game, kept, tabOnly);

/**
 * Whether this tab has a seat of its own, beside the browser's.
 * @param {string} game
 */
export function isTabOnly(game) {
  try {
    return storeOf(TABLE + game) === sessionStorage;
  } catch {
    return false;
  }
}

/** @type {(game: string) => boolean} */
export const isUnsaved = (game) => unsaved.has(TABLE + game);

/** The tables that this browser has visited, the latest first. */
export function recentTables() {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(TABLE))
      .flatMap((key) => {
        const game = key.slice(TABLE.length);
        const { visit } = recall(game);
        return visit ? [{ game, ...visit }] : [];
      })
      .sort((one, other) => other.time - one.time);
  } catch {
    return [];
  }
}
