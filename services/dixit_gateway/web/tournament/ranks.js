// The standings as a table.

/** @import { Standing } from "../wire.js" */
import { h } from "../dom.js";
import { counted, figure, ordinal, t } from "./words.js";

const aligned = new Intl.NumberFormat(t.locale, { minimumFractionDigits: 2 }).format;

/** @param {Standing[]} rows */
export function ranks(rows) {
  const head = [
    h("th.number", null, t("rank")),
    h("th", null, t("name")),
    h("th.optional", null, t("places")),
    h("th.number", null, t("points")),
    h("th.number.tie-break", { title: t("share.about") }, t("share")),
    h("th.number.tie-break", { title: t("opponents.about") }, t("opponents")),
  ];
  return h(
    "table.ranks",
    null,
    h("thead", null, h("tr", null, head)),
    h("tbody", null, rows.map(rank)),
  );
}

/** @param {Standing} row */
function rank(row) {
  const ranked = row.ranked && row.games.length + row.bye_rounds.length > 0;
  const stoodIn = row.games.reduce((sum, game) => sum + game.stand_in_points, 0);
  const closing = row.games.find((game) => game.stage === row.reached);
  const notes = [
    row.reached !== "qualifying" &&
      (closing?.place && !closing.no_show && row.ranked
        ? t(`placed.${row.reached}`, { place: ordinal(closing.place) })
        : t(`reached.${row.reached}`)),
    row.ahead_by === "lot" && t("by_lot"),
    row.out && t.maybe(`out.${row.out}`),
    row.penalty !== 0 && t("penalty", { points: figure(-row.penalty) }),
    stoodIn > 0 && counted("stood_in", stoodIn),
  ].filter(Boolean);
  return h(
    "tr",
    { key: row.entrant, class: row.out ? "out" : ranked && row.rank <= 3 && "podium" },
    h("td.number.rank", null, ranked ? figure(row.rank) : "–"),
    h(
      "th",
      { scope: "row" },
      h("bdi", null, row.name),
      notes.map((note) => [" ", h("span.badge", null, note)]),
    ),
    h("td.optional", null, h("div.places", null, places(row))),
    h("td.number.points", null, aligned(row.points)),
    h("td.number.tie-break", null, ranked && aligned(row.share)),
    h("td.number.tie-break", null, ranked && aligned(row.opponents)),
  );
}

/** @param {Standing} row */
function places(row) {
  const byes = row.bye_rounds.map((round) => ({ round, text: t("bye"), title: "", won: false }));
  const games = row.games.map(({ round, place, no_show }) => ({
    round,
    text: no_show ? "×" : place || "–",
    title: no_show ? t("no_show") : place ? ordinal(place) : t("no_result"),
    won: place === 1,
  }));
  return [...byes, ...games]
    .sort((one, other) => one.round - other.round)
    .map(({ text, title, won }) => h("span", { title, class: won && "won" }, text));
}
