// A club's evenings, the latest first.

/** @import { EveningsPage, EveningView } from "../wire.js" */
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { downloads, empty, loading, memberLink, show } from "./frame.js";
import { Listing } from "./listing.js";
import { href } from "./live.js";
import { eveningButtons } from "./planning.js";
import { counted, day, t } from "./words.js";

/** @type {Listing<EveningsPage>} */
const evenings = new Listing("/evenings", 24);

/** @param {EveningView} evening */
function card({ tournament, name, time, begun, ended, players, winners }) {
  const link = h("a", { href: href(`/evenings/${tournament}`) }, h("bdi", null, name));
  return h(
    "li.panel.table",
    { key: tournament },
    h("h3", null, link),
    h("p.muted.small", null, `${day(time)} · ${counted("players", players)}`),
    !ended && h("p", null, h("span.badge", null, t(begun ? "evening.playing" : "evening.waiting"))),
    winners.map((winner) =>
      h("p.winner", null, icon("crown"), h("span.unseen", null, t("winner")), memberLink(winner)),
    ),
  );
}

show((view) => {
  const { page } = evenings;
  if (!page) return loading();
  return [
    h("div.split", null, h("h2", null, t("evenings.title")), view.organiser && eveningButtons()),
    evenings.controls(false),
    page.total
      ? [h("ul.tables.plain", null, page.rows.map(card)), downloads("evenings")]
      : empty(t("evenings.empty"), t("evenings.empty.about")),
  ];
});
