// The public page, for a projector or a phone.

/** @import { Standing, TableView, TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { shareable } from "../table/sharing.js";
import { announcement, champion, masthead, show, tabs } from "./frame.js";
import { Listing } from "./listing.js";
import { begin, id } from "./live.js";
import { ranks } from "./ranks.js";
import { tableCards } from "./tables.js";
import { kept } from "./tokens.js";
import { t } from "./words.js";

/** @typedef {"standings" | "tables"} Tab */

const ROWS_A_COLUMN = 10;
const SECONDS_A_PAGE = 12;
const PAGES_IN_ROTATION = 5;
const wide = matchMedia("(min-width: 70em)");

/** @type {Listing<Standing>} */
const standings = new Listing("standings", 2 * ROWS_A_COLUMN);
/** @type {Listing<TableView>} */
const tables = new Listing("tables", 12);
/** @type {Tab} */
let tab = "standings";

// Nobody can scroll a projector, so the pages turn until somebody touches something.
const turning = setInterval(() => {
  if (!wide.matches) return;
  const page = standings.offset / standings.limit;
  standings.turn(page + 1 < PAGES_IN_ROTATION ? 1 : -page);
}, SECONDS_A_PAGE * 1000);
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => clearInterval(turning));

/** @param {Tab} chosen */
function choose(chosen) {
  tab = chosen;
  redraw();
}

/** @param {View} view */
function board(view) {
  const rows = standings.page?.rows ?? [];
  const inviting = view.signing_up && view.phase === "entry";
  const cut = wide.matches && rows.length > ROWS_A_COLUMN ? ROWS_A_COLUMN : rows.length;
  const columns = [rows.slice(0, cut), rows.slice(cut)].filter((column) => column.length);
  const names = rows.map((row) => h("li", { key: row.entrant, dir: "auto" }, row.name));
  return h(
    "div.board",
    { class: columns.length > 1 && "double" },
    view.phase === "entry"
      ? h(
          "section.panel.stack",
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

begin();
show("projector", (view) => [
  masthead(view),
  announcement(view),
  champion(view),
  h(
    "div.split",
    null,
    view.round > 0 && tabs(TABS, tab, choose),
    kept(id, "entrant") && h("a", { href: `/t/${id}/me` }, t("my_page")),
    (tab === "tables" ? tables : standings).controls(),
  ),
  tab === "tables" ? tableCards(tables.page) : board(view),
  view.round > 0 && h("p.muted.small", null, t(view.phase === "ended" ? "ranked" : "not_final")),
]);
