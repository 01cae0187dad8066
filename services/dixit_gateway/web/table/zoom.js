// A card enlarged. Enlarging it is choosing it: the button that confirms a move is here.

/** @import { Child } from "../dom.js" */
import { arrowStep } from "../catalogue.js";
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { iconButton } from "../icons.js";
import { t } from "../words.js";
import { picture } from "./cards.js";

const SWIPE_PIXELS = 50;

let close = () => {};

/** Once a round is scored, its cards are gone. */
export const closeEnlarged = () => close();

/**
 * @param {string[]} cards the row, which arrows and swipes go through
 * @param {string} first
 * @param {(card: string) => Child} beside what to say and offer about a card
 */
export function enlarge(cards, first, beside) {
  let index = cards.indexOf(first);
  /** @type {Touch | null} */
  let touched = null;

  const turn = (/** @type {number} */ by) => {
    index = (index + by + cards.length) % cards.length;
    redraw();
  };
  const onkeydown = (/** @type {KeyboardEvent} */ { key, target }) => {
    const by = arrowStep(key);
    if (by && !(target instanceof HTMLInputElement)) turn(by);
  };
  const swiping = {
    ontouchstart: (/** @type {TouchEvent} */ { touches }) => {
      touched = touches.length === 1 ? touches[0] : null;
    },
    ontouchend: (/** @type {TouchEvent} */ { changedTouches: [lifted] }) => {
      // Someone who has pinched to see a detail is panning, not swiping.
      if (!touched || (visualViewport?.scale ?? 1) > 1.05) return;
      const [across, down] = [lifted.clientX - touched.clientX, lifted.clientY - touched.clientY];
      if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down)))
        turn(arrowStep(across < 0 ? "ArrowRight" : "ArrowLeft"));
    },
  };

  close = openDialog(() => ({
    title: t("card.place", { number: index + 1, count: cards.length }),
    props: { class: "zoom", onkeydown },
    body: [
      h(
        "div.zoom-card",
        swiping,
        cards.length > 1 && iconButton("previous", t("card.previous"), () => turn(-1)),
        h("div.zoom-picture", { "aria-live": "polite" }, picture(cards[index])),
        cards.length > 1 && iconButton("next", t("card.next"), () => turn(1)),
      ),
      h("div.zoom-side.stack", null, beside(cards[index])),
    ],
  }));
}
