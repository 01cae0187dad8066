// A table that is part of a tournament.

/** @import { View } from "../wire.js" */
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { ownPage } from "../tournament/tokens.js";
import { t } from "../words.js";
import { state } from "./state.js";

/** @type {typeof import("../tournament/at-table.js") | undefined} Other games never load it. */
let loaded;

/**
 * @param {View} view
 * @param {string} [kind]
 */
export function tournamentLink({ tournament, you }, kind) {
  const href = you ? `/t/${tournament}/me#token=${state.token}` : ownPage(tournament ?? "");
  return h("a.button", { href, class: kind }, t("tournament.back"));
}

/** @param {View} view */
export async function listenToTournament({ tournament }) {
  if (!tournament) return;
  t.vary("tournament");
  loaded = await import("../tournament/at-table.js");
  loaded.followTournament(tournament);
  redraw();
}

/** @param {View} view */
export const tournamentHeading = (view) => loaded?.heading(view);

/** The result that the tournament counts, if this is one of its tables. @param {View} view */
export function tournamentOutcome(view) {
  if (!view.tournament) return undefined;
  return loaded ? loaded.outcome(view) : { verdict: null, standings: null };
}
