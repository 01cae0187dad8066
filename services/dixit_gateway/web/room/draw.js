// The organiser's view of a round before it starts: swapping people, and what could not be met.

/** @import { Child } from "../dom.js" */
/** @import { TableView, TournamentView as View } from "../wire.js" */
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { notify } from "../notices.js";
import { Listing } from "../tournament/listing.js";
import { id, live, send } from "../tournament/live.js";
import { t } from "../tournament/words.js";
import { unmetNeeds } from "./unmet.js";
import { r } from "./words.js";

/** @type {Listing<TableView>} */
const tables = new Listing("tables", 24);
/** @type {string | undefined} */
let chosen;

/**
 * People in a room need their tables before the clock starts, so there seating comes first.
 * @type {(view: View, start: Child) => Child}
 */
export function seatOrStart({ draw, in_room, next_stage, round, obstacle }, start) {
  if (draw && !draw.stale) return start;
  const label = draw ? r("seat.again") : r(`seat.${next_stage ?? "final"}`, { round: round + 1 });
  const onclick = async () => {
    await send({ type: "DrawRound", round: round + 1 });
    // The button lost the focus while it was busy.
    /** @type {HTMLElement | null} */ (document.querySelector(".commands .primary"))?.focus();
  };
  const props = { onclick, disabled: !!obstacle || live.busy };
  return draw || in_room ? h("button.primary", props, label) : [start, h("button", props, label)];
}

/** @param {View} view */
export function takeBack({ round }) {
  const question = { title: r("take_back"), text: r("take_back.text"), yes: r("take_back") };
  const onclick = () => confirmFirst(question, () => send({ type: "TakeBackRound", round }));
  return h("button", { onclick }, r("take_back"));
}

/** @type {(round: number, name: string) => Child} */
function person(round, name) {
  const onclick = async () => {
    const one = chosen;
    chosen = one ? undefined : name;
    redraw();
    if (!one || one === name) return;
    if (!(await send({ type: "SwapSeats", one, other: name, round }))) return;
    notify(r("draw.swapped", { name: one, other: name }));
  };
  return h("button.quiet", { onclick, "aria-pressed": name === chosen }, h("bdi", null, name));
}

/** @type {(round: number, table: TableView) => Child} */
function card(round, { table, seats, in_person }) {
  const move = () => send({ type: "ChangeTable", round, table, in_person: !in_person });
  return h(
    "li.panel.table",
    { key: table },
    h(
      "div.split",
      null,
      h("h2", null, t("table", { table })),
      h("span.badge", null, r(in_person ? "in_person" : "online")),
    ),
    h(
      "ol.plain.seats.swappable",
      null,
      seats.map(({ name, player }) => h("li", { key: player }, person(round, name))),
    ),
    h("button.quiet.link.small", { onclick: move }, r(`draw.to_${in_person ? "online" : "box"}`)),
  );
}

/** @param {View} view */
export function drawn(view) {
  const { round, stale } = view.draw ?? { round: 0 };
  tables.more = { round: String(round) };
  const page = tables.page?.round === round ? tables.page : undefined;
  const hint = chosen ? r("draw.swap", { name: chosen }) : r("draw.about");
  const slips = { href: `/t/${id}/print?what=slips`, target: "_blank" };
  const byes = page?.byes?.map((name) => person(round, name)) ?? [];
  return [
    h(
      "div.split",
      null,
      h(
        stale ? "p.note" : "p.muted",
        { role: "status" },
        stale ? t("refused.draw_is_stale") : hint,
      ),
      view.boxes > 0 && !stale && h("a.button", slips, r("print.slips")),
      tables.controls(),
    ),
    unmetNeeds(view.unmet),
    byes.length > 0 && h("div.row.swappable", null, h("span.muted", null, t("bye")), byes),
    h(
      "ul.tables.plain",
      { "aria-busy": live.busy },
      page?.rows.map((table) => card(round, table)),
    ),
  ];
}
