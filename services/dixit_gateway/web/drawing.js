// A page is one function of its state, drawn again after every change.

/** @import { Child } from "./dom.js" */
import { render } from "./dom.js";

/** @type {() => Child} */
let describe = () => null;
let due = false;

/** @param {() => Child} page */
export function draw(page) {
  describe = page;
  redraw();
}

/** Not on an animation frame: a hidden tab gets none, and its title must still change. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    const focused = document.activeElement;
    render(document.body, describe());
    // The control in use has gone, so the keyboard goes on from what replaced it.
    if (focused && !focused.isConnected && document.activeElement === document.body) focusHeading();
  });
}

export function focusHeading() {
  const sheet = [...document.querySelectorAll("dialog[open] .sheet-body")].at(-1);
  const heading = sheet ?? document.querySelector("main h1");
  if (heading instanceof HTMLElement) heading.focus({ preventScroll: true });
}
