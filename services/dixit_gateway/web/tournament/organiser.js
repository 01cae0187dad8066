// The organiser's dashboard.

import { isRefused } from "../api.js";
/** @import { Standing, TournamentView as View } from "../wire.js" */
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { TEXT_CHARACTERS, textField } from "../forms.js";
import { flags } from "../room/desk.js";
import { drawn, seatOrStart, takeBack } from "../room/draw.js";
import { history } from "../room/history.js";
import { admissionFields, timesButton } from "../room/setup.js";
import { timetable } from "../room/times.js";
import { unmetNeeds } from "../room/unmet.js";
import { announcements } from "./announcements.js";
import { askFor, careful, commandButton } from "./asking.js";
import { floor } from "./directing.js";
import { champion, deadEnd, masthead, rulings, show, tabs } from "./frame.js";
import { downloads, handOuts } from "./handing-out.js";
import { wayToTable } from "./leading.js";
import { Listing } from "./listing.js";
import { begin, id, linked, live, send } from "./live.js";
import { people } from "./people.js";
import { ranks } from "./ranks.js";
import { setupFields } from "./setup.js";
import { kept } from "./tokens.js";
import { watch } from "./watching.js";
import { counted, figure, t } from "./words.js";

/** @typedef {keyof typeof CONTENT} Tab */

/** @type {Record<View["phase"], Tab>} */
const TAB_OF_PHASE = {
  drawn: "seating",
  entry: "entrants",
  playing: "tables",
  break: "standings",
  ended: "standings",
};
/** @type {Listing<Standing>} */
const standings = new Listing("standings", 50);
/** @type {{tab: Tab, phase: string} | undefined} A choice lasts until the phase changes. */
let chosen;

/** @param {View} view */
function commands(view) {
  const { phase, next_stage, round } = view;
  const start = () => send({ type: "StartRound", round: round + 1 });
  const blocked = !!(view.obstacle || view.paused_at) || live.busy;
  const text = textField(t("announce.text"), { name: "text", maxlength: TEXT_CHARACTERS });
  const announce = () => askFor(t("announce"), text, ({ text }) => ({ type: "Announce", text }));
  const timed = phase === "playing" && !view.time_called;
  const between = phase !== "playing" && next_stage;
  const counts = { number: figure(view.present), total: figure(view.entrants) };
  const ready = view.setup.check_in ? t("checked_in", counts) : counted("ready", view.present);
  return h(
    "section.panel.commands",
    { "aria-label": t("commands") },
    between && [
      seatOrStart(
        view,
        h(
          "button.primary",
          { onclick: start, disabled: blocked },
          t(`start.${next_stage}`, { round: round + 1 }),
        ),
      ),
      h(
        "p.muted",
        null,
        view.obstacle
          ? t("refused.too_few_players", { least: view.smallest_table ?? 0, present: view.present })
          : ready,
      ),
    ],
    view.paused_at
      ? h("button.primary", { onclick: () => send({ type: "ResumeTournament" }) }, t("resume"))
      : (phase === "playing" || view.next_round_at) &&
          commandButton(t("pause"), { type: "PauseTournament" }),
    timed &&
      view.round_ends_at &&
      commandButton(t("extend"), {
        type: "ExtendRound",
        seconds: 300,
        ends_at: view.round_ends_at,
      }),
    timed && careful("call_time", () => send({ type: "CallTime", round })),
    phase === "playing" && takeBack(view),
    h(
      "div.row.trailing",
      null,
      h("button", { onclick: announce }, t("announce")),
      phase !== "ended" && h("button", { onclick: settings }, t("settings")),
    ),
  );
}

function settings() {
  openDialog(() => {
    const view = /** @type {View} */ (live.view);
    const { setup, stage } = view;
    const change = (/** @type {object} */ changes) =>
      send({ type: "ChangeSetup", ...changes, ask_first: true });
    /** @type {(...names: string[]) => import("../dom.js").Child} */
    const fields = (...names) => setupFields({ ...setup }, change, ...names);
    return {
      title: t("settings"),
      body: [
        h("p.muted", null, t("settings.text")),
        h(
          "fieldset.stack",
          // Drawn anew after a refusal, so that a field never shows a value that was not taken.
          { key: live.refusals, "aria-busy": live.busy },
          h("div", null, fields("in_person", "check_in", "auto_start", "sign_up")),
          admissionFields(setup, change),
          h(
            "div.fields",
            null,
            (stage ?? "qualifying") === "qualifying" && fields("rounds", "finish"),
            fields("round_seconds", "break_seconds"),
            fields("clue_seconds", "submit_seconds", "vote_seconds"),
          ),
        ),
        timesButton(view),
        view.phase === "break" && takeBack(view),
        careful("end", () => send({ type: "EndTournament" })),
      ],
    };
  });
}

/** @param {View} view */
function results(view) {
  const rows = standings.page?.rows ?? [];
  return [
    h(
      "div.split",
      null,
      h("div.row", null, h("span.muted", null, t("export")), downloads("standings")),
      standings.controls(),
    ),
    h("div.results-of-all", null, h("div.panel", null, ranks(rows)), rulings(view)),
    h("p.muted.small", null, t(view.phase === "ended" ? "ranked" : "not_final")),
  ];
}

const CONTENT = {
  tables: floor,
  entrants: people,
  standings: results,
  links: handOuts,
  seating: drawn,
  history,
};

/** @type {View | undefined} As an organiser who also plays sees it. */
let asEntrant;
const playing = kept(id, "entrant");
if (playing) {
  watch(
    id,
    () => playing,
    (view) => {
      if (!isRefused(view)) asEntrant = view;
    },
  );
}

/** @param {{number: number}} announcement */
const takeDown = ({ number }) => send({ type: "WithdrawAnnouncement", number });

begin(linked ?? kept(id, "organiser"));
show("dashboard", (view) => {
  if (!view.organiser) return deadEnd(t("link.dead.organiser"));
  const phase = view.draw ? "drawn" : view.phase;
  const tab = chosen?.phase === phase ? chosen.tab : TAB_OF_PHASE[phase];
  /** @type {Tab[]} */
  const all = view.round ? ["tables", "standings", "entrants", "links"] : ["entrants", "links"];
  if (view.draw) all.unshift("seating");
  all.push("history");
  const choose = (/** @type {Tab} */ tab) => {
    chosen = { tab, phase };
    redraw();
  };
  const invite = h("button.quiet.link", { onclick: () => choose("links") }, t("invite.go"));
  return [
    masthead(view),
    asEntrant && wayToTable(asEntrant, playing),
    announcements(view.announcements, { label: t("announce.withdraw"), act: takeDown }),
    champion(view),
    timetable(view),
    commands(view),
    flags(view),
    tab === "tables" && !view.draw && unmetNeeds(view.unmet, false),
    tabs(
      all.map((key) => [key, t(key)]),
      tab,
      choose,
    ),
    !view.round && tab === "entrants" && h("p.note.split", null, t("invite"), invite),
    h("div.stack", { key: tab }, CONTENT[tab](view)),
  ];
});
