// A page's words live in strings/NAME.en.json, and a translation in strings/NAME.LANGUAGE.json.
// An entry is a string with {placeholders}, or {"one": …, "other": …}, chosen by `count`.

import { insist } from "./api.js";

const MAY_REORDER =
  /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * Right-to-left text must not reorder the sentence round it.
 * @param {string} text
 */
export const isolated = (text) => (MAY_REORDER.test(text) ? `\u2068${text}\u2069` : text);

/** @typedef {Record<string, string | number>} Values */
/**
 * `t(key, values)` gives an entry's text. `t.maybe` takes any key, such as one made from a code
 * that a later host may add, and gives undefined if there is no such entry. `t.reword` takes an
 * entry that maps words to others, and from then on every text uses those.
 * @template Strings
 * @typedef {((key: keyof Strings & string, values?: Values) => string) & {
 *   maybe: (key: string, values?: Values) => string | undefined, language: string,
 *   reword: (key: keyof Strings & string) => void}} Words
 */

/**
 * Load a catalogue in the reader's language. To have its keys checked, declare the result as
 * `Words<typeof import("./strings/NAME.en.json")>`.
 * @param {string} name
 * @returns {Promise<Words<any>>}
 */
export async function catalogue(name) {
  /** @type {{language: string, strings: Record<string, string | Record<string, string>>}} */
  const { language, strings } = /** @type {any} */ (await insist(`/strings/${name}`));
  const plurals = new Intl.PluralRules(language);
  document.documentElement.lang = language;

  /** @type {[word: RegExp, other: string][]} */
  let swaps = [];
  const reword = (/** @type {string} */ key) => {
    const whole = (/** @type {string} */ word) =>
      new RegExp(`(^|[^\\p{L}{])${word}(?!\\p{L})`, "gu");
    swaps = Object.entries(strings[key]).map(([word, other]) => [whole(word), other]);
  };

  /** @type {Words<any>["maybe"]} */
  const maybe = (key, values = {}) => {
    if (!Object.hasOwn(strings, key)) return undefined;
    const entry = strings[key];
    const form = plurals.select(Number(values.count));
    const written = typeof entry === "string" ? entry : (entry[form] ?? entry.other);
    const text = swaps.reduce((text, [word, other]) => text.replace(word, `$1${other}`), written);
    return text.replace(/\{(\w+)\}/g, (whole, name) => isolated(String(values[name] ?? whole)));
  };
  /** @type {(key: string, values?: Values) => string} */
  const t = (key, values) => maybe(key, values) ?? key;
  return Object.assign(t, { maybe, language, reword });
}
