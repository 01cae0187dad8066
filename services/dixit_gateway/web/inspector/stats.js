// Games a day, waits, abandonment, and the cards that are found too seldom or too often.

/** @import { CardStats, Day, Stats } from "../wire.js" */
import { h } from "../dom.js";
import { field, meanwhile } from "./asking.js";
import { fetchCaptions, picture } from "./captions.js";
import { columnChart, number, percent, waitsChart } from "./charts.js";
import { t } from "./words.js";

const OUTCOMES = /** @type {const} */ ([
  "finished",
  "abandoned",
  "deserted",
  "never_started",
  "unfinished",
]);
const USUAL_DAYS = 30;
const DAYS = [7, USUAL_DAYS, 90, 365];
const ROUNDS_PLOTTED = 30;

/**
 * @param {any} answer
 * @param {() => void} changed
 * @param {() => void} redraw
 */
export function statistics(answer, changed, redraw) {
  /** @type {[string, string][]} */
  const periods = DAYS.map((days) => [
    days === USUAL_DAYS ? "" : String(days),
    days.toLocaleString(t.locale, { style: "unit", unit: "day", unitDisplay: "long" }),
  ]);
  return [
    h(
      "section.panel.filters",
      { role: "search" },
      field(changed, "days", t("period"), periods),
      field(changed, "tournament", t("tournament")),
      field(changed, "adapter", t("adapter")),
    ),
    meanwhile(answer) ??
      (answer.games ? plots(answer, redraw) : h("p.muted", { role: "status" }, t("noGames"))),
  ];
}

/**
 * @param {Stats} stats
 * @param {() => void} redraw
 */
function plots(stats, redraw) {
  const { seldom, often, found } = stats.cards;
  for (const { deck } of [...seldom, ...often])
    fetchCaptions(deck).then((news) => news && redraw());
  return [
    gamesADay(stats),
    h(
      "div.plots.three",
      null,
      waitsChart(t("waitsForPlayers"), stats.phases, (name) => t.maybe(`phase.${name}`) ?? name),
      waitsChart(t("waitsForServices"), stats.services, (name) => name),
      abandonment(stats),
    ),
    h("div.plots", null, cards(t("seldom"), seldom), cards(t("often"), often)),
    found != null && h("p.muted.small", null, t("aboutCards", { share: percent(found) })),
  ];
}

/** @param {Stats} stats */
function gamesADay({ days, games, outcomes }) {
  const dates = new Intl.DateTimeFormat(t.locale, { dateStyle: "medium", timeZone: "UTC" });
  /** @type {(day: Day) => import("./charts.js").Column} */
  const column = (day) => ({
    name: dates.format(new Date(day.date)),
    parts: OUTCOMES.map((outcome) => [outcome, day.outcomes[outcome]]),
  });
  return h(
    "section.panel.stack",
    { "aria-label": t("gamesADay") },
    h("h2", null, t("gamesADay")),
    columnChart(t("gamesADay"), days.map(column)),
    h(
      "ul.plain.row.legend",
      null,
      h("li", null, t("games"), h("b", null, number(games))),
      OUTCOMES.map((outcome) =>
        h(
          "li",
          null,
          h("i", { class: outcome }),
          t(`outcome.${outcome}`),
          h("b", null, number(outcomes[outcome])),
        ),
      ),
    ),
  );
}

/** @param {Stats} stats */
function abandonment({ abandonment: { share, by_round } }) {
  /** @type {import("./charts.js").Column[]} */
  const columns = by_round.slice(0, ROUNDS_PLOTTED).map((count, before) => {
    const later = before === ROUNDS_PLOTTED - 1 ? by_round.slice(ROUNDS_PLOTTED) : [];
    return {
      name: t("round", { round: before + 1 }) + (later.length ? "+" : ""),
      parts: [count, ...later].map((games) => ["abandoned", games]),
    };
  });
  return h(
    "section.panel.stack.abandonment",
    { "aria-label": t("abandonment") },
    h("h2", null, t("abandonment")),
    share == null
      ? h("p.muted", null, t("tooFew"))
      : h("p", null, t("givenUp", { share: percent(share) })),
    columns.length > 0 && columnChart(t("abandonment"), columns),
  );
}

/**
 * @param {string} title
 * @param {CardStats[]} listed
 */
function cards(title, listed) {
  /** @param {CardStats} stats */
  const one = ({ card, deck, found, told, beyond_chance }) =>
    h(
      "li",
      { key: card },
      picture(deck, card),
      h("b", { class: beyond_chance && "sure" }, percent(found), beyond_chance && " !"),
      h("span.muted", null, t("timesTold", { number: told })),
    );
  return h(
    "section.panel.stack",
    { "aria-label": title },
    h("h2", null, title),
    listed.length ? h("ul.plain.outliers", null, listed.map(one)) : h("p.muted", null, t("tooFew")),
  );
}
