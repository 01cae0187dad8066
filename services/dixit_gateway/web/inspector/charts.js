// Plots, made of plain elements so that they fit any width and run either way.

/** @import { Waits } from "../wire.js" */
import { h } from "../dom.js";
import { t } from "./words.js";

/** @type {[unit: string, seconds: number, from: number][]} */
const UNITS = [
  ["day", 86400, 2 * 86400],
  ["hour", 3600, 2 * 3600],
  ["minute", 60, 120],
  ["second", 1, 1],
  ["millisecond", 0.001, 0],
];

/** @param {number} count */
export const number = (count) => count.toLocaleString(t.locale);

/** @param {number} share */
export const percent = (share) =>
  share.toLocaleString(t.locale, { style: "percent", maximumFractionDigits: share < 0.1 ? 1 : 0 });

/** @param {number} seconds */
function time(seconds) {
  const [unit, size] = UNITS.find(([, , from]) => seconds >= from) ?? UNITS[0];
  const options = { style: /** @type {const} */ ("unit"), unit, maximumSignificantDigits: 2 };
  return (seconds / size).toLocaleString(t.locale, options);
}

/** @typedef {{name: string, parts: [kind: string, count: number][]}} Column */

/**
 * Stacked columns. The one under the pointer, or a finger, tells its total.
 * @param {string} label
 * @param {Column[]} columns
 */
export function columnChart(label, columns) {
  const totals = columns.map(({ parts }) => parts.reduce((sum, [, count]) => sum + count, 0));
  const most = Math.max(...totals, 1);
  // An even top, so that the line half-way up is at a whole number.
  const step = Math.max(10 ** Math.floor(Math.log10(most / 2)), 2);
  const top = Math.ceil(most / step) * step;
  const told = columns.map(({ name }, place) => `${name}: ${number(totals[place])}`);
  const ends = new Set([columns[0].name, columns[columns.length - 1].name]);
  return h(
    "div.chart",
    { role: "img", "aria-label": `${label}. ${told.filter((_, at) => totals[at]).join("; ")}` },
    h(
      "div.scale",
      null,
      [top, top / 2, 0].map((mark) => h("span", null, number(mark))),
    ),
    h(
      "div.columns",
      null,
      columns.map(({ parts }, place) =>
        h(
          "div.column",
          { "data-told": told[place] },
          parts.map(
            ([kind, count]) =>
              count > 0 && h("i", { class: kind, style: { height: `${(100 * count) / top}%` } }),
          ),
        ),
      ),
    ),
    h(
      "div.ends",
      null,
      Array.from(ends, (name) => h("span", null, name)),
    ),
  );
}

/**
 * Each row has a bar to its median, and a paler one to its 90th percentile.
 * @param {string} title
 * @param {Waits[]} rows
 * @param {(name: string) => string} nameOf
 */
export function waitsChart(title, rows, nameOf) {
  const longest = Math.max(...rows.map(({ p90 }) => p90));
  const width = (/** @type {number} */ seconds) => ({ width: `${(100 * seconds) / longest}%` });
  const headings = [t("median"), percent(0.9), percent(0.99)];
  return h(
    "section.panel.stack",
    { "aria-label": title },
    h("h2", null, title),
    rows.length
      ? h(
          "table.waits",
          null,
          h(
            "thead",
            null,
            h(
              "tr",
              null,
              h("td"),
              headings.map((text) => h("th.number", { scope: "col" }, text)),
            ),
          ),
          h(
            "tbody",
            null,
            rows.map(({ name, median, p90, p99 }) =>
              h(
                "tr",
                null,
                h(
                  "th",
                  { scope: "row" },
                  nameOf(name),
                  h(
                    "span.bar",
                    null,
                    h("i.pale", { style: width(p90) }),
                    h("i", { style: width(median) }),
                  ),
                ),
                [median, p90, p99].map((seconds) => h("td.number", null, time(seconds))),
              ),
            ),
          ),
        )
      : h("p.muted", null, t("tooFew")),
  );
}
