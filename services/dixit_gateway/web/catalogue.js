// A page's words live in strings/NAME.en.json, and a translation in strings/NAME.LANGUAGE.json.
// An entry is a string with {placeholders}, or {"one": …, "other": …}, chosen by `count`.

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
  const { language, strings } = await (await fetch(`/strings/${name}`)).json();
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
    return text.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
  };
  /** @type {(key: string, values?: Values) => string} */
  const t = (key, values) => maybe(key, values) ?? key;
  return Object.assign(t, { maybe, language, reword });
}
