// The tokens that this browser holds. A tab keeps its own, so that several people can share one.

/** @typedef {"entrant" | "organiser" | "signing-up" | "sent-to"} Slot */

/** @type {Map<string, string>} For when storage is blocked or full. */
const inMemory = new Map();

/** @type {(tournament: string, slot: Slot) => string | undefined} */
export function kept(tournament, slot) {
  const key = `dixit.tournament.${tournament}.${slot}`;
  try {
    const shared = slot === "sent-to" ? null : localStorage.getItem(key);
    return inMemory.get(key) ?? sessionStorage.getItem(key) ?? shared ?? undefined;
  } catch {
    return undefined;
  }
}

/** False if it will not outlast the page. @type {(id: string, slot: Slot, value: string) => boolean} */
export function keep(tournament, slot, value) {
  const key = `dixit.tournament.${tournament}.${slot}`;
  inMemory.set(key, value);
  try {
    sessionStorage.setItem(key, value);
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

/** Go to a table unasked only once, so that an entrant can come back and look around.
 * @type {(tournament: string, game: string, token: string) => void}
 */
export function sendOn(tournament, game, token) {
  if (kept(tournament, "sent-to") === game || !keep(tournament, "sent-to", game)) return;
  location.assign(`/g/${game}#token=${token}`);
}
