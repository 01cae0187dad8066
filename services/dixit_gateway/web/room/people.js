// For the organiser: an entrant's seating needs, and those who wait to get in.

/** @import { EditEntrant, EntrantView, TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { textField } from "../forms.js";
import { askFor, commandButton } from "../tournament/asking.js";
import { Listing } from "../tournament/listing.js";
import { r } from "./words.js";

/** @type {Listing<EntrantView>} */
const held = new Listing("entrants", 20, { held: "true" });

/** @param {EntrantView} entrant */
export function needsBadges({ needs }) {
  const { apart = [], table, in_person } = needs ?? {};
  const where = in_person == null ? [] : [r(in_person ? "in_person" : "online")];
  const all = [...where, ...(table ? [r("needs.fixed", { table })] : []), ...apart];
  return all.map((text) => h("span.badge.need", { dir: "auto" }, text));
}

/** @param {EntrantView} entrant */
export function needsButton({ name, needs }) {
  const places = /** @type {const} */ (["default", "true", "false"]).map((value) =>
    h("option", { value }, r(`needs.where.${value}`)),
  );
  const where = { name: "where", value: String(needs?.in_person ?? "default") };
  const fields = [
    h("label.field", null, r("needs.where"), h("select", where, places)),
    textField(r("needs.table"), { name: "table", type: "number", min: 1, value: needs?.table }),
    textField(r("needs.apart"), { name: "apart", value: needs?.apart?.join("; ") }),
  ];
  /** @type {(form: Record<string, string>) => EditEntrant} */
  const edit = ({ where, table, apart }) => ({
    type: "EditEntrant",
    entrant: name,
    needs: {
      in_person: where === "default" ? null : where === "true",
      table: Number(table) || null,
      apart: /** @type {[]} */ (apart.split(/[;؛；]/).flatMap((group) => group.trim() || [])),
    },
  });
  const onclick = () => askFor(r("needs"), fields, edit, undefined, r("desk.save"));
  return h("button", { onclick }, r("needs"));
}

/** @param {View} view */
export function waitingRoom(view) {
  if (!view.waiting && !view.pending) return null;
  const rows = held.page?.rows.map(({ name: entrant, status, place }) =>
    h(
      "li.split",
      { key: entrant },
      h("div", null, place && `${place}. `, h("bdi", null, entrant)),
      h(
        "div.row",
        { role: "group", "aria-label": entrant },
        commandButton(r(status === "pending" ? "held.approve" : "held.admit"), {
          type: "Admit",
          entrant,
        }),
        commandButton(r("held.decline"), { type: "Withdraw", entrant }),
      ),
    ),
  );
  return h(
    "section.panel.stack",
    null,
    h("div.split", null, h("h2", null, r("held")), held.controls()),
    h("ul.plain.results", null, rows),
  );
}
