// Who did what, for organisers.

import { isolated } from "../catalogue.js";
/** @import { Act, TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { Listing } from "../tournament/listing.js";
import { figure, roundName, stageOf, t } from "../tournament/words.js";
import { r } from "./words.js";

/** @type {Listing<Act>} */
const acts = new Listing("history", 50);
const when = new Intl.DateTimeFormat(t.locale, { dateStyle: "short", timeStyle: "short" });

/** @type {(view: View, act: Act) => import("../dom.js").Child} */
function row(view, { number, time, what, role, by, round, table, names = [], points }) {
  const name = round && roundName(stageOf(view, round), round);
  const where = name && table ? r("desk.title", { round: name, table }) : name;
  const people = names.map((name, seat) => {
    const own = points?.[seat];
    if (own === undefined) return isolated(name);
    return `${isolated(name)} ${own === null ? t("no_show") : figure(own)}`;
  });
  return h(
    "tr",
    { key: number },
    h("td.muted.small", null, when.format(new Date(time))),
    h("td", null, by && [h("bdi", null, by), " "], h("span.badge", null, r.maybe(`role.${role}`))),
    h(
      "td",
      null,
      h("strong", null, r.maybe(`act.${what}`) ?? what),
      h("p.muted.small", null, [where, ...people].filter(Boolean).join(" · ")),
    ),
  );
}

/** @param {View} view */
export function history(view) {
  const head = /** @type {const} */ (["when", "who", "what"]).map((column) =>
    h("th", null, r(`history.${column}`)),
  );
  const body = h(
    "tbody",
    null,
    acts.page?.rows.map((act) => row(view, act)),
  );
  const table = h("table.history", null, h("thead", null, h("tr", null, head)), body);
  return [h("div.split", null, acts.controls()), h("div.panel", null, table)];
}
