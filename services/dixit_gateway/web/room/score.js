// A scorekeeper's page.

/** @import { TableView } from "../wire.js" */
import { h } from "../dom.js";
import { deadEnd, masthead, show } from "../tournament/frame.js";
import { Listing } from "../tournament/listing.js";
import { begin, id, linked } from "../tournament/live.js";
import { roundChoice, tableCards } from "../tournament/tables.js";
import { kept } from "../tournament/tokens.js";
import { enterButton, flags, openTable, tableField } from "./desk.js";
import { r } from "./words.js";

/** @type {Listing<TableView>} */
const tables = new Listing("tables", 24, { slow_first: "true" });
const query = new URLSearchParams(location.search);
let scanned = query.has("table");

begin(linked ?? kept(id, "scorekeeper") ?? kept(id, "organiser"));
show("dashboard", (view) => {
  if (!view.role) return deadEnd(r("desk.dead"));
  if (!view.round) return [masthead(view), h("p.muted", null, r("desk.none"))];
  if (scanned) openTable(Number(query.get("round")), Number(query.get("table")));
  scanned = false;
  const { page } = tables;
  return [
    masthead(view),
    flags(view),
    tableField(page),
    h("div.split", null, roundChoice(view, tables), tables.controls()),
    tableCards(page, (table) => table.in_person && enterButton(page?.round ?? 0, table)),
  ];
});
