// The replay of a tournament's table, which is where entrants spend their breaks.

import { isRefused } from "../api.js";
import { kept } from "../tournament/tokens.js";
import { watch } from "../tournament/watching.js";
import { t } from "./words.js";

let isFollowing = false;

/** @param {string | null | undefined} tournament */
export async function followTournament(tournament) {
  if (!tournament || isFollowing) return;
  isFollowing = true;
  t.vary("tournament");
  const token = kept(tournament, "entrant");
  if (!token) return;
  const { lead } = await import("../tournament/leading.js");
  watch(
    tournament,
    () => token,
    (view) => isRefused(view) || lead(view, token),
  );
}
