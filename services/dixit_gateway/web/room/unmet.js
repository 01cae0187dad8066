// Needs that a seating could not meet, and what it does instead.

/** @import { Unmet } from "../wire.js" */
import { h } from "../dom.js";
import { listOf } from "../words.js";
import { r } from "./words.js";

/** @type {(unmet: Unmet[], open?: boolean) => import("../dom.js").Child} */
export function unmetNeeds(unmet, open = true) {
  const lines = unmet.map((need) => {
    const { kind, table, names, group = "", people = 0, tables = 0, wanted = 0 } = need;
    const nearest = { people, tables, most: Math.ceil(people / tables) };
    return h(
      "li",
      null,
      r.maybe(`unmet.${kind}`, {
        table,
        group,
        wanted,
        names: listOf(names),
      }),
      wanted > tables && [" ", r("unmet.table.sign", { table })],
      kind === "apart" && people > tables && [" ", r("unmet.apart.nearest", nearest)],
    );
  });
  const list = h("ul.plain.stack", null, lines);
  return (
    lines.length > 0 && h("details.note.unmet", { open }, h("summary", null, r("unmet")), list)
  );
}
