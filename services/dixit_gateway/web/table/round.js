// A round in progress: the clue, the table and the hand.

/** @import { Child } from "../dom.js" */
/** @import { View } from "../wire.js" */
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { t } from "../words.js";
import { cardButton, spread } from "./cards.js";
import { countdown } from "./countdown.js";
import { endWait } from "./directing.js";
import { isYourMove, nameOf, pendingMove, yourTask } from "./facts.js";
import { choices, firstVote, forgetFirstVote } from "./moves.js";
import { send } from "./outbox.js";
import { clueText, prompt } from "./prompt.js";
import { wayOf } from "./ways.js";
import { enlarge } from "./zoom.js";

let scrolledPast = false;
const watcher = new IntersectionObserver(
  (entries) => {
    scrolledPast = !entries.at(-1)?.isIntersecting;
    redraw();
  },
  { rootMargin: "-90px 0px 1000% 0px" },
);

/** @param {HTMLElement} section */
function watchScrolling(section) {
  watcher.disconnect();
  watcher.observe(section);
}

/**
 * The heading in brief, for someone who has scrolled down the cards.
 * @param {View} view
 */
function cue(view) {
  return h(
    "div.cue",
    { "aria-hidden": true },
    view.clue !== null && h("p.cue-clue", { dir: "auto" }, view.clue),
    h("p.small", { class: isYourMove(view) && "call" }, prompt(view, firstVote(view) !== null)[0]),
    countdown(view),
  );
}

/** @param {View} view */
export function round(view) {
  const choosing = yourTask(view)?.move === "SubmitCard";
  const handFirst = view.hand.length > 0 && (view.clue === null || choosing);
  return [
    heading(view),
    scrolledPast && cue(view),
    wayOf(view).aside?.(view) ?? (!handFirst && (view.table.length ? table(view) : faceDown(view))),
    // While voting, a second row of cards would only be mistaken for the table.
    view.hand.length > 0 &&
      !(view.phase === "vote" && isYourMove(view)) &&
      h(
        "section.hand",
        null,
        h("h2", { class: handFirst && "unseen" }, t("hand")),
        hand(view, handFirst ? undefined : "lesser"),
      ),
  ];
}

/** @param {View} view */
function heading(view) {
  const second = firstVote(view) !== null;
  const [title, advice] = prompt(view, second);
  const name = nameOf(view, view.storyteller);
  const waiting = view.awaited.length > 0 && !yourTask(view);
  return h(
    "section.prompt",
    { class: isYourMove(view) && "yours", onmount: watchScrolling },
    h(
      "div.prompt-words",
      { "aria-live": "polite" },
      view.clue !== null && [
        h(
          "p.eyebrow",
          null,
          view.storyteller === view.you ? t("clue.yours") : t("clue.of", { name }),
        ),
        clueText(view.clue),
      ],
      h("h1", { tabindex: -1, class: view.clue !== null && "under-clue" }, title),
      advice && h("p.muted", null, advice),
    ),
    h(
      "div.row",
      null,
      countdown(view),
      second && h("button", { onclick: forgetFirstVote }, t("vote.undo")),
      view.you_own &&
        (view.paused
          ? h("button.primary", { onclick: () => send({ type: "ResumeGame" }) }, t("direct.resume"))
          : waiting &&
            h("button.quiet.link", { onclick: () => endWait(view) }, t("direct.end_wait"))),
    ),
  );
}

/**
 * @param {View} view
 * @param {string} [kind]
 */
function hand(view, kind) {
  const pending = pendingMove();
  const sent = pending && "card" in pending && pending.card;
  const items = view.hand.map((card) => {
    const open = () => enlarge(view.hand, card, choices);
    const chosen = card === sent && { label: t("card.chosen"), tone: "chosen" };
    return item(card, cardButton(card, { open, ...chosen }));
  });
  return spread(t("hand"), items, kind);
}

/** @param {View} view */
function table(view) {
  const pending = pendingMove();
  const sent = pending?.type === "CastVote" ? pending : undefined;
  const votes = [...view.voted, sent?.card, sent?.second_card];
  const items = view.table.map((card, index) => {
    const open = () => enlarge(view.table, card, choices);
    const own = view.played.includes(card) && {
      label: t("card.yours"),
      tone: isYourMove(view) && !view.choices.includes(card) && "barred",
    };
    const voted = votes.includes(card) && { label: t("card.voted"), tone: "chosen" };
    const unsent = card === firstVote(view) && { label: t("card.unsent"), tone: "chosen" };
    const red = card === (view.red_card ?? sent?.red_card) && {
      label: voted ? t("party.red.voted") : t("party.red"),
      tone: "red",
    };
    const look = { ...own, ...unsent, ...voted, ...red };
    return item(card, cardButton(card, { open, number: index + 1, ...look }));
  });
  return spread(t("table"), items);
}

/**
 * The table as it fills: one's own cards, the backs of the others', and a place for each to come.
 * @param {View} view
 */
function faceDown(view) {
  const laid = Object.values(view.laid).reduce((sum, count) => sum + count, 0);
  const items = Array.from({ length: view.table_size }, (_, place) => {
    const card = view.played[place];
    if (card) {
      const open = () => enlarge(view.played, card, choices);
      return item(card, cardButton(card, { open, label: t("card.yours.short") }));
    }
    const kind = place < laid ? "back" : "place";
    const label = t(`card.${kind}.label`);
    return item(`${kind} ${place}`, h(`div.picture.${kind}`, { role: "img", "aria-label": label }));
  });
  return spread(t("table"), items, "filling");
}

/** @type {(key: string, content: Child) => [string, Child]} */
const item = (key, content) => [key, content];
