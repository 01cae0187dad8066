// Modal dialogs, one over another. The browser traps the focus, and Escape or Back closes one.

/** @import { Child, Props } from "./dom.js" */
import { h } from "./dom.js";
import { redraw } from "./drawing.js";
import { justPressed } from "./guard.js";
import { iconButton } from "./icons.js";
import { notices } from "./notices.js";
import { t } from "./words.js";

/** @typedef {{title: string, body: Child, props?: Props}} Content */
/** @typedef {{key: number, describe: () => Content, element?: HTMLDialogElement}} Layer */

/** @type {Layer[]} */
let layers = [];
let opened = 0;

/** The address at which an entry was added to the history, for Back to use up. */
let marked = "";

/**
 * @param {() => Content} describe called on every redraw, so that the dialog stays live
 * @returns {() => void} closes this dialog
 */
export function openDialog(describe) {
  const layer = { key: ++opened, describe };
  layers.push(layer);
  markHistory();
  redraw();
  return () => closeDialog(layer);
}

function markHistory() {
  if (!marked) history.pushState(history.state, "");
  marked = location.href;
}

// The entry outlives its dialog: taking it back would race with a link that the dialog follows.
addEventListener("popstate", () => {
  const wentBack = marked === location.href;
  marked = "";
  if (wentBack && !layers.length) history.back();
  closeDialog();
  if (layers.length) markHistory();
});

/** @param {Layer} [layer] by default the top one */
export function closeDialog(layer = layers.at(-1)) {
  layer?.element?.close();
  layers = layers.filter((other) => other !== layer);
  redraw();
}

export function closeAllDialogs() {
  while (layers.length) closeDialog();
}

/**
 * Ask before doing what cannot be undone.
 * @param {{title: string, text: string, yes: string}} question
 * @param {() => void} act
 */
export function confirmFirst({ title, text, yes }, act) {
  const agree = () => {
    closeDialog();
    act();
  };
  openDialog(() => ({
    title,
    body: [
      h("p", null, text),
      h(
        "div.row",
        null,
        h("button.primary", { onclick: agree }, yes),
        h("button", { onclick: () => closeDialog() }, t("cancel")),
      ),
    ],
  }));
}

/** The dialogs, with the notices inside the top one: nothing else can be seen over it. */
export function overlays() {
  return [layers.map(dialog), layers.length === 0 && notices()];
}

/** @param {Layer} layer */
function dialog(layer) {
  const { title, body, props } = layer.describe();
  return h(
    "dialog",
    {
      key: layer.key,
      "aria-labelledby": `dialog-${layer.key}`,
      onmount: (/** @type {HTMLDialogElement} */ element) => {
        layer.element = element;
        element.showModal();
      },
      onclose: () => closeDialog(layer),
      // On the backdrop, unless it is the second half of the double click that opened this.
      onmousedown: (/** @type {MouseEvent} */ event) => {
        if (event.target !== layer.element || justPressed()) return;
        event.preventDefault();
        closeDialog(layer);
      },
      ...props,
    },
    h(
      "div.sheet",
      null,
      h(
        "div.sheet-head",
        null,
        h("h2", { id: `dialog-${layer.key}` }, title),
        iconButton("close", t("close"), () => closeDialog(layer)),
      ),
      h("div.sheet-body.stack", { tabindex: 0 }, body),
    ),
    layer === layers.at(-1) && notices(),
  );
}
