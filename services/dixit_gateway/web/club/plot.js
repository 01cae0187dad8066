// A rating after each game, inside the band of its uncertainty.

/** @import { RatingPoint } from "../wire.js" */
import { h } from "../dom.js";
import { day, rating, t } from "./words.js";

const MOST_DOTS = 40;

/**
 * The drawing stretches to any size, and the labels beside it keep theirs.
 * @param {RatingPoint[]} history at least two
 */
export function plot(history) {
  const [first, last] = [history[0], history[history.length - 1]];
  const lowest = Math.min(...history.map((point) => point.rating - point.uncertainty));
  const highest = Math.max(...history.map((point) => point.rating + point.uncertainty));
  const step = highest - lowest > 600 ? 200 : 100;
  const [low, high] = [Math.floor(lowest / step) * step, Math.ceil(highest / step) * step];
  const levels = Array.from({ length: (high - low) / step + 1 }, (_, index) => high - index * step);

  const y = (/** @type {number} */ value) => (100 * (high - value)) / (high - low);
  /** @type {(point: RatingPoint, side?: number) => string} */
  const at = (point, side = 0) => {
    const x = (100 * (point.games - first.games)) / (last.games - first.games);
    return `${x} ${y(point.rating + side * point.uncertainty)}`;
  };
  const edge = (/** @type {number} */ side) => history.map((point) => at(point, side));
  const dots = history.length <= MOST_DOTS ? history : [last];
  const label = t("plot", { from: rating(first.rating), to: rating(last.rating) });
  return h(
    "figure.plot",
    { dir: "ltr" },
    h(
      "div.levels",
      { "aria-hidden": true },
      levels.map((level) => h("span", null, rating(level))),
    ),
    h(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
      h("path.grid", { d: levels.map((level) => `M0 ${y(level)}H100`).join("") }),
      h("path.band", { d: `M${[...edge(1), ...edge(-1).reverse()].join("L")}Z` }),
      h("path.line", { d: `M${edge(0).join("L")}` }),
      h("path.dots", { d: dots.map((point) => `M${at(point)}h0.001`).join("") }),
    ),
    h("figcaption.split", null, h("bdi", null, day(first.time)), h("bdi", null, day(last.time))),
  );
}
