import { h } from "./dom.js";

const PATHS = {
  close: "M6 6l12 12M18 6L6 18",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  done: "M5 13l4.5 4.5L19 7",
  swap: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  turn: "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 3.5v5h-5",
  plus: "M12 5v14M5 12h14",
  menu: "M4 7h16M4 12h16M4 17h16",
  help: "M12 2.5a9.5 9.5 0 1 0 .01 0M9.3 9.5a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3 1-1.3 1.9M12 17v.1",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  clock: "M12 3a9 9 0 1 0 .01 0M12 7v5l3 2",
  history: "M9 4h9a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM3.5 7v10",
  star: "M12 3l2.6 6 6.4.6-4.9 4.3 1.5 6.4L12 17l-5.6 3.3 1.5-6.4L3 9.6 9.4 9z",
  dots: "M5 12h.5M11.75 12h.5M18.5 12h.5",
  bot: "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3zM12 8V4M9 13v2M15 13v2",
  globe: "M12 3a9 9 0 1 0 .01 0M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18",
  crown: "M4 18L3 7l5.5 4L12 5l3.5 6L21 7l-1 11z",
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  const props = { viewBox: "0 0 24 24", "aria-hidden": true };
  return h(`svg.icon.icon-${name}`, props, h("path", { d: PATHS[name] }));
}

/**
 * @param {keyof typeof PATHS} name
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(name, label, onclick) {
  const props = { type: "button", "aria-label": label, title: label, onclick };
  const steps = name === "previous" || name === "next";
  return h("button.quiet.round", { ...props, class: steps && "repeats" }, icon(name));
}
