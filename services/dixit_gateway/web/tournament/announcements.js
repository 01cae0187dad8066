/** @import { Child } from "../dom.js" */
/** @import { Announcement } from "../wire.js" */
import { h } from "../dom.js";
import { iconButton } from "../icons.js";
import { timeOfDay } from "./words.js";

const SECONDS_A_PAGE = 10;

/**
 * The latest first. On a wall, each has three lines; elsewhere, all share a box that scrolls.
 * @param {Announcement[]} all
 * @param {{label: string, act: (said: Announcement) => void}} [closing]
 * @returns {Child}
 */
export function announcements(all, closing) {
  const notes = all
    .toReversed()
    .map((said) =>
      h(
        "div.note",
        { key: said.number },
        h("p", null, h("time", null, timeOfDay(said.time)), h("bdi", null, said.text)),
        closing && iconButton("close", closing.label, () => closing.act(said)),
      ),
    );
  return h("div.announcements", { "aria-live": "polite", tabindex: all.length > 0 && 0 }, notes);
}

// Nobody can scroll a wall, so a long one turns through its lines.
setInterval(() => {
  for (const text of document.querySelectorAll(".announcements p")) {
    const atEnd = text.scrollTop + text.clientHeight >= text.scrollHeight - 2;
    text.scrollTop = atEnd ? 0 : text.scrollTop + text.clientHeight;
  }
}, SECONDS_A_PAGE * 1000);
