// No press by accident, on any page. For a moment, base.css lets no pointer reach
// - any control, after a press, unless the pointer has moved away: a double tap is one action;
// - a button that has just appeared, moved, changed its words or been uncovered.
// A button of class `repeats`, such as "next", may be pressed as fast as one likes.

const SETTLE_MILLISECONDS = 600;
const SAME_PLACE_PIXELS = 48;
const NUDGE_PIXELS = 8;
const CONTROLS = ":is(button, a, summary, .check):not(.repeats)";
// Cards and tools only show something.
const BUTTONS = "button:not(.repeats, .card, .tool)";

const root = document.documentElement;
/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();
let pressed = { x: 0, y: 0 };

/** @param {Element} element */
function unsettle(element) {
  element.setAttribute("data-settling", "");
  clearTimeout(timers.get(element));
  const settle = () => element.removeAttribute("data-settling");
  timers.set(element, setTimeout(settle, SETTLE_MILLISECONDS));
}

export const justPressed = () => root.hasAttribute("data-settling");

function survey() {
  const layers = document.querySelectorAll("dialog").length;
  return new Map(
    Array.from(document.querySelectorAll(BUTTONS), (button) => {
      const { x, y } = button.getBoundingClientRect();
      const meaning = [layers, button.matches(":disabled"), button.textContent].join();
      return [button, { x, y, meaning }];
    }),
  );
}

/** @type {(one: {x: number, y: number}, other: {x: number, y: number}) => number} */
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** @param {() => void} change whatever alters the page */
export function guarded(change) {
  const before = survey();
  change();
  for (const [button, now] of survey()) {
    const was = before.get(button);
    if (was?.meaning !== now.meaning || distance(was, now) > NUDGE_PIXELS) unsettle(button);
  }
}

/** @param {MouseEvent} event */
function notePress({ target, detail, x, y }) {
  // A click from the keyboard has no detail.
  if (!detail || !(target instanceof Element) || !target.closest(CONTROLS)) return;
  pressed = { x, y };
  unsettle(root);
}

/** @param {PointerEvent} event */
function noteMove(event) {
  if (distance(event, pressed) > SAME_PLACE_PIXELS) root.removeAttribute("data-settling");
}

addEventListener("click", notePress, true);
addEventListener("pointermove", noteMove, true);
addEventListener("pointerdown", noteMove, true);
// A key that is held down would go on to press whatever gets the focus next.
addEventListener("keydown", (key) => key.repeat && key.key === "Enter" && key.preventDefault());
