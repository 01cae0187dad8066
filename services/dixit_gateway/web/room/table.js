// Where the QR code on a table's sign or score slip leads: /t/ID/table/N?round=R#slip=CODE.

import { h } from "../dom.js";
import { newSecret } from "../secrets.js";
import { announcements } from "../tournament/announcements.js";
import { masthead, show } from "../tournament/frame.js";
import { begin, id } from "../tournament/live.js";
import { keep, kept } from "../tournament/tokens.js";
import { roundName, stageOf, t } from "../tournament/words.js";
import { scoreCard, tableAt } from "./reporting.js";
import { r } from "./words.js";

const number = Number(location.pathname.split("/")[4]);
const asked = Number(new URLSearchParams(location.search).get("round"));
const slip = new URLSearchParams(location.hash.slice(1)).get("slip") ?? undefined;

// The host tells one phone from another by its token, so a phone that has none makes one up.
const phone = kept(id, "phone") ?? newSecret();
keep(id, "phone", phone);

begin(kept(id, "entrant") ?? phone);
show("narrow", (view) => {
  const latest = view.draw?.round ?? view.round;
  const round = asked || latest;
  const table = round && round <= latest ? tableAt(round, number) : null;
  const desk = `/t/${id}/score?round=${round}&table=${number}`;
  const keepsScore = kept(id, "organiser") ?? kept(id, "scorekeeper");
  return [
    masthead(view),
    announcements(view.announcements),
    h(
      "section.panel.hero.stack.at-table",
      null,
      round > 0 && h("p.muted", null, roundName(stageOf(view, round), round)),
      h("h2", null, t("table", { table: number })),
      table === null && h("p.muted", null, r("table.none")),
      table?.state === "drawn" && !view.next_round_at && h("p.muted", null, r("me.drawn")),
      table && scoreCard(view, round, table, slip),
    ),
    h(
      "div.row.centred",
      null,
      keepsScore && table?.result && h("a.button.primary", { href: desk }, r("desk.enter")),
      view.you && h("a.button", { href: `/t/${id}/me` }, t("my_page")),
      h("a.button", { href: `/t/${id}` }, t("standings")),
    ),
  ];
});
