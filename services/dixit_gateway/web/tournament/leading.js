// The one way in which any page leads an entrant to their table.

/** @import { Child } from "../dom.js" */
/** @import { Refused, View as Game, TournamentView as View } from "../wire.js" */
import { ask, isRefused } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { keep, kept } from "./tokens.js";
import { sleep } from "./watching.js";
import { t } from "./words.js";

const LOOKS_FOR_THE_SEAT = 20;

/** @type {string | undefined} The game that this page is about to leave for. */
let leavingFor;

// The Back button brings a page back as it was left.
addEventListener("pageshow", () => {
  leavingFor = undefined;
  redraw();
});

/**
 * Go there unasked, but only once, so that an entrant can come back and look around.
 * @type {(view: View, token: string, seconds?: number) => Promise<void>}
 */
export async function lead({ tournament, you }, token, seconds = 0) {
  const game = you?.game;
  if (!game || game === leavingFor || game === kept(tournament, "sent-to")) return;
  leavingFor = game;
  await Promise.all([seated(game, token), sleep(seconds)]);
  // Without a record of having gone, Back would be a trap.
  if (leavingFor === game && keep(tournament, "sent-to", game)) location.assign(seat(game, token));
}

/** The way there for as long as the table plays. @type {(view: View, token?: string) => Child} */
export function wayToTable({ tournament, you }, token) {
  const [game, table] = [you?.game, you?.table ?? you?.drawn];
  if (!you || !token || !(game || you.at_box || you.drawn)) return null;
  const onclick = () => game && keep(tournament, "sent-to", game);
  const href = game ? seat(game, token) : `/t/${tournament}/me`;
  return h(
    "p.note.summons",
    { role: "status" },
    t("me.table", { name: you.name, table: table ?? "" }),
    h("a.button.primary", { href, onclick }, t("me.go")),
  );
}

/** @type {(game: string, token: string) => string} */
export const seat = (game, token) => `/g/${game}#token=${token}`;

/** A table hears of a new token a moment late. @type {(game: string, token: string) => Promise<void>} */
async function seated(game, token) {
  for (let look = 0; look < LOOKS_FOR_THE_SEAT; look++) {
    /** @type {Game | Refused} */
    const view = await ask(`/api/games/${game}`, { token });
    if (!isRefused(view) && view.you) return;
    await sleep(0.5);
  }
}
