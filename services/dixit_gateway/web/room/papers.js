// What is printed: table signs, score slips, the seating list and entrants' cards.

/** @import { Child } from "../dom.js" */
/** @import { Link, Refused, TableView, TournamentView as View } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { answerTo, qrDrawing } from "../table/sharing.js";
import { id } from "../tournament/live.js";
import { alphabetical, roundName, stageOf, t } from "../tournament/words.js";
import { lengthOf, r } from "./words.js";

/** @type {Map<string, {size: number, path: string} | undefined>} */
const codes = new Map();
let queue = Promise.resolve();

export const codesAreDrawn = () => codes.size > 0 && [...codes.values()].every(Boolean);

/** The host draws one code at a time for a caller, so they are asked for in turn. @param {string} path */
function code(path) {
  /** @type {{url: string | null} | null | undefined} */
  const site = answerTo("/site");
  if (!site) return qrDrawing();
  const link = `${(site.url ?? location.origin).replace(/\/$/, "")}/t/${id}${path}`;
  if (!codes.has(link)) {
    codes.set(link, undefined);
    queue = queue.then(async () => {
      /** @type {{size: number, path: string} | Refused} */
      const answer = await insist("/qr", { body: link });
      if (!isRefused(answer)) codes.set(link, answer);
      redraw();
    });
  }
  return qrDrawing(codes.get(link));
}

/** @param {View} view */
const event = (view) => h("p.event", { dir: "auto" }, view.name);

/** @type {(view: View, table: number) => Child} */
export const sign = (view, table) =>
  h(
    "article.sign",
    { key: table },
    h("h2", { "aria-label": t("table", { table }), class: table > 99 && "long" }, table),
    h("div", null, event(view), code(`/table/${table}`), h("p", null, r("paper.sign"))),
  );

/** @type {(view: View, round: number, table: TableView) => Child} */
export function slip(view, round, table) {
  const rows = table.seats.map(({ name }, seat) => {
    const first = seat === 0 && [" ", h("small", null, `(${r("tells_first")})`)];
    return h("tr", null, h("th", { scope: "row" }, h("bdi", null, name), first), h("td", null));
  });
  const head = h("tr", null, h("th", null, lengthOf(view, table)), h("th", null, t("points")));
  const title = { round: roundName(stageOf(view, round), round), table: table.table };
  return h(
    "article.slip",
    { key: table.table },
    h(
      "div",
      null,
      event(view),
      h("h2", null, r("desk.title", title)),
      h("table", null, h("thead", null, head), h("tbody", null, rows)),
    ),
    h(
      "div.reporting",
      null,
      code(`/table/${table.table}?round=${round}#slip=${table.slip}`),
      h("p", null, r("paper.slip")),
      h("p", null, r("paper.signatures")),
      h("div.signatures", null, h("span", null), h("span", null)),
    ),
  );
}

/** @type {(view: View, round: number, tables: TableView[], byes: string[]) => Child} */
export function list(view, round, tables, byes) {
  /** @type {Map<string, string | number>} */
  const where = new Map(byes.map((name) => [name, t("bye")]));
  for (const { table, seats, in_person } of tables) {
    for (const { name } of seats) where.set(name, in_person ? table : r("online"));
  }
  const rows = alphabetical([...where.keys()]).map((name) =>
    h("li", null, h("bdi", null, name), h("strong", null, where.get(name))),
  );
  const title = t("phase.seating", { round: roundName(stageOf(view, round), round) });
  const heading = h("div", null, event(view), h("h2", null, title), h("p", null, r("paper.list")));
  return h("article.list", null, h("header", null, heading, code("")), h("ul.plain", null, rows));
}

/** @type {(view: View, link: Link) => Child} */
export const card = (view, { name, token }) =>
  h(
    "article.badge-card",
    { key: name },
    h("div", null, event(view), h("h2", { dir: "auto" }, name), h("p", null, r("paper.card"))),
    code(`/me#token=${token}`),
  );
