// Putting the site on a home screen.

import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { t } from "../words.js";

/** @type {{prompt: () => void} | undefined} Chromium's offer, which can be taken up once. */
let offer;
addEventListener("beforeinstallprompt", (event) => {
  offer = /** @type {any} */ (event);
  redraw();
});

function install() {
  if (offer) offer.prompt();
  else openDialog(() => ({ title: t("home.install"), body: h("p", null, t("home.install.text")) }));
  offer = undefined;
}

export function installButton() {
  const installed = matchMedia("(display-mode: standalone)").matches;
  const possible = offer || matchMedia("(pointer: coarse)").matches;
  return !installed && possible && h("button.quiet.link", { onclick: install }, t("home.install"));
}
