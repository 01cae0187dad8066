// What is happening, and what to do, in plain words.

/** @import { View } from "../wire.js" */
import { h } from "../dom.js";
import { listOf, t } from "../words.js";
import { hasSecondVote, isYourMove, nameOf, pendingMove, yourDecoys, yourSeat } from "./facts.js";
import { state } from "./state.js";
import { wayOf } from "./ways.js";

const LONG_CLUE = 70;
const MOST_NAMES = 4;

/** @param {string} clue */
export function clueText(clue) {
  const long = clue.length > LONG_CLUE;
  return h("p.clue", { class: long && "long", tabindex: long && 0 }, h("q", { dir: "auto" }, clue));
}

/**
 * @param {View} view
 * @param {boolean} secondVote the player has chosen one of two cards
 * @returns {[heading: string, advice?: string]}
 */
export function prompt(view, secondVote) {
  const name = nameOf(view, view.storyteller);
  const telling = view.storyteller === view.you;
  if (view.paused) return [t("paused"), t.maybe(`paused.${view.paused}`)];
  if (pendingMove())
    return state.offline ? [t("move.kept"), t("move.kept.text")] : [t("move.sending")];
  if (yourSeat(view)?.waiting) return [t("late.waiting"), t("late.waiting.text")];
  const particular = wayOf(view).prompt?.(view, secondVote);
  if (particular) return particular;
  if (isYourMove(view)) {
    if (view.phase === "clue") return [t("tell.title"), t("tell.text")];
    if (view.phase === "submit") {
      if (view.played.length) return [t("decoy.another"), t("decoy.another.text")];
      const two = yourDecoys(view) > 1 ? ".two" : "";
      return [t(`decoy.title${two}`), t(`decoy.text${two}`, { name })];
    }
    if (view.phase === "vote") {
      if (secondVote) return [t("vote.second"), t("vote.second.text")];
      return [t("vote.title", { name }), hasSecondVote(view) ? t("vote.text.two") : t("vote.text")];
    }
  }
  switch (view.phase) {
    case "clue":
      return [t("wait.clue", { name }), view.you ? t("wait.clue.text") : undefined];
    case "submit":
      return [
        view.played.length && !telling ? t("wait.submit.done") : t("wait.submit"),
        awaited(view),
      ];
    case "vote":
      if (view.voted.length) return [t("wait.vote.done"), awaited(view)];
      return [telling ? t("wait.vote.yours") : t("vote.title", { name }), awaited(view)];
    default:
      return [t.maybe(`wait.${view.phase}`) ?? t("wait.moment")];
  }
}

/** @param {View} view */
export function awaited(view) {
  const count = view.awaited.length;
  if (count > MOST_NAMES) return t("wait.many", { count });
  return t("wait.for", { names: listOf(view.awaited.map((id) => nameOf(view, id))) });
}
