// A table that is part of a tournament.

/** @import { View } from "../wire.js" */
import { h } from "../dom.js";
import { t } from "../words.js";

/**
 * @param {View} view
 * @param {string} [kind]
 */
export function tournamentLink({ tournament, you }, kind) {
  const href = you ? `/t/${tournament}/me` : `/t/${tournament}`;
  return h("a.button", { href, class: kind }, t("tournament.back"));
}

/**
 * Announcements, and the call to the next table. Other games never load that code.
 * @param {View} view
 */
export async function listenToTournament({ tournament, game }) {
  if (!tournament) return;
  const { followTournament } = await import("../tournament/at-table.js");
  followTournament(tournament, game);
}
