// The table's catalogue, and the phrases that the browser can translate by itself.

/** @import { Refused } from "./wire.js" */
import { catalogue, isolated } from "./catalogue.js";

/** @type {import("./catalogue.js").Words<typeof import("./strings/table.en.json")>} */
export const t = await catalogue("table");

/** @type {[unit: string, seconds: number][]} */
const UNITS = [
  ["week", 604800],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** @param {Refused} refused */
export function refusalText({ code, detail, values, message }) {
  return (
    t.maybe(`refused.${detail}`, values) ??
    t.maybe(`refused.${code}`, { message, ...values }) ??
    message
  );
}

/** A built-in deck's name is translated, in a mixture too. @param {{name: string}} deck */
export const deckName = ({ name }) =>
  name
    .split(" + ")
    .map((part) => t.maybe(`deck.${part}`) ?? part)
    .join(" + ");

/** @param {string[]} names */
export function listOf(names) {
  return new Intl.ListFormat(t.locale).format(names.map(isolated));
}

/**
 * In the largest unit that says it exactly: "90 seconds", "2 weeks".
 * @param {number} seconds
 */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  const format = new Intl.NumberFormat(t.locale, { style: "unit", unit, unitDisplay: "long" });
  return format.format(seconds / size);
}

/**
 * A clock for the last hour and a half, and whole hours or days before that.
 * @param {number} seconds
 */
export function remaining(seconds) {
  if (seconds < 5400) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const unit = seconds < 2 * 86400 ? 3600 : 86400;
  return duration(Math.round(seconds / unit) * unit);
}

/**
 * In groups that can be read aloud.
 * @param {string} game
 */
export function spelled(game) {
  return game.replace(/(.{4})(?=.)/g, "$1-");
}

/**
 * As a reader sees it: a whole flag, or a letter with its accents.
 * @param {string} text
 */
export function firstCharacter(text) {
  // Firefox has no Intl.Segmenter before version 125.
  return text.match(/\p{RI}{2}|.(?:[\p{M}\p{EMod}\u{e0020}-\u{e007f}]|\u200d.)*/u)?.[0] ?? "";
}
