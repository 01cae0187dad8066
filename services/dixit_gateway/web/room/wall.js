// Where to sit, large enough to read across a room.

/** @import { TableView, TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { Listing } from "../tournament/listing.js";
import { alphabetical, t } from "../tournament/words.js";
import { listOf } from "../words.js";
import { isFlagged, r } from "./words.js";

/** @type {Listing<TableView>} */
export const seating = new Listing("tables", 15);

/** Whether people have tables to find. @param {View} view */
export const isSeating = (view) => !!view.draw || (view.phase === "playing" && view.boxes > 0);

/** @type {(table: TableView, isMixed: boolean) => import("../dom.js").Child} */
function card(table, isMixed) {
  const { state, result, in_person } = table;
  const note = result && result !== "awaited" ? r.maybe(`result.${result}`) : null;
  const names = table.seats.map(({ name }) => h("li", { key: name }, h("bdi", null, name)));
  return h(
    "li.panel",
    { key: table.table, class: isFlagged(table) ? "flagged" : state },
    h("h2", { "aria-label": t("table", { table: table.table }) }, table.table),
    h("ol.plain", null, names),
    (note || (isMixed && !in_person)) && h("span.badge", null, note ?? r("online")),
  );
}

/** @param {View} view */
export function wall(view) {
  const round = view.draw?.round ?? view.round;
  seating.more = { round: String(round) };
  const page = seating.page?.round === round ? seating.page : undefined;
  const byes = listOf(alphabetical(page?.byes ?? []));
  const cards = page?.rows.map((table) => card(table, view.boxes > 0));
  return h(
    "div.stack.projected",
    null,
    h("ul.plain.wall", { class: (page?.total ?? 0) <= 6 && "few" }, cards),
    byes && h("p", null, t("byes", { names: byes })),
  );
}
