// The choice is a cookie, so that the host can answer every request in that language.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words.js";

/** Each in its own words, for someone who cannot read the page. */
const NAMES = {
  en: "English",
  fr: "Français",
  de: "Deutsch",
  es: "Español",
  it: "Italiano",
  pt: "Português",
  pl: "Polski",
  ru: "Русский",
  ja: "日本語",
  ar: "العربية",
};
const YEAR_SECONDS = 365 * 86400;

/** @typedef {keyof typeof NAMES} Language */

/** @type {(language: string) => string} */
export const languageName = (language) => NAMES[/** @type {Language} */ (language)] ?? language;

export const LANGUAGES = /** @type {Language[]} */ (Object.keys(NAMES));

/** @param {string} language */
function keep(language) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `dixit_language=${language}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

// Safari drops a script's cookie after a week, so each visit renews it.
const chosen = document.cookie.match(/(?:^|; )dixit_language=(\w+)/)?.[1];
if (chosen) keep(chosen);

export function languageSwitch() {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    keep(target.value);
    location.reload();
  };
  const options = LANGUAGES.map((tag) => h("option", { value: tag, lang: tag }, NAMES[tag]));
  return (
    navigator.cookieEnabled &&
    h(
      "label.language",
      null,
      icon("globe"),
      h("select", { value: t.language, "aria-label": t("language"), onchange }, options),
    )
  );
}
