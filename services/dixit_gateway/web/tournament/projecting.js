// Nobody can scroll a projector. So a list shows as many rows as fit, and turns through them all.

/** @import { Listing } from "./listing.js" */
import { redraw } from "../drawing.js";

const SECONDS_A_PAGE = 12;
const SECONDS_AFTER_A_TOUCH = 60;

export const wide = matchMedia("(min-width: 70em)");

/**
 * @param {Listing<any>[]} lists
 * @param {() => Listing<any>} shown
 */
export function project(lists, shown) {
  const most = lists.map((list) => list.limit);
  let touched = Number.NEGATIVE_INFINITY;
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, () => {
      touched = Date.now();
    });
  }

  function tryTheMost() {
    for (const [index, list] of lists.entries()) list.limit = most[index];
    redraw();
  }

  function fit() {
    const list = shown();
    const rows = list.page?.rows.length ?? 0;
    const bottom = document.querySelector(".projected")?.getBoundingClientRect().bottom ?? 0;
    if (!wide.matches || rows < 2 || bottom + scrollY <= innerHeight) return;
    list.limit = rows - 1;
    redraw();
  }

  new MutationObserver(fit).observe(document.body, { childList: true, subtree: true });
  // Fonts that load late, and text that wraps, change heights with no change of elements.
  new ResizeObserver(() => setTimeout(fit)).observe(document.body);
  addEventListener("resize", tryTheMost);
  setInterval(() => {
    const isLeftAlone = Date.now() - touched > SECONDS_AFTER_A_TOUCH * 1000;
    if (!wide.matches || !isLeftAlone || shown().find) return;
    shown().turn(1);
    if (shown().offset === 0) tryTheMost();
  }, SECONDS_A_PAGE * 1000);
}
