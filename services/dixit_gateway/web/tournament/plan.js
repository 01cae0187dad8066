// The preview of a tournament that is being set up.

/** @import { Preview } from "../wire.js" */
import { h } from "../dom.js";
import { unmetNeeds } from "../room/unmet.js";
import { listOf } from "../words.js";
import { tiles } from "./frame.js";
import { counted, figure, roundName, t } from "./words.js";

/** @param {number} minutes */
function length(minutes) {
  if (minutes < 60) return t("minutes", { minutes });
  return t("hours", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

/** @type {(plan: Preview, named: boolean) => import("../dom.js").Child} */
export function planPreview(plan, named) {
  const rounds = plan.rounds.map(({ stage, tables, byes, minutes }, index) => {
    const parts = tables.map(({ count, size, tellings }) =>
      t("plan.tables", { count, number: figure(count), size, turns: size * tellings }),
    );
    if (byes) parts.push(counted("plan.byes", byes));
    return h(
      "li.split",
      null,
      h(
        "div",
        null,
        h("strong", null, roundName(stage, index + 1)),
        h("p.muted.small", null, listOf(parts)),
      ),
      h("span.muted", null, length(minutes)),
    );
  });
  const tables = plan.first_tables.map((names, index) =>
    h("li", null, h("strong", null, t("table", { table: index + 1 })), " ", listOf(names)),
  );
  const repeats = plan.repeats ? counted("plan.repeats", plan.repeats) : t("plan.no_repeats");
  return [
    tiles([t("entrants"), figure(plan.entrants)], [t("plan.length"), length(plan.minutes)]),
    h("ol.plain.results", null, rounds),
    h("p", null, plan.repeats === null ? t("plan.swiss") : repeats),
    unmetNeeds(plan.unmet),
    named &&
      h(
        "details",
        null,
        h("summary", null, t("plan.first")),
        h("ul.plain.stack.small", null, tables),
      ),
  ];
}
