/** @import { Child } from "../dom.js" */
/** @import { Announcement } from "../wire.js" */
import { h } from "../dom.js";
import { iconButton } from "../icons.js";
import { timeOfDay } from "./words.js";

/**
 * The latest first.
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
  return h("div.announcements", { "aria-live": "polite" }, notes);
}
