// The public page, for a projector or a phone.

/** @import { Standing, TableView, TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { timetable } from "../room/times.js";
import { isSeating, seating, wall } from "../room/wall.js";
import { shareable } from "../table/sharing.js";
import { announcements } from "./announcements.js";
import { champion, masthead, show, tabs } from "./frame.js";
import { lead, wayToTable } from "./leading.js";
import { Listing } from "./listing.js";
import { begin, id, live } from "./live.js";
import { project, wide } from "./projecting.js";
import { ranks } from "./ranks.js";
import { roundChoice, tableCards } from "./tables.js";
import { kept } from "./tokens.js";
import { t } from "./words.js";

/** @typedef {"standings" | "tables" | "seating"} Tab */

const ROWS_A_COLUMN = 10;
const ANNOUNCEMENTS_PROJECTED = 3;

/** @type {Listing<Standing>} */
const entrants = new Listing("standings", 60, { by_name: "true" });
/** @type {Listing<Standing>} */
const standings = new Listing("standings", 2 * ROWS_A_COLUMN);
/** @type {Listing<TableView>} */
const tables = new Listing("tables", 12);
/** @type {{tab: Tab, seating: boolean} | undefined} A choice lasts until there are tables to find. */
let chosen;

const isFinding = () => !!live.view && isSeating(live.view);
/** @returns {Tab} */
const tab = () =>
  chosen?.seating === isFinding() ? chosen.tab : isFinding() ? "seating" : "standings";
/** @returns {Listing<any>} */
const shown = () =>
  tab() === "seating" || live.view?.round ? { seating, tables, standings }[tab()] : entrants;

/** @param {Tab} tab */
function choose(tab) {
  chosen = { tab, seating: isFinding() };
  redraw();
}

/** @param {View} view */
function board(view) {
  const list = view.round ? standings : entrants;
  const { rows = [], total = 0 } = list.page ?? {};
  const inviting = view.signing_up && !view.round;
  const fitsOne = total <= Math.min(ROWS_A_COLUMN, list.limit);
  const cut = wide.matches && !fitsOne ? Math.ceil(Math.min(total, list.limit) / 2) : rows.length;
  const columns = [rows.slice(0, cut), rows.slice(cut)].filter((column) => column.length);
  const names = rows.map((row) => h("li", { key: row.entrant, dir: "auto" }, row.name));
  return h(
    "div.board",
    { class: view.round > 0 && (wide.matches && !fitsOne ? "double projected" : "projected") },
    !view.round
      ? h(
          "section.panel.stack.projected",
          null,
          h("h2", null, t("entrants")),
          rows.length ? h("ul.names.plain", null, names) : h("p.muted", null, t("nobody_yet")),
        )
      : columns.map((column) => h("div.panel", null, ranks(column))),
    inviting &&
      h(
        "section.panel.stack",
        null,
        h("h2", null, h("a", { href: `/t/${id}/join` }, t("sign_up.here"))),
        shareable(`/t/${id}/join`),
      ),
  );
}

/** @type {[Tab, string][]} */
const TABS = [
  ["standings", t("standings")],
  ["tables", t("tables")],
];

begin(kept(id, "entrant"));
project([entrants, standings, tables, seating], shown);
show("projector", (view) => {
  if (chosen?.seating !== isFinding()) chosen = undefined;
  const organises = kept(id, "organiser");
  // In an organiser's browser this page may be on the wall, where no hand must appear unasked.
  if (live.token && !organises) lead(view, live.token);
  return [
    masthead(view),
    wayToTable(view, live.token),
    announcements(view.announcements.slice(wide.matches ? -ANNOUNCEMENTS_PROJECTED : 0)),
    champion(view),
    !isFinding() && timetable(view),
    h(
      "div.split",
      null,
      view.round > 0 &&
        tabs(isFinding() ? [["seating", t("seating")], ...TABS] : TABS, tab(), choose),
      shown() === tables && roundChoice(view, tables),
      h(
        "div.row",
        null,
        live.token && h("a", { href: `/t/${id}/me` }, t("my_page")),
        organises && h("a", { href: `/t/${id}/organise` }, t("dashboard")),
      ),
      shown().controls(),
    ),
    shown() === seating
      ? wall(view)
      : shown() === tables
        ? h("div.stack.projected", null, tableCards(tables.page))
        : board(view),
    view.round > 0 &&
      shown() !== seating &&
      h("p.muted.small", null, t(view.phase === "ended" ? "ranked" : "not_final")),
  ];
});
