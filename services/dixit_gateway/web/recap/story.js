// A finished game in words, for both the page and the picture.

/** @import { GameEvent, View } from "../wire.js" */
/** @import { Bond, Moment } from "./highlights.js" */
import { listOf, t } from "../words.js";
import { highlights, roundsIn } from "./highlights.js";

const MOST_CLOSE = 3;

/** @typedef {ReturnType<typeof story>} Story */

/** @param {GameEvent[]} events */
const dateOf = (events) =>
  new Date(events.find(({ type }) => type === "GameEnded")?.time ?? 0).toLocaleDateString(
    t.locale,
    {
      dateStyle: "long",
    },
  );

/**
 * @param {View} view
 * @param {GameEvent[]} events
 */
export function story(view, events) {
  const agreeing = view.rules.preset === "party";
  const rounds = roundsIn(events);
  const { clue, decoy, bonds } = highlights(rounds, agreeing);
  const winners = view.players.filter(({ id }) => view.winners.includes(id));
  const oneTeam = winners.length > 1 && winners.length === view.rules.team_size;
  const names = listOf(winners.map(({ name }) => name));

  /** @type {(kind: "clue" | "decoy" | "theme" | "favourite", moment?: Moment) => {title: string, card: string, source: string, clue: string, name: string, text: string}[]} */
  const award = (kind, moment) => {
    if (!moment) return [];
    const { card, clue, name, count, voters } = moment;
    const source = `/api/decks/${view.deck}/cards/${card}`;
    const text = t(`recap.${kind}.text`, { count, voters });
    return [
      { title: t(`recap.${kind === "theme" ? "clue" : kind}`), card, source, clue, name, text },
    ];
  };
  /** @param {Bond} bond */
  const said = ({ name, other, count, chances }) => ({
    text: t(agreeing ? "recap.agreed" : "recap.understood", { name, other }),
    tally: t("recap.tally", { count, chances }),
    share: count / chances,
  });
  return {
    // A tournament counts its own result, which may differ from the table's.
    verdict:
      winners.length && !view.tournament
        ? t(oneTeam ? "team.winners" : "end.winners", { count: winners.length, names })
        : t("recap"),
    date: dateOf(events),
    scores: view.tournament ? [] : [...view.players].sort((one, other) => other.score - one.score),
    awards: [
      ...award(agreeing ? "theme" : "clue", clue),
      ...award(agreeing ? "favourite" : "decoy", decoy),
    ],
    closest: bonds
      .filter(({ count }) => count > 0)
      .slice(0, MOST_CLOSE)
      .map(said),
    bonds,
    agreeing,
  };
}
