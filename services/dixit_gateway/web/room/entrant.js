// What an entrant's page says of a place that is not yet theirs, a draw, or a table with a box.

/** @import { Child } from "../dom.js" */
/** @import { EntrantView, TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { hero } from "../tournament/frame.js";
import { id } from "../tournament/live.js";
import { t } from "../tournament/words.js";
import { scoreCard, tableAt } from "./reporting.js";
import { r } from "./words.js";

/** Nothing if none of those is the case. @type {(view: View, you: EntrantView) => Child} */
export function inTheRoom(view, { name, status, place, table, drawn, at_box }) {
  if (status === "pending") return hero(r("me.pending", { name }), r("me.pending.text"));
  if (place) return hero(r("me.waiting", { name, place }), r("me.waiting.text"));
  const number = drawn ?? (at_box ? table : null);
  if (!number) return null;
  const round = view.draw?.round ?? view.round;
  const seated = tableAt(round, number);
  return h(
    "section.panel.hero.stack.at-table",
    null,
    h("p.table-number", { "aria-hidden": true }, number),
    h("h2", { "aria-live": "polite" }, t("me.table", { name, table: number })),
    drawn &&
      !(at_box && view.next_round_at) &&
      h("p.muted", null, r(at_box ? "me.drawn" : "me.drawn.online")),
    seated && scoreCard(view, round, seated),
  );
}

/** The way to dispute a result that others have confirmed. @type {(view: View, you: EntrantView) => Child} */
export function lastTable(view, { standing }) {
  const game = standing?.games.at(-1);
  if (!game || !view.boxes) return null;
  const href = `/t/${id}/table/${game.table}?round=${game.round}`;
  return h("a.button", { href }, r("me.last_table", { table: game.table }));
}
