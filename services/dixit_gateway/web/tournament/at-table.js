// For the table's page: announcements reach an entrant there, and so does their next table.

import { isRefused } from "../api.js";
import { recall } from "../memory.js";
import { notify } from "../notices.js";
import { kept, sendOn } from "./tokens.js";
import { sleep, watch } from "./watching.js";
import { t } from "./words.js";

const SECONDS_TO_SEE_THE_END = 8;
const STILL_NEWS_SECONDS = 60;

/** @type {(tournament: string, game: string) => void} */
export function followTournament(tournament, game) {
  const token = () => recall(game).token ?? kept(tournament, "entrant");
  let heard = 0;
  let leaving = false;
  watch(tournament, token, async (view, asked) => {
    if (isRefused(view)) return;
    heard ||= Date.parse(view.time) - STILL_NEWS_SECONDS * 1000;
    for (const { time, text } of view.announcements) {
      if (Date.parse(time) <= heard) continue;
      heard = Date.parse(time);
      // Shown as an error is, since it must stay until it has been read.
      notify(t("announced", { text }), true);
    }
    const next = view.you?.game;
    if (!next || next === game || !asked || leaving) return;
    leaving = true;
    notify(t("next_table"));
    await sleep(SECONDS_TO_SEE_THE_END);
    sendOn(tournament, next, asked);
  });
}
