// Pictures, and rows of them.

/** @import { Child } from "../dom.js" */
/** @import { Refused } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { arrowStep } from "../catalogue.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { t } from "../words.js";
import { currentView } from "./state.js";

const MOST_FETCHED_AHEAD = 200;

/** @type {Map<string, string>} */
const captions = new Map();

/** @param {string} deck */
export async function loadCaptions(deck) {
  /** @type {{cards: {id: string, caption: string}[]} | Refused} */
  const answer = await insist(`/api/decks/${deck}?language=${t.language}`);
  if (isRefused(answer)) return;
  for (const { id, caption } of answer.cards) captions.set(id, caption);
  redraw();
  if (answer.cards.length <= MOST_FETCHED_AHEAD) fetchAhead(deck, answer.cards);
}

/**
 * The whole deck, in its public order, so that nothing tells which cards are in play.
 * One at a time, and never while a picture on the page is still coming.
 * @param {string} deck
 * @param {{id: string}[]} cards
 */
async function fetchAhead(deck, cards) {
  if (Object(navigator).connection?.saveData) return;
  for (const { id } of cards) {
    await Promise.allSettled([...document.images].map((shown) => shown.complete || shown.decode()));
    if (currentView().deck !== deck || currentView().ending) return;
    const ahead = Object.assign(new Image(), { fetchPriority: "low", src: sourceOf(id) });
    await new Promise((done) => Object.assign(ahead, { onload: done, onerror: done }));
  }
}

/** @param {string} card */
export function sourceOf(card) {
  return `/api/decks/${currentView().deck}/cards/${card}`;
}

/** @param {string} card */
export function picture(card) {
  const alt = captions.get(card) || t("card.uncaptioned");
  return h("img.picture", { key: card, src: sourceOf(card), alt, onerror: tryAgain });
}

/**
 * A picture asked for during an outage would otherwise stay blank for the whole round.
 * @param {{target: HTMLImageElement}} event
 */
function tryAgain({ target }) {
  setTimeout(() => target.isConnected && target.setAttribute("src", target.src), 2000);
}

/**
 * @param {string} card
 * @param {{open: () => void, number?: number, label?: Child, tone?: string | false}} how
 */
export function cardButton(card, { open, number, label, tone }) {
  return h(
    "button.card",
    { class: tone, onclick: open, "aria-haspopup": "dialog" },
    number && h("span.card-number", null, number),
    picture(card),
    label && h("span.card-label", null, label),
  );
}

/**
 * Cards in even rows, as large as the screen allows. Arrow keys move along them.
 * @param {string} label
 * @param {[key: string, content: Child][]} items
 * @param {string} [kind]
 */
export function spread(label, items, kind) {
  const count = items.length;
  const rows = count > 7 ? 2 : 1;
  const style = {
    "--phone": count > 7 ? 3 : 2,
    "--tablet": count > 6 || count === 4 ? 4 : 3,
    "--wide": Math.ceil(count / rows),
    "--rows": rows,
    "--count": count,
  };
  return h(
    "ul.spread.plain",
    { class: kind, "aria-label": label, style, onkeydown: step },
    items.map(([key, content], index) => h("li", { key, style: { "--place": index } }, content)),
  );
}

/** @param {{key: string, currentTarget: HTMLElement, target: HTMLButtonElement}} event */
function step({ key, currentTarget, target }) {
  const cards = [...currentTarget.querySelectorAll("button")];
  const by = arrowStep(key);
  if (by) cards.at((cards.indexOf(target) + by) % cards.length)?.focus();
}
