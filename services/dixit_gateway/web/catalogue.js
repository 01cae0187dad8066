// A page's words live in strings/NAME.en.json, and a translation in strings/NAME.LANGUAGE.json.
// An entry is a string with {placeholders}, or {"one": …, "other": …}, chosen by `count`.

import { insist } from "./api.js";

const MAY_REORDER =
  /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

const PLACEHOLDER = /\{(\w+)\}/g;

const root = document.documentElement;

export const isRightToLeft = () => root.dir === "rtl";

/**
 * Text that may run the other way must not reorder the sentence round it.
 * @param {string} text
 */
export const isolated = (text) =>
  isRightToLeft() || MAY_REORDER.test(text) ? `\u2068${text}\u2069` : text;

/**
 * 1 for the arrow key that points the way the page is read, -1 for the other, and else 0.
 * @param {string} key
 */
export const arrowStep = (key) =>
  (({ ArrowLeft: -1, ArrowRight: 1 })[key] ?? 0) * (isRightToLeft() ? -1 : 1);

/** @typedef {Record<string, string | number>} Values */
/**
 * `t(key, values)` gives an entry's text. `t.maybe` takes any key, such as one made from a code
 * that a later host may add, and gives undefined if the entry or one of its values is missing.
 * After `t.vary(name)`, an entry `KEY@name` replaces `KEY`.
 * `t.language` is the catalogue's; `t.locale` is for `Intl`.
 * @template Strings
 * @typedef {((key: keyof Strings & string, values?: Values) => string) & {
 *   maybe: (key: string, values?: Values) => string | undefined, vary: (name: string) => void,
 *   language: import("./language-switch.js").Language, locale: string}} Words
 */

/**
 * Load a catalogue in the reader's language. To have its keys checked, declare the result as
 * `Words<typeof import("./strings/NAME.en.json")>`.
 * @param {string} name
 * @returns {Promise<Words<any>>}
 */
export async function catalogue(name) {
  /** @type {{language: any, direction: string, strings: Record<string, string | Record<string, string>>}} */
  const { language, direction, strings } = /** @type {any} */ (await insist(`/strings/${name}`));
  root.lang = language;
  root.dir = direction;
  const locale = localeFor(language);
  const plurals = new Intl.PluralRules(language);
  const numbers = new Intl.NumberFormat(locale);
  /** @param {string | number} value */
  const shown = (value) => (typeof value === "number" ? numbers.format(value) : isolated(value));

  let variant = "";
  const vary = (/** @type {string} */ name) => {
    variant = `@${name}`;
  };

  /** @type {(key: string, values: Values) => string} */
  const written = (key, { count }) => {
    const entry = strings[key + variant] ?? strings[key] ?? key;
    if (typeof entry === "string") return entry;
    // Translators' tools drop Polish and Russian's `other`, which only fractions take.
    return entry[plurals.select(Number(count))] || entry.other || entry.few;
  };
  /** @type {(key: string, values?: Values) => string} */
  const t = (key, values = {}) =>
    written(key, values).replace(PLACEHOLDER, (whole, name) => shown(values[name] ?? whole));
  /** @type {Words<any>["maybe"]} */
  const maybe = (key, values = {}) => {
    if (!Object.hasOwn(strings, key)) return undefined;
    const names = Array.from(written(key, values).matchAll(PLACEHOLDER), ([, name]) => name);
    return names.every((name) => name in values) ? t(key, values) : undefined;
  };
  return Object.assign(t, { maybe, vary, language, locale });
}

/**
 * The reader's own region, as for Swiss numbers or British dates. Digits stay those on the cards.
 * @param {string} language
 */
function localeFor(language) {
  const own = navigator.languages.find((tag) => new RegExp(`^${language}-[A-Z]{2}$`).test(tag));
  return `${own ?? language}-u-nu-latn`;
}
