// The best of a game, from its public events. Pure, and the same for everyone.

/** @import { GameEvent, Reveal, TableCard } from "../wire.js" */

/** @typedef {{name: string, bot: boolean}} Person */
/** @typedef {Reveal & {people: Record<string, Person>}} Round with who sat where at the time */
/** @typedef {{card: string, clue: string, name: string, count: number, voters: number}} Moment */
/** @typedef {{name: string, other: string, count: number, chances: number}} Bond */

/**
 * A seat can change hands, and each person is credited with their own rounds.
 * @param {GameEvent[]} events
 * @returns {Round[]}
 */
export function roundsIn(events) {
  /** @type {Record<string, Person>} */
  const seats = {};
  return events.flatMap((event) => {
    if (event.type === "PlayerJoined") seats[event.player] = { name: event.name, bot: event.bot };
    if (event.type === "SeatTaken") seats[event.player] = { name: event.name, bot: false };
    return event.type === "RoundScored" ? { ...event.reveal, people: { ...seats } } : [];
  });
}

/**
 * Where players only try to agree, as in Party, no card is the storyteller's to find.
 * @param {Round[]} rounds
 * @param {boolean} agreeing
 */
export function highlights(rounds, agreeing) {
  return agreeing
    ? { clue: bestTheme(rounds), decoy: favourite(rounds), bonds: bonds(rounds, agreements) }
    : { clue: bestClue(rounds), decoy: bestDecoy(rounds), bonds: bonds(rounds, findings) };
}

/** @param {Round} round */
const votersIn = ({ cards }) => [...new Set(cards.flatMap(({ voters }) => voters))];

/** @type {(round: Round, laid: TableCard, player: string) => Moment & {byHand: boolean}} */
const moment = (round, { card, voters }, player) => ({
  card,
  clue: round.clue,
  name: round.people[player].name,
  count: voters.length,
  voters: votersIn(round).length,
  byHand: !round.people[player].bot && !round.stand_ins.includes(player),
});

/**
 * People come before bots, and of equals the later is fresher in the mind.
 * @type {(moments: ReturnType<typeof moment>[], worth: (moment: Moment) => number) => Moment | undefined}
 */
const best = (moments, worth) =>
  moments.sort((a, b) => Number(a.byHand) - Number(b.byHand) || worth(a) - worth(b)).at(-1);

/** @type {(rounds: Round[], each: (round: Round, laid: TableCard) => string | false) => ReturnType<typeof moment>[]} */
const moments = (rounds, each) =>
  rounds.flatMap((round) =>
    round.cards.flatMap((laid) => {
      const player = laid.voters.length > 0 && each(round, laid);
      return player ? moment(round, laid, player) : [];
    }),
  );

/** The one that the fewest got. One that everybody got is the last resort. @param {Round[]} rounds */
function bestClue(rounds) {
  const told = moments(rounds, ({ storyteller }, { owner }) => owner === storyteller && owner);
  const good = told.filter(({ count, voters }) => count < voters);
  return best(good.length ? good : told, ({ count, voters }) => -count / voters);
}

/** @param {Round[]} rounds */
function bestDecoy(rounds) {
  const decoys = moments(rounds, ({ storyteller }, { owner }) => owner !== storyteller && owner);
  return best(decoys, ({ count }) => count);
}

/** The one on which the most agreed. @param {Round[]} rounds */
function bestTheme(rounds) {
  const agreed = moments(rounds, ({ storyteller }, { voters }) => voters.length > 1 && storyteller);
  return best(agreed, ({ count }) => count);
}

/** The most chosen card, other than the best theme's. @param {Round[]} rounds */
function favourite(rounds) {
  const shown = bestTheme(rounds)?.card;
  return best(
    moments(rounds, (_, { card, owner }) => card !== shown && owner),
    ({ count }) => count,
  );
}

/** @typedef {[player: string, other: string, understood: boolean]} Chance */

/** @type {(round: Round) => Chance[]} */
function findings(round) {
  const told = round.cards.find(({ owner }) => owner === round.storyteller);
  return votersIn(round).map((id) => [id, round.storyteller, told?.voters.includes(id) ?? false]);
}

/** @type {(round: Round) => Chance[]} */
function agreements(round) {
  const voters = votersIn(round).sort();
  /** @type {(one: string, other: string) => Chance} */
  const pair = (one, other) => [
    one,
    other,
    round.cards.some((laid) => laid.voters.includes(one) && laid.voters.includes(other)),
  ];
  return voters.flatMap((one, index) => voters.slice(index + 1).map((other) => pair(one, other)));
}

/**
 * The closest first. What a stand-in did says nothing about the person.
 * @type {(rounds: Round[], chancesIn: (round: Round) => Chance[]) => Bond[]}
 */
function bonds(rounds, chancesIn) {
  /** @type {Map<string, Bond>} */
  const pairs = new Map();
  for (const round of rounds) {
    for (const [one, two, understood] of chancesIn(round)) {
      if (round.stand_ins.includes(one) || round.stand_ins.includes(two)) continue;
      const [name, other] = [round.people[one].name, round.people[two].name];
      const key = JSON.stringify([name, other]);
      const { count, chances } = pairs.get(key) ?? { count: 0, chances: 0 };
      pairs.set(key, { name, other, count: count + Number(understood), chances: chances + 1 });
    }
  }
  return [...pairs.values()].sort((a, b) => b.count - a.count || a.chances - b.chances);
}
