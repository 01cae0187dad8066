// Every round so far, the latest first.

/** @import { Child } from "../dom.js" */
/** @import { Reveal, View } from "../wire.js" */
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { t } from "../words.js";
import { picture } from "./cards.js";
import { asNamedIn, nameOf } from "./facts.js";
import { clueText } from "./prompt.js";
import {
  explainForm,
  explanation,
  highlight,
  outcome,
  pointsList,
  revealedCards,
} from "./reveal.js";
import { currentView, state } from "./state.js";

export function showHistory() {
  openDialog(() => ({
    title: t("history"),
    props: { class: "wide" },
    body: state.history.size ? album(currentView()) : h("p.muted", null, t("history.empty")),
  }));
}

/** @param {View} view */
export function album(view) {
  const rounds = [...state.history.values()].sort((one, other) => other.round - one.round);
  return h(
    "ul.album.plain",
    null,
    rounds.map((reveal) =>
      h("li", { key: reveal.round }, entry(asNamedIn(view, reveal.round), reveal)),
    ),
  );
}

/** @type {(view: View, reveal: Reveal) => Child} */
function entry(view, reveal) {
  const { round, cards, storyteller, clue } = reveal;
  const byVotes = [...cards].sort((one, other) => other.voters.length - one.voters.length);
  const told = byVotes.find((shown) => highlight(view, reveal, shown)) ?? byVotes[0];
  return h(
    "button.card",
    { onclick: () => showRound(round) },
    told && picture(told.card),
    h("q", { dir: "auto" }, clue),
    h("span.muted.small", null, t("history.round", { round, name: nameOf(view, storyteller) })),
  );
}

/** @param {number} round */
function showRound(round) {
  openDialog(() => {
    const view = asNamedIn(currentView(), round);
    const reveal = state.history.get(round);
    return {
      title: t("history.round", { round, name: nameOf(view, reveal?.storyteller) }),
      props: { class: "wide past" },
      body: reveal && [
        h(
          "div.prompt-words",
          null,
          clueText(reveal.clue),
          h("h3", null, outcome(view, reveal)),
          explanation(view, reveal),
        ),
        revealedCards(view, reveal),
        explainForm(view, reveal),
        pointsList(view, reveal),
      ],
    };
  });
}
