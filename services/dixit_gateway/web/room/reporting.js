// A table on a player's phone: who sits there, and reporting or confirming its points.

/** @import { Child } from "../dom.js" */
/** @import { Report, TableView, TournamentView as View } from "../wire.js" */
/** @import { Points } from "./points.js" */
import { closeAllDialogs, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { Listing } from "../tournament/listing.js";
import { live, send } from "../tournament/live.js";
import { t } from "../tournament/words.js";
import { byName, pointsForm, pointsList, resultOf, versionsOf } from "./points.js";
import { lengthOf, r } from "./words.js";

/** @type {Listing<TableView>} */
const listing = new Listing("tables", 1);
// In a small tournament the view brings every change at once. A large one has many phones.
listing.freshSeconds = 6;

/**
 * Undefined until it is known, and null if there is none.
 * @type {(round: number, table: number) => TableView | null | undefined}
 */
export function tableAt(round, table) {
  listing.more = { round: String(round), table: String(table) };
  const { page } = listing;
  if (page?.round !== round) return undefined;
  return page.rows.find((row) => row.table === table) ?? (page.total ? undefined : null);
}

/** @type {(table: TableView, you?: string) => Child} */
export function seatList({ seats }, you) {
  const rows = seats.map(({ name }, seat) =>
    h(
      "li",
      { key: name, class: name === you && "you" },
      h("bdi", null, name),
      seat === 0 && h("span.badge", null, r("tells_first")),
    ),
  );
  return h("ol.plain.tally", null, rows);
}

/**
 * @param {View} view
 * @param {number} round
 * @param {TableView} table
 * @param {string} [slip] the code from the table's score slip
 */
export function scoreCard(view, round, table, slip) {
  const { seats, reports, state, result } = table;
  const you = view.you?.name;
  const own = reports.find((report) => report.yours);
  const mayReport = you ? seats.some((seat) => seat.name === you) : !!slip;
  if (state === "drawn" || !table.in_person) return seatList(table, you);

  /** @type {(player: string, points: Points) => Promise<void>} */
  const report = async (player, points) => {
    const said = { round, table: table.table, points: byName(seats, points), slip, player };
    if (await send({ type: "ReportResult", ...said })) closeAllDialogs();
  };
  /** @param {(player: string) => void} then */
  const asWhom = (then) => {
    const known = you ?? own?.name;
    if (known) then(known);
    else askWho(table, then);
  };
  /** @type {(selector: string, label: string, given: Points) => Child} */
  const typing = (selector, label, given) => {
    const form = (/** @type {string} */ player) =>
      openDialog(() => ({
        title: t("table", { table: table.table }),
        body: pointsForm(seats, given, r("report.send"), (points) => report(player, points)),
      }));
    return mayReport && h(selector, { onclick: () => asWhom(form) }, label);
  };
  /** @param {Report} said */
  const version = (said) => {
    const agree = () => asWhom((player) => report(player, said.points));
    return h(
      "div.stack.version",
      { key: said.name },
      h("h3", null, said.yours ? r("report.yours") : r("report.says", { name: said.name })),
      pointsList(seats, said.points, versionsOf(table)),
      said.doubt && h("p.note", null, r.maybe(`doubt.${said.doubt}`)),
      mayReport &&
        String(said.points) !== String(own?.points) &&
        h("button.primary", { onclick: agree, disabled: live.busy }, r("report.right")),
    );
  };

  if (state === "finished") {
    return [
      h("p", { role: "status" }, r.maybe(`result.${result}`)),
      pointsList(seats, resultOf(table), versionsOf(table)),
      result === "disputed" && h("p.note", null, r("report.objected")),
      typing("button.quiet.link", r("report.object"), resultOf(table)),
    ];
  }
  const how = !mayReport && h("p.muted.small", null, r("report.how"));
  if (!reports.length) {
    const length = h("p.muted", null, lengthOf(view, table));
    return [length, seatList(table, you), typing("button.primary", r("report"), []), how];
  }
  const next = result === "disputed" ? "report.disputed" : own ? "report.waiting" : "report.check";
  return [
    mayReport ? h("p.note", { role: "status" }, r(next)) : how,
    reports.map(version),
    typing("button", r("report.wrong"), (own ?? reports[0]).points),
  ];
}

/** @type {(table: TableView, then: (player: string) => void) => void} */
function askWho({ seats, reports }, then) {
  const left = seats.filter(({ name }) => !reports.some((report) => report.name === name));
  const close = openDialog(() => ({
    title: r("report.who"),
    body: left.map(({ name }) => {
      const onclick = () => {
        close();
        then(name);
      };
      return h("button", { onclick }, h("bdi", null, name));
    }),
  }));
}
