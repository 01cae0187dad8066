// A season's standings.

/** @import { ClubView, SeasonPage, SeasonResult, SeasonStanding } from "../wire.js" */
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { downloads, empty, loading, memberLink, ranks, show } from "./frame.js";
import { Listing } from "./listing.js";
import { href } from "./live.js";
import { counted, figure, points, t } from "./words.js";

const RESULTS_SHOWN = 12;

/** @type {Listing<SeasonPage>} */
const standings = new Listing("/season");

/** @param {SeasonResult} result */
function chip({ tournament, place, players, points: earned, counts }) {
  const values = { place: figure(place), players: figure(players), points: points(earned) };
  const label = t(counts ? "result.counts" : "result.dropped", values);
  const shown = figure(Math.round(earned));
  const props = { href: href(`/evenings/${tournament}`), "aria-label": `${shown} · ${label}` };
  const kind = !counts ? "dropped" : place === 1 && "won";
  return h("a", { ...props, title: label, class: kind }, shown);
}

/** @param {SeasonStanding} row */
function standing(row) {
  const results = h("div.earned", null, row.results.slice(-RESULTS_SHOWN).map(chip));
  return h(
    "tr",
    { key: row.member, class: row.rank <= 3 && "podium" },
    h("td.rank.number", null, figure(row.rank)),
    h("th", { scope: "row" }, memberLink(row), h("div.cramped", null, results)),
    h("td.roomy", null, results),
    h("td.number.muted.roomy", null, figure(row.results.length)),
    h("td.number.points", null, points(row.points)),
  );
}

/** @type {(view: ClubView, page: SeasonPage) => import("../dom.js").Child} */
function choice({ seasons }, { season }) {
  if (seasons.length === 1) return h("h2", { dir: "auto" }, season.name);
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    [standings.more, standings.offset] = [{ season: target.value }, 0];
    redraw();
  };
  const options = seasons.map((each) => h("option", { value: each.season }, each.name)).reverse();
  const value = String(standings.more.season ?? season.season);
  return h("select.season", { "aria-label": t("season"), value, onchange }, options);
}

show((view) => {
  const { page } = standings;
  if (!page) return loading();
  /** @type {[string, string?][]} */
  const headings = [
    [t("rank"), "number"],
    [t("member")],
    [t("results"), "roomy"],
    [t("evenings.title"), "number roomy"],
    [t("points"), "number"],
  ];
  return [
    h("div.split", null, choice(view, page), standings.controls()),
    page.total || standings.find
      ? ranks(headings, page.rows.map(standing))
      : empty(t("season.empty"), t("season.empty.about")),
    h("p.muted.small", null, counted("season.about", page.season.best)),
    page.total > 0 && downloads("season", { season: String(page.season.season) }),
  ];
});
