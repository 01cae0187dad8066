// The organiser's page for printing.

/** @import { Child } from "../dom.js" */
/** @import { Link, TableView, TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { textField } from "../forms.js";
import { onlyHere } from "../table/sharing.js";
import { deadEnd, show, tabs } from "../tournament/frame.js";
import { Listing } from "../tournament/listing.js";
import { begin, id, linked } from "../tournament/live.js";
import { kept } from "../tournament/tokens.js";
import { t } from "../tournament/words.js";
import { card, codesAreDrawn, list, sign, slip } from "./papers.js";
import { r } from "./words.js";

const KINDS = /** @type {const} */ (["signs", "slips", "list", "cards"]);
// Each sheet has a code, and the host draws only so many in a burst.
const MOST_AT_ONCE = 120;

/** @type {Listing<TableView>} */
const tables = new Listing("tables", MOST_AT_ONCE);
/** @type {Listing<Link>} */
const links = new Listing("links", MOST_AT_ONCE);
let kind = KINDS.find((kind) => kind === new URLSearchParams(location.search).get("what"));
/** @type {number | undefined} */
let signs;

/** @type {(view: View) => [controls: Child, papers: Child[]]} */
function chosen(view) {
  if (kind === "cards") {
    const rows = links.page?.rows.filter((link) => link.token) ?? [];
    return [links.controls(), rows.map((link) => card(view, link))];
  }
  if (kind === "slips" || kind === "list") {
    const round = view.draw?.round ?? view.round;
    if (!round) return [h("p.note", null, r("print.seat_first")), []];
    tables.more = { round: String(round) };
    const page = tables.page?.round === round ? tables.page : undefined;
    const rows = page?.rows ?? [];
    const stale = view.draw?.stale && h("p.note", null, t("refused.draw_is_stale"));
    const slips = rows.filter((table) => table.slip).map((table) => slip(view, round, table));
    const papers = kind === "list" ? page && [list(view, round, rows, page.byes ?? [])] : slips;
    return [[stale, tables.controls()], papers ?? []];
  }
  const usual = view.boxes || Math.ceil((view.in_room || view.entrants) / view.setup.table_size);
  const count = Math.min(signs ?? usual, 999);
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    signs = Math.max(0, Math.floor(Number(target.value)));
    redraw();
  };
  const field = textField(r("print.tables"), { type: "number", min: 1, value: usual, oninput });
  return [field, Array.from({ length: count }, (_, index) => sign(view, index + 1))];
}

begin(linked ?? kept(id, "organiser"));
show("printing", (view) => {
  if (!view.organiser) return deadEnd(t("link.dead.organiser"));
  const [controls, papers] = chosen(view);
  const choose = (/** @type {typeof KINDS[number]} */ next) => {
    kind = next;
    redraw();
  };
  const ready = papers.length > 0 && codesAreDrawn();
  return [
    h(
      "div.stack.on-screen",
      null,
      h(
        "div.split",
        null,
        h("h1", { dir: "auto" }, view.name),
        h("a", { href: `/t/${id}/organise` }, t("dashboard")),
      ),
      tabs(
        KINDS.map((kind) => [kind, r(`print.${kind}`)]),
        kind ?? "signs",
        choose,
      ),
      onlyHere(),
      h(
        "div.row.print-controls",
        null,
        controls,
        h("button.primary", { onclick: () => print(), disabled: !ready }, r("print")),
      ),
      !papers.length && h("p.muted", null, r("print.nothing")),
    ),
    papers.length > 0 && h("div.paper", { key: kind, class: kind ?? "signs" }, papers),
  ];
});
