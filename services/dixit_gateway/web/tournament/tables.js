// A round's tables as cards: how far each has got, who is awaited, and for how long.

/** @import { Child } from "../dom.js" */
/** @import { Page } from "./listing.js" */
/** @import { SeatView, TableView } from "../wire.js" */
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { listOf, remaining } from "../words.js";
import { secondsTo } from "./live.js";
import { counted, t } from "./words.js";

const LONG_WAIT_WITHOUT_DEADLINE_SECONDS = 120;

/**
 * @param {Page<TableView> | undefined} page
 * @param {(table: TableView) => Child} [controls]
 */
export function tableCards(page, controls) {
  const cards = page?.rows.map((table) => card(table, controls));
  return [
    !!page?.byes?.length && h("p.muted", null, t("byes", { names: listOf(page.byes) })),
    h("ul.tables.plain", null, cards),
  ];
}

/** @type {(table: TableView, controls?: (table: TableView) => Child) => Child} */
function card(table, controls) {
  const finished = table.state === "finished";
  const waiting = table.state === "playing" && table.seats.some((seat) => seat.awaited);
  const waited = waiting && table.since ? Math.max(0, Math.round(-secondsTo(table.since))) : null;
  const long = table.deadline ? secondsTo(table.deadline) : LONG_WAIT_WITHOUT_DEADLINE_SECONDS;
  const slow = table.trouble || (waited !== null && waited >= long);
  const seats = finished ? table.seats.toSorted((a, b) => b.points - a.points) : table.seats;
  const done = finished ? 1 : table.turns_done / (table.turns ?? Number.POSITIVE_INFINITY);
  const name = t("table", { table: table.table });
  return h(
    "li.panel.table",
    { key: table.table, class: slow ? "slow" : table.state },
    h(
      "div.split",
      null,
      h(
        "h2",
        null,
        table.game ? h("a", { href: `/g/${table.game}`, target: "_blank" }, name) : name,
      ),
      h("span.muted.small", null, progress(table)),
    ),
    h("div.bar", { style: { "--done": done } }),
    h("ul.plain.seats", null, seats.map(seat)),
    table.trouble && h("p.error.small", null, table.trouble),
    waited !== null &&
      h(
        "p.split.small.wait",
        null,
        t.maybe(`waiting.${table.phase}`),
        h("strong", null, remaining(waited)),
      ),
    !finished && controls?.(table),
  );
}

/** @param {TableView} table */
function progress({ state, phase, turns, turns_done, last_turn }) {
  if (state !== "playing" || !phase) return t.maybe(`state.${state}`) ?? state;
  if (last_turn) return t("last_turn");
  const turn = Math.min(turns_done + 1, turns ?? Number.POSITIVE_INFINITY);
  return turns ? t("turn_of", { turn, turns }) : t("turn", { turn });
}

/** @param {SeatView} seat */
function seat({ player, name, points, stand_in_points, no_show, away, awaited }) {
  const note = away ? t("bot_plays") : no_show && t("no_show");
  const stoodIn = counted("stood_in", stand_in_points);
  return h(
    "li",
    { key: player, class: awaited && "awaited" },
    h("bdi", null, name),
    awaited && [icon("clock"), h("span.unseen", null, t("awaited"))],
    note && h("span.badge", null, note),
    h(
      "span.score",
      null,
      stand_in_points > 0 && h("span.muted", { title: stoodIn }, `(+${stand_in_points}) `),
      points,
    ),
  );
}
