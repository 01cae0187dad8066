// The clubs that this browser knows, and its links to them.

import { h } from "../dom.js";

/** @typedef {{name?: string, organiser?: string, member?: string, evenings?: string[]}} Known */

const CLUB = "dixit.club.";
const EVENINGS_KEPT = 20;

/** @type {(club: string) => Known} */
export function known(club) {
  try {
    return JSON.parse(localStorage.getItem(CLUB + club) ?? "{}");
  } catch {
    return {};
  }
}

/** False if storage is blocked or full. @type {(club: string, changes: Known) => boolean} */
export function keep(club, changes) {
  try {
    localStorage.setItem(CLUB + club, JSON.stringify({ ...known(club), ...changes }));
    return true;
  } catch {
    return false;
  }
}

export function recentClubs() {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(CLUB));
    return ids
      .map((key) => key.slice(CLUB.length))
      .map((id) => ({ href: `/c/${id}`, name: known(id).name ?? id, ...known(id) }));
  } catch {
    return [];
  }
}

/** A tournament knows nothing of clubs. @type {(club: string, tournament: string) => void} */
export function keepEvening(club, tournament) {
  const evenings = new Set([tournament, ...(known(club).evenings ?? [])]);
  keep(club, { evenings: [...evenings].slice(0, EVENINGS_KEPT) });
}

/** On a tournament's page, the way back to the club from which this browser came. */
export function clubLink() {
  const [, , tournament] = location.pathname.split("/");
  const club = recentClubs().find(({ evenings }) => evenings?.includes(tournament));
  return club && h("a", { href: club.href, dir: "auto" }, club.name);
}
