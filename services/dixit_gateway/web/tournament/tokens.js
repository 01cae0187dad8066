// The tokens that this browser holds. A tab keeps its own, so that several people can share one.

/** @import { TournamentView as View } from "../wire.js" */

/**
 * `for-LINK` is the token with which this browser claims that link.
 * @typedef {"entrant" | "organiser" | "scorekeeper" | "phone" | "signing-up" | `for-${string}`} Token
 * @typedef {Token | "people" | "name" | "sent-to" | "dismissed"} Slot
 */

/** @type {Map<string, string>} For when storage is blocked or full. */
const unsaved = new Map();

/** @type {(tournament: string, slot: Slot) => string | undefined} */
export function kept(tournament, slot) {
  const key = `dixit.tournament.${tournament}.${slot}`;
  try {
    const ofTab = slot === "people" ? null : sessionStorage.getItem(key);
    const shared = slot === "sent-to" ? null : localStorage.getItem(key);
    return unsaved.get(key) ?? ofTab ?? shared ?? undefined;
  } catch {
    return unsaved.get(key);
  }
}

/** False if it will not outlast the page. @type {(id: string, slot: Slot, value: string) => boolean} */
export function keep(tournament, slot, value) {
  const key = `dixit.tournament.${tournament}.${slot}`;
  try {
    sessionStorage.setItem(key, value);
    localStorage.setItem(key, value);
    return true;
  } catch {
    unsaved.set(key, value);
    return false;
  }
}

/**
 * Those who have used this browser as entrants: their tokens, by name.
 * @type {(tournament: string) => Record<string, string>}
 */
export const peopleHere = (tournament) => JSON.parse(kept(tournament, "people") ?? "{}");

/**
 * Keep a token that the host knows. False if it will not outlast the page.
 * @type {(view: View, token: string) => boolean}
 */
export function keepKnown({ tournament, name, you, organiser, role }, token) {
  keep(tournament, "name", name);
  // An organiser who tries out a helper's link must not lose their own.
  if (role === "co-organiser" && (kept(tournament, "organiser") ?? token) !== token) return false;
  if (!you) return keep(tournament, organiser ? "organiser" : "scorekeeper", token);
  keep(tournament, "people", JSON.stringify({ ...peopleHere(tournament), [you.name]: token }));
  return keep(tournament, "entrant", token);
}

/** The page of whoever this browser is in a tournament. @param {string} tournament */
export function ownPage(tournament) {
  const part = kept(tournament, "organiser") ? "/organise" : kept(tournament, "entrant") && "/me";
  return `/t/${tournament}${part || (kept(tournament, "scorekeeper") ? "/score" : "")}`;
}

/** The tournaments that this browser has organised or played in. */
export function recentTournaments() {
  try {
    return Object.entries(localStorage).flatMap(([key, name]) => {
      const id = key.match(/^dixit\.tournament\.(\w+)\.name$/)?.[1];
      return id ? [{ href: ownPage(id), name: String(name) }] : [];
    });
  } catch {
    return [];
  }
}
