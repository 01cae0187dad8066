// The owner's controls, for each table on the dashboard.

/** @import { DirectTable, TableView, TournamentView as View } from "../wire.js" */
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { iconButton } from "../icons.js";
import { enterButton, tableField } from "../room/desk.js";
import { careful, commandButton } from "./asking.js";
import { Listing } from "./listing.js";
import { send } from "./live.js";
import { roundChoice, tableCards } from "./tables.js";
import { t } from "./words.js";

/** @type {Listing<TableView>} */
const tables = new Listing("tables", 24, { slow_first: "true" });
/** @type {number[]} */
let order = [];

/** @param {View} view */
export function floor(view) {
  const page = tables.page;
  // A card must not slide from under the pointer, lest a click land on another table.
  const held = document.querySelector(".tables:hover") && matchMedia("(hover: hover)").matches;
  const place = (/** @type {TableView} */ { table }) => order.indexOf(table) >>> 0;
  const rows = (held ? page?.rows.toSorted((a, b) => place(a) - place(b)) : page?.rows) ?? [];
  order = rows.map((row) => row.table);
  return [
    rows.some((table) => table.in_person) && tableField(page),
    h(
      "div.split",
      null,
      roundChoice(view, tables),
      view.tables_playing > 1 &&
        !view.boxes &&
        !tables.more.round &&
        h("p.muted.small", null, t("slow_first")),
      tables.controls(),
    ),
    tableCards(page && { ...page, rows }, (table) =>
      table.in_person
        ? enterButton(page?.round ?? 0, table)
        : controls(view, page?.round ?? 0, table),
    ),
  ];
}

/** @type {(view: View, round: number, table: TableView) => import("../dom.js").Child} */
function controls(view, round, { table, state, seats, turn, phase, last_turn }) {
  /** @type {(command: DirectTable["command"]) => DirectTable} */
  const to = (command) => ({ type: "DirectTable", round, table, command });
  const storyteller = phase === "clue" ? seats.find((seat) => seat.awaited)?.player : null;
  const more = () =>
    openDialog(() => ({
      title: t("table", { table }),
      body: [
        phase && [
          seats
            .filter((seat) => !seat.away)
            .map(({ name, player }) =>
              commandButton(t("mark_away", { name }), to({ type: "MarkAway", player })),
            ),
          state === "playing" && commandButton(t("pause.table"), to({ type: "PauseGame" })),
          !last_turn && commandButton(t("call_last_turn"), to({ type: "CallLastRound" })),
        ],
        careful("stop", () => send(to({ type: "AbandonGame" })), { table }),
      ],
    }));
  return h(
    "div.split.controls",
    null,
    state === "playing" &&
      seats.some((seat) => seat.awaited) &&
      commandButton(t("end_wait"), to({ type: "EndWait", round: turn, phase, storyteller })),
    state === "paused" && !view.paused_at && commandButton(t("resume"), to({ type: "ResumeGame" })),
    iconButton("dots", t("manage", { name: t("table", { table }) }), more),
  );
}
