// Party: a clue given blind, a vote with the crowd, and the red card.

/** @import { Child } from "../../dom.js" */
/** @import { Reveal, TableCard, View } from "../../wire.js" */
/** @import { Highlight } from "../ways.js" */
import { closeDialog } from "../../dialogs.js";
import { h } from "../../dom.js";
import { submitted } from "../../forms.js";
import { listOf, t } from "../../words.js";
import { spread } from "../cards.js";
import { isYourMove, nameOf, pointsWon, yourTask } from "../facts.js";
import { chooseFirst, clueField, firstVote, move } from "../moves.js";
import { awaited } from "../prompt.js";

const MOST_NAMES = 3;

/** @type {(view: View, second: boolean) => [string, string?] | undefined} */
export function prompt(view, second) {
  const name = nameOf(view, view.storyteller);
  const task = yourTask(view);
  if (view.phase === "clue") {
    if (task) return [t("tell.title"), t("party.tell.text")];
    return view.reveal && view.you ? [t("wait.clue", { name }), t("party.passed")] : undefined;
  }
  if (view.phase === "submit") {
    if (task) return [t("decoy.title", { count: 1 }), t("party.play.text")];
    return [view.played.length ? t("wait.submit.done") : t("party.wait.submit"), awaited(view)];
  }
  if (view.phase !== "vote" || view.voted.length) return undefined;
  if (!task) return [t("party.vote.title"), awaited(view)];
  if (second) return [t("party.red.title"), t("party.red.text")];
  const text = task.red_card ? t("party.vote.text.teller") : t("party.vote.text", { name });
  return [t("party.vote.title"), text];
}

/** @type {(view: View) => Child} */
export function aside(view) {
  if (yourTask(view)?.move !== "GiveTheme" || !isYourMove(view)) return null;
  const onsubmit = submitted(({ clue }) => move(view, { type: "GiveTheme", clue }));
  const back = h("div.picture.back", { role: "img", "aria-label": t("card.back.label") });
  /** @type {[string, Child][]} */
  const backs = Array.from({ length: view.rules.hand_size }, (_, place) => [`${place}`, back]);
  return [
    h(
      "form.stack.theme",
      { onsubmit },
      clueField(t("clue.yours"), `theme ${view.round}`),
      h("button.primary", null, t("tell.confirm")),
    ),
    spread(t("hand"), backs, "filling"),
  ];
}

/** @type {(view: View, card: string) => Child} */
export function vote(view, card) {
  if (!yourTask(view)?.red_card) return undefined;
  const first = firstVote(view);
  const number = view.table.indexOf(card) + 1;
  if (!first) {
    const onclick = () => {
      chooseFirst(view, card);
      closeDialog();
    };
    return h("button.primary", { onclick }, t("vote.confirm", { number }));
  }
  const onclick = () => move(view, { type: "CastVote", card: first, red_card: card });
  return [
    first === card && h("p.note", null, t("party.red.own")),
    h("button.primary", { onclick }, t("party.red.confirm", { number })),
  ];
}

/** @type {(view: View, reveal: Reveal) => string} */
export function outcome(view, { cards, red_card, storyteller }) {
  const crowd = Math.max(...cards.map(({ voters }) => voters.length));
  if (crowd === 0) return t("reveal.no_voters");
  const caught = cards.find(({ card }) => card === red_card)?.voters ?? [];
  const [name, count] = [nameOf(view, storyteller), caught.length];
  if (count > MOST_NAMES) return t("party.caught.many", { name, count });
  const names = listOf(caught.map((id) => nameOf(view, id)));
  if (count > 0) return t("party.caught", { name, names, count });
  return crowd > 1 ? t("party.agreed", { count: crowd }) : t("party.nobody_agreed");
}

/** @type {(reveal: Reveal, shown: TableCard) => Highlight} */
export function highlight(reveal, { card, voters }) {
  if (card === reveal.red_card) return { tone: "red", label: t("party.red") };
  const count = pointsWon(reveal, voters[0]);
  return count > 0 && { tone: "chosen", label: t("party.each", { count }) };
}

/** @type {(view: View, reveal: Reveal, player: string) => string[]} */
export function reasons(_, { awards, cards, red_card, storyteller }, player) {
  const award = awards.find((award) => award.player === player);
  if (!award)
    return [player === storyteller && !red_card ? t("party.why.no_red") : t("why.no_vote")];
  const number = cards.findIndex(({ voters }) => voters.includes(player)) + 1;
  const { points, reason } = award;
  const count = cards[number - 1].voters.length;
  const kind = reason === "same_vote" && count > points ? "capped" : reason;
  return [t.maybe(`party.why.${kind}`, { count, points, number }) ?? `+${points}`];
}
