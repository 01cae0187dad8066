// Short messages that float over the page, and go away by themselves.

import { h } from "./dom.js";
import { redraw } from "./drawing.js";
import { iconButton } from "./icons.js";
import { t } from "./words.js";

const MOST_AT_ONCE = 2;

/** @type {{text: string, error: boolean}[]} */
let shown = [];

/**
 * An error stays until it is dismissed or the player tries again: it may be about a move that was
 * sent while the phone was in a pocket.
 * @param {string} text
 */
export function notify(text, error = false) {
  const notice = { text, error };
  const others = shown.filter((other) => other.text !== text);
  const news = others.filter((other) => !other.error).slice(1 - MOST_AT_ONCE);
  shown = [...others.filter((other) => other.error && !error), ...news, notice];
  if (!error) setTimeout(() => dismiss(notice), 7000);
  redraw();
}

export function clearErrors() {
  shown = shown.filter((notice) => !notice.error);
  redraw();
}

export function clearNews() {
  shown = shown.filter((notice) => notice.error);
  redraw();
}

/** @param {object} notice */
function dismiss(notice) {
  shown = shown.filter((other) => other !== notice);
  redraw();
}

export function notices() {
  return h(
    "div.notices",
    { "aria-live": "polite" },
    shown.map((notice) =>
      h(
        "div.notice",
        { key: notice.text, class: notice.error && "refusal", role: notice.error && "alert" },
        h("p", null, notice.text),
        notice.error && iconButton("close", t("dismiss"), () => dismiss(notice)),
      ),
    ),
  );
}
