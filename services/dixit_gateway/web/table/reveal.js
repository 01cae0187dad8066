// A scored round: whose card was whose, who voted for what, and why each point was won.

/** @import { Child } from "../dom.js" */
/** @import { Player, Reveal, TableCard, View } from "../wire.js" */
import { h } from "../dom.js";
import { submitted, textField } from "../forms.js";
import { icon } from "../icons.js";
import { listOf, t } from "../words.js";
import { cardButton, spread } from "./cards.js";
import { countdown } from "./countdown.js";
import { drafted } from "./drafts.js";
import { isPending, isYourMove, nameOf, pointsWon, sidesOf, yourSeat } from "./facts.js";
import { putAway } from "./looking.js";
import { send } from "./outbox.js";
import { clueText, prompt } from "./prompt.js";
import { avatar, chip } from "./seats.js";
import { bigScreen } from "./state.js";
import { wayOf } from "./ways.js";
import { enlarge } from "./zoom.js";

const MOST_NAMES = 3;

/** @param {Reveal} reveal */
const votersIn = (reveal) => new Set(reveal.cards.flatMap(({ voters }) => voters));
/** @type {(view: View, reveal: Reveal) => boolean} */
const allVoted = (view, reveal) => votersIn(reveal).size === sidesOf(view).length - 1;

/**
 * @param {View} view
 * @param {Reveal} reveal
 */
export function revealScreen(view, reveal) {
  return [
    h(
      "section.prompt",
      null,
      h(
        "div.prompt-words",
        { "aria-live": "polite" },
        h("p.eyebrow", null, t("clue.of", { name: nameOf(view, reveal.storyteller) })),
        clueText(reveal.clue),
        h("h1.under-clue", { tabindex: -1 }, outcome(view, reveal)),
        explanation(view, reveal),
      ),
    ),
    revealedCards(view, reveal),
    explainForm(view, reveal),
    pointsList(view, reveal),
    onward(view, reveal),
  ];
}

/** @type {(view: View, reveal: Reveal) => string} */
export function outcome(view, reveal) {
  return (wayOf(view).outcome ?? whoFoundIt)(view, reveal);
}

/** @type {(view: View, reveal: Reveal) => string} */
function whoFoundIt(view, reveal) {
  const finders = reveal.cards.find(({ owner }) => owner === reveal.storyteller)?.voters ?? [];
  const name = nameOf(view, reveal.storyteller);
  const count = finders.length;
  if (votersIn(reveal).size === 0) return t("reveal.no_voters");
  if (count === 0) return t("reveal.nobody", { name });
  if (reveal.awards.some(({ reason }) => reason === "everyone_found")) {
    return t(allVoted(view, reveal) ? "reveal.everyone" : "reveal.every_voter", { name });
  }
  if (count > MOST_NAMES) return t("reveal.many", { name, count });
  return t("reveal.some", { name, count, names: listOf(finders.map((id) => nameOf(view, id))) });
}

/** @type {(view: View, reveal: Reveal) => Child} */
export function explanation(view, { explanation: text, storyteller }) {
  const name = nameOf(view, storyteller);
  return text !== null && h("p.explanation", null, t("reveal.explanation", { name, text }));
}

/** @type {(view: View, reveal: Reveal) => Child} */
export function explainForm(view, { round, storyteller, explanation }) {
  if (storyteller !== view.you || explanation !== null || round !== view.reveal?.round) return null;
  const onsubmit = submitted(
    ({ explanation }) => isPending("Explain") || send({ type: "Explain", round, explanation }),
  );
  return h(
    "form.entry.explain",
    { onsubmit },
    textField(t("reveal.explain"), {
      name: "explanation",
      required: true,
      ...drafted(`why ${round}`),
    }),
    h("button", null, t("reveal.explain.send")),
  );
}

/** @type {(view: View, reveal: Reveal) => Child} */
export function revealedCards(view, reveal) {
  const cards = reveal.cards.map(({ card }) => card);
  const beside = (/** @type {string} */ card) => [
    clueText(reveal.clue),
    provenance(view, reveal, reveal.cards[cards.indexOf(card)]),
  ];
  /** @type {[string, Child][]} */
  const items = reveal.cards.map((shown, index) => {
    const open = () => enlarge(cards, shown.card, beside);
    const look = highlight(view, reveal, shown);
    const button = cardButton(shown.card, { open, number: index + 1, ...look });
    return [shown.card, [button, provenance(view, reveal, shown)]];
  });
  return spread(t("table"), items, "revealed");
}

/** @type {(view: View, reveal: Reveal, shown: TableCard) => import("./ways.js").Highlight} */
export function highlight(view, reveal, shown) {
  const told = { tone: "chosen", label: [icon("star"), t("reveal.told")] };
  return wayOf(view).highlight?.(reveal, shown) ?? (shown.owner === reveal.storyteller && told);
}

/** @type {(view: View, reveal: Reveal, shown: TableCard) => Child} */
function provenance(view, reveal, shown) {
  const { owner, voters } = shown;
  const whose = owner === view.you ? t("card.yours") : t("card.of", { name: nameOf(view, owner) });
  return h(
    "div.provenance",
    { class: highlight(view, reveal, shown) && "told" },
    h("p.whose", null, whose),
    h(
      "p.voters",
      null,
      h(
        "span.muted",
        null,
        t(voters.length ? "reveal.votes" : "reveal.no_votes", { count: voters.length }),
      ),
      voters.map((voter) => chip(view, voter)),
    ),
  );
}

/** @type {(view: View, reveal: Reveal) => Child} */
export function pointsList(view, reveal) {
  const won = (/** @type {Player[]} */ [{ id }]) => pointsWon(reveal, id);
  const rows = sidesOf(view)
    .sort((one, other) => won(other) - won(one))
    .map((side) =>
      h(
        "li",
        { key: side[0].id, class: side.some(({ id }) => id === view.you) && "you" },
        h(
          "div.side",
          null,
          side.map(({ id, name }) => [
            avatar(view, id),
            h(
              "div",
              null,
              h("bdi.whose", null, name),
              reasons(view, reveal, id).map((reason) => h("p.muted.small", null, reason)),
            ),
          ]),
        ),
        h(
          "span.tally",
          null,
          h("span.sum", { class: !won(side) && "none" }, `+${won(side)}`),
          reveal.round === view.reveal?.round &&
            h("span.muted", null, t("reveal.total", { count: side[0].score })),
        ),
      ),
    );
  return h("ul.points.plain", { "aria-label": t("reveal.points") }, rows);
}

/** @type {(view: View, reveal: Reveal, player: string) => string[]} */
function reasons(view, reveal, player) {
  const lines = (wayOf(view).reasons ?? classicReasons)(view, reveal, player);
  return reveal.stand_ins.includes(player) ? [...lines, t("why.stand_in")] : lines;
}

/** @type {(view: View, reveal: Reveal, player: string, mayVote?: boolean) => string[]} */
export function classicReasons(view, reveal, player, mayVote = true) {
  const votes = reveal.cards.flatMap(({ owner, voters }) =>
    owner === player ? voters : [],
  ).length;
  const lines = reveal.awards
    .filter((award) => award.player === player)
    .map(({ reason, points: count }) => {
      if (reason === "decoy_votes" && votes > count) return t("why.capped", { count, votes });
      if (reason === "everyone_found" && !allVoted(view, reveal))
        return t("why.every_voter", { count });
      return t.maybe(`why.${reason}`, { count }) ?? `+${count}`;
    });
  if (!mayVote) return lines;
  const voters = votersIn(reveal);
  if (player !== reveal.storyteller) {
    if (!voters.has(player)) lines.push(t("why.no_vote"));
    else if (!lines.length) lines.push(t("why.missed"));
  } else if (!voters.size) lines.push(t("reveal.no_voters"));
  else if (!lines.length) lines.push(votes ? t("why.too_easy") : t("why.too_hard"));
  return lines;
}

/** @type {(view: View, reveal: Reveal) => Child} */
function onward(view, reveal) {
  const over = view.phase === "ended";
  if (bigScreen) {
    return !over && h("div.onward", null, h("p", null, prompt(view, false)[0]), countdown(view));
  }
  const count = pointsWon(reveal, view.you);
  const [some, none] = yourSeat(view)?.team
    ? [t("team.you_won", { count }), t("team.you_none")]
    : [t("reveal.you_won", { count }), t("reveal.you_none")];
  return h(
    "div.onward",
    null,
    h(
      "div",
      null,
      yourSeat(view) && h("p.whose", null, count ? some : none),
      isYourMove(view) && h("p.call.small", { role: "status" }, t("reveal.your_move")),
      isYourMove(view) && countdown(view),
    ),
    h(
      "button.primary",
      { onclick: () => putAway(reveal.round) },
      over ? t("reveal.to_end") : t("reveal.next"),
    ),
  );
}
