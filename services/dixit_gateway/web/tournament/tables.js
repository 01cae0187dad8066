// A round's tables as cards: how far each has got, who is awaited, and for how long.

/** @import { Child } from "../dom.js" */
/** @import { Listing } from "./listing.js" */
/** @import { Page } from "./listing.js" */
/** @import { SeatView, TableView, TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { icon } from "../icons.js";
import { isFlagged, r } from "../room/words.js";
import { listOf, remaining } from "../words.js";
import { secondsTo } from "./live.js";
import { byPlace, hasNoResult, marks, stoodIn } from "./results.js";
import { alphabetical, refusalText, roundName, stageOf, t } from "./words.js";

const LONG_WAIT_WITHOUT_DEADLINE_SECONDS = 120;

/**
 * @param {Page<TableView> | undefined} page
 * @param {(table: TableView) => Child} [controls]
 */
export function tableCards(page, controls) {
  const cards = page?.rows.map((table) => card(table, controls));
  return [
    !!page?.byes?.length &&
      h("p.muted", null, t("byes", { names: listOf(alphabetical(page.byes)) })),
    h("ul.tables.plain", null, cards),
  ];
}

/**
 * A choice of any round so far. Choosing the latest follows the tournament from then on.
 * @type {(view: View, tables: Listing<TableView>) => Child}
 */
export function roundChoice(view, tables) {
  if (view.round < 2) return null;
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    const { round: _, ...more } = tables.more;
    tables.more = Number(target.value) === view.round ? more : { ...more, round: target.value };
    tables.offset = 0;
    redraw();
  };
  const options = Array.from({ length: view.round }, (_, index) => index + 1).map((round) =>
    h("option", { key: round, value: round }, roundName(stageOf(view, round), round)),
  );
  const value = tables.more.round ?? view.round;
  const select = h("select", { value, onchange, "aria-label": t("tables.round") }, options);
  return h("div.choose-round", null, select);
}

/** @param {import("../wire.js").Refused} refused */
const troubleText = (refused) =>
  refused.detail === "waits_its_turn"
    ? refusalText(refused)
    : `${t("trouble")} ${refusalText(refused)}`;

/** @type {(table: TableView, controls?: (table: TableView) => Child) => Child} */
function card(table, controls) {
  const finished = table.state === "finished";
  const waiting = table.state === "playing" && table.seats.some((seat) => seat.awaited);
  const waited = waiting && table.since ? Math.max(0, Math.round(-secondsTo(table.since))) : null;
  const long = table.deadline ? secondsTo(table.deadline) : LONG_WAIT_WITHOUT_DEADLINE_SECONDS;
  const slow = table.trouble || (waited !== null && waited >= long);
  const seats = byPlace(table);
  const done = finished ? 1 : table.turns_done / (table.turns ?? Number.POSITIVE_INFINITY);
  const name = t("table", { table: table.table });
  return h(
    "li.panel.table",
    { key: table.table, class: slow ? "slow" : isFlagged(table) ? "flagged" : table.state },
    h(
      "div.split",
      null,
      h(
        "h2",
        null,
        table.game ? h("a", { href: `/g/${table.game}`, target: "_blank" }, name) : name,
      ),
      h(
        "span.muted.small",
        null,
        r.maybe(`result.${table.result}`) ??
          (hasNoResult(table) ? t("state.no_result") : progress(table)),
      ),
    ),
    h("div.bar", { style: { "--done": done } }),
    h(
      "ul.plain.seats",
      null,
      seats.map((each) => seat(each, finished || !table.in_person)),
    ),
    table.refusal && h("p.error.small", null, troubleText(table.refusal)),
    waited !== null &&
      h(
        "p.split.small.wait",
        null,
        t.maybe(`waiting.${table.phase}`),
        h("strong", null, remaining(waited)),
      ),
    table.result === "unlikely" && h("p.error.small", null, r.maybe(`doubt.${table.doubt}`)),
    (!finished || table.in_person) && controls?.(table),
  );
}

/** @param {TableView} table */
function progress({ state, phase, turns, turns_done, last_turn }) {
  if (state !== "playing" || !phase) return t.maybe(`state.${state}`) ?? state;
  if (last_turn) return t("last_turn");
  const turn = Math.min(turns_done + 1, turns ?? Number.POSITIVE_INFINITY);
  return turns ? t("turn_of", { turn, turns }) : t("turn", { turn });
}

/** @type {(seat: SeatView, hasPoints: boolean) => Child} */
function seat(seat, hasPoints) {
  const { player, name, points, stand_in_points, place, away, awaited } = seat;
  const notes = away ? [t("bot_plays")] : marks(seat);
  return h(
    "li",
    { key: player, class: awaited && "awaited" },
    place && h("span.place", null, place),
    h(
      "div.who",
      null,
      h("bdi", null, name),
      awaited && [icon("clock"), h("span.unseen", null, t("awaited"))],
      notes.map((note) => h("span.badge", null, note)),
    ),
    h(
      "span.score",
      null,
      stand_in_points > 0 && h("span.muted", { title: stoodIn(seat)[0] }, `(+${stand_in_points}) `),
      hasPoints && points,
    ),
  );
}
