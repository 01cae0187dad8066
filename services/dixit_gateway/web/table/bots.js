// Whether bots can play the table's deck.

/** @import { Refused, View } from "../wire.js" */
import { ask, isRefused } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { t } from "../words.js";

// Bots find out only when one sits down that their model does not load.
const FRESH_SECONDS = 10;

/** @type {boolean | undefined} */
let seePictures;
let fresh = false;

async function refresh() {
  fresh = true;
  /** @type {{see_pictures: boolean} | Refused} */
  const answer = await ask("/api/bots");
  seePictures = !isRefused(answer) && answer.see_pictures;
  redraw();
  setTimeout(() => {
    fresh = false;
    redraw();
  }, FRESH_SECONDS * 1000);
}

/** @param {View} view */
export function blindBotsNote(view) {
  if (view.deck_info.captioned) return null;
  if (!fresh) refresh();
  return seePictures === false && h("p.note.small", null, t("lobby.uncaptioned"));
}
