// Typing in the results of tables with a box, by keyboard alone if need be.

/** @import { Child } from "../dom.js" */
/** @import { Page } from "../tournament/listing.js" */
/** @import { Refused, TablesPage, TableView, TournamentView as View } from "../wire.js" */
/** @import { Points } from "./points.js" */
import { insist, isRefused } from "../api.js";
import { closeAllDialogs, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { textField } from "../forms.js";
import { clearErrors, clearNews, notify } from "../notices.js";
import { api, live, send } from "../tournament/live.js";
import { refusalText, roundName, stageOf, t } from "../tournament/words.js";
import { byName, pointsForm, pointsList, resultOf, versionsOf } from "./points.js";
import { isFlagged, r } from "./words.js";

/** @param {number} round */
const nameOf = (round) => roundName(stageOf(/** @type {View} */ (live.view), round), round);

/** @type {(round: number, table: number) => Promise<TableView | Refused>} */
async function read(round, table) {
  /** @type {TablesPage | Refused} */
  const page = await insist(`${api}/tables?round=${round}&table=${table}`, { token: live.token });
  const row = isRefused(page) ? undefined : page.rows[0];
  if (row?.result) return row;
  const detail = row && !row.in_person ? "plays_online" : "no_such_table";
  return { type: "Refused", code: "wrong_round", message: "", detail, values: { round, table } };
}

/** @type {(round: number, table: number) => Promise<void>} */
export async function openTable(round, table) {
  const found = await read(round, table);
  if (isRefused(found)) notify(refusalText(found), true);
  else enter(round, found);
}

/** @type {(round: number, table: TableView) => void} */
function enter(round, table) {
  const { seats, reports, result, doubt } = table;
  const hasResult = table.state === "finished";
  let given = hasResult ? resultOf(table) : result === "reported" ? reports[0].points : [];
  const save = async (/** @type {Points} */ points) => {
    const entered = { round, table: table.table, points: byName(seats, points) };
    if (await send({ type: "EnterResult", ...entered, ask_first: !hasResult })) {
      closeAllDialogs();
      notify(r("desk.saved", { table: table.table }));
    }
  };
  const versions = reports.map(({ name, points }) => {
    const use = () => {
      given = points;
      redraw();
    };
    return h(
      "div.stack.version",
      null,
      h("h3", null, r("report.says", { name })),
      pointsList(seats, points, versionsOf(table)),
      h("button", { onclick: use }, r("desk.use")),
    );
  });
  clearErrors();
  clearNews();
  openDialog(() => ({
    title: r("desk.title", { round: nameOf(round), table: table.table }),
    body: [
      result === "unlikely" && h("p.note", null, r.maybe(`doubt.${doubt}`), " ", r("desk.settle")),
      result === "reported" && h("p.muted", null, r("report.says", { name: reports[0].name })),
      pointsForm(seats, given, r("desk.save"), save),
      result === "disputed" && h("div.versions", null, versions),
    ],
  }));
}

/** The field that a scorekeeper comes back to after each slip. @param {Page<TableView>} [page] */
export function tableField(page) {
  const round = page?.round;
  if (!round) return null;
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const number = Number(new FormData(form).get("table"));
    form.reset();
    // A quick typist goes straight on to the points, so a table that is at hand opens at once.
    const known = page.rows.find((row) => row.table === number && row.result);
    if (known) enter(round, known);
    else openTable(round, number);
  };
  // A closing dialog gives the focus back, but Chromium then takes no typing without a selection.
  const onfocus = (/** @type {{target: HTMLInputElement}} */ { target }) => target.select();
  const props = { name: "table", type: "number", min: 1, max: 9999, required: true, onfocus };
  return h(
    "form.panel.desk",
    { onsubmit },
    textField(r("desk.table"), props),
    h("button", null, r("desk.enter")),
    h("p.muted.small", null, r("desk.keys")),
  );
}

/** @type {(round: number, table: TableView) => Child} */
export function enterButton(round, table) {
  const label = table.state === "finished" && !isFlagged(table) ? "desk.correct" : "desk.enter";
  const name = `${r(label)}: ${t("table", { table: table.table })}`;
  return h("button", { onclick: () => enter(round, table), "aria-label": name }, r(label));
}

/** Results of any round that need a look. @param {View} view */
export function flags(view) {
  const buttons = view.flags.map(({ round, table, why }) => {
    const text = r("desk.flag", {
      round: nameOf(round),
      table,
      why: r.maybe(`result.${why}`) ?? "",
    });
    return h("button.flag", { key: text, onclick: () => openTable(round, table) }, text);
  });
  return h("div.row.flags", { "aria-live": "polite" }, buttons);
}
