// What a player can do with an enlarged card: tell, play a decoy, or vote.

/** @import { CastVote, GiveClue, GiveTheme, SubmitCard, View } from "../wire.js" */
import { closeDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { focusHeading, redraw } from "../drawing.js";
import { submitted, textField } from "../forms.js";
import { t } from "../words.js";
import { countdown } from "./countdown.js";
import { draft, drafted } from "./drafts.js";
import { hasSecondVote, isYourMove, yourDecoys, yourTask } from "./facts.js";
import { putAway } from "./looking.js";
import { send } from "./outbox.js";
import { clueText } from "./prompt.js";
import { currentView } from "./state.js";
import { wayOf } from "./ways.js";

/** @type {{round: number, card: string} | null} Chosen, and sent with the second. */
let firstOfTwo = null;

/** @param {View} view */
export function firstVote(view) {
  return firstOfTwo?.round === view.round && isYourMove(view) ? firstOfTwo.card : null;
}

/** @type {(view: View, card: string) => void} */
export function chooseFirst(view, card) {
  firstOfTwo = { round: view.round, card };
}

export function forgetFirstVote() {
  firstOfTwo = null;
  redraw();
}

/** @param {string} card */
export function choices(card) {
  const view = currentView();
  return [view.clue !== null && clueText(view.clue), countdown(view), offer(view, card)];
}

/**
 * @param {View} view
 * @param {string} card
 */
function offer(view, card) {
  const back = h("button", { onclick: () => closeDialog() }, t("card.back"));
  if (!isYourMove(view)) return back;
  const move = view.choices.includes(card) && yourTask(view)?.move;
  if (move === "GiveClue") return clueForm(view, card);
  if (move === "SubmitCard") return [decoy(view, card), back];
  if (move === "CastVote") return [wayOf(view).vote?.(view, card) ?? vote(view, card), back];
  return [h("p.note", null, view.table.includes(card) ? t("vote.own") : t("your_move")), back];
}

/**
 * @param {View} view
 * @param {Omit<GiveClue, "round"> | Omit<GiveTheme, "round"> | Omit<SubmitCard, "round"> |
 *   Omit<CastVote, "round">} command
 */
export function move(view, command) {
  closeDialog();
  putAway(view.round - 1);
  send({ ...command, round: view.round });
  focusHeading();
  scrollTo(0, 0);
}

/**
 * @param {string} label
 * @param {string} kept the name of its draft
 */
export function clueField(label, kept) {
  return textField(label, {
    name: "clue",
    required: true,
    pattern: ".*\\S.*",
    title: t("refused.blank"),
    placeholder: t("tell.clue.hint"),
    ...drafted(kept),
  });
}

/**
 * @param {View} view
 * @param {string} card
 */
function clueForm(view, card) {
  // Words stay with the card that they were written for, and none is sent folded away.
  const [clueDraft, whyDraft] = [`clue ${view.round} ${card}`, `why ${view.round} ${card}`];
  const unfold = (/** @type {{target: HTMLDetailsElement}} */ { target }) => {
    if (draft(whyDraft).trim()) target.open = true;
  };
  const onsubmit = submitted(({ clue, explanation }) =>
    move(view, { type: "GiveClue", card, clue, explanation: explanation.trim() || undefined }),
  );
  return h(
    "form.stack",
    { onsubmit, key: card },
    clueField(t("tell.clue"), clueDraft),
    h(
      "details",
      {
        ontoggle: unfold,
        onmount: (/** @type {HTMLDetailsElement} */ target) => unfold({ target }),
      },
      h("summary.muted.small", null, t("tell.why")),
      textField(t("tell.why.label"), { name: "explanation", ...drafted(whyDraft) }),
    ),
    h("button.primary", null, t("tell.confirm")),
  );
}

/**
 * @param {View} view
 * @param {string} card
 */
function decoy(view, card) {
  const [number, count] = [view.played.length + 1, yourDecoys(view)];
  const onclick = () => move(view, { type: "SubmitCard", card });
  return h(
    "button.primary",
    { onclick },
    count > 1 ? t("decoy.confirm.two", { number, count }) : t("decoy.confirm"),
  );
}

/**
 * @param {View} view
 * @param {string} card
 */
function vote(view, card) {
  const number = view.table.indexOf(card) + 1;
  const first = firstVote(view);
  if (first && first !== card) {
    const onclick = () => move(view, { type: "CastVote", card: first, second_card: card });
    const values = { first: view.table.indexOf(first) + 1, number };
    return h("button.primary", { onclick }, t("vote.confirm.both", values));
  }
  const onclick = () => move(view, { type: "CastVote", card });
  if (!hasSecondVote(view)) return h("button.primary", { onclick }, t("vote.confirm", { number }));
  const addAnother = () => {
    chooseFirst(view, card);
    closeDialog();
  };
  return [
    h("button.primary", { onclick }, t("vote.confirm.only", { number })),
    h("button", { onclick: addAnother }, t("vote.add")),
  ];
}
