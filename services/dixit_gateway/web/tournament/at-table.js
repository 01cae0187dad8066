// What a table's page shows of its tournament: where it is, the news, and the result that counts.

/** @import { Child } from "../dom.js" */
/** @import { Refused, TablesPage, TournamentView, View } from "../wire.js" */
import { ask, isRefused } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { icon } from "../icons.js";
import { recall } from "../memory.js";
import { avatar } from "../table/seats.js";
import { bigScreen, game, state } from "../table/state.js";
import { listOf } from "../words.js";
import { announcements } from "./announcements.js";
import { clock } from "./clock.js";
import { lead, wayToTable } from "./leading.js";
import { byPlace, hasNoResult, marks, stoodIn } from "./results.js";
import { keep, keepKnown, kept } from "./tokens.js";
import { watch } from "./watching.js";
import { roundName, t, tieBreak } from "./words.js";

const SECONDS_TO_SEE_THE_END = 8;

const known = {
  /** @type {TournamentView | undefined} */ event: undefined,
  /** @type {TablesPage | undefined} */ page: undefined,
  /** @type {string | undefined} */ token: undefined,
  deleted: false,
  takenBack: false,
};
let reading = false;

/** @param {string} tournament */
export function followTournament(tournament) {
  const visitor = bigScreen ? undefined : kept(tournament, "entrant");
  known.token = (!bigScreen && recall(game).seated && state.token) || visitor;
  watch(
    tournament,
    () => known.token,
    (event, token) => {
      known.deleted = isRefused(event) && event.retry_after == null;
      if (!isRefused(event)) {
        known.event = event;
        if (!event.you && !event.claim) known.token = visitor;
        else if (token) actFor(event, token);
        if (!known.page || state.view?.phase === "ended") readTable(tournament);
      }
      redraw();
    },
  );
  setInterval(() => {
    const counting = state.view?.phase === "ended" && known.page?.rows[0].state !== "finished";
    if (counting && !known.deleted && !known.takenBack) readTable(tournament);
    redraw();
  }, 1000);
}

/** @type {(event: TournamentView, token: string) => void} */
function actFor(event, token) {
  const { tournament, you, claim } = event;
  if (!you) return;
  if (claim?.token === "link" && you.game) {
    location.replace(`/t/${tournament}/me#token=${token}`);
    return;
  }
  keepKnown(event, token);
  if (you.game === game && state.view?.you) keep(tournament, "sent-to", game);
  else lead(event, token, state.view?.you ? SECONDS_TO_SEE_THE_END : 0);
}

/** @param {string} tournament */
async function readTable(tournament) {
  if (reading) return;
  reading = true;
  /** @type {TablesPage | Refused} */
  const page = await ask(`/api/tournaments/${tournament}/tables?game=${game}&at_least=0`);
  reading = false;
  if (!isRefused(page)) known.page = page;
  known.takenBack = isRefused(page) && page.code === "no_such_game";
  redraw();
}

/** Above the table. @type {(view: View) => Child} */
export function heading(view) {
  const { event, page, token } = known;
  if (!event) return null;
  const { tournament, you, claim } = event;
  const dismissed = (kept(tournament, "dismissed") ?? "").split(" ");
  const dismiss = (/** @type {{time: string}} */ { time }) => {
    keep(tournament, "dismissed", [...dismissed, time].join(" "));
    redraw();
  };
  const news = event.announcements.filter(({ time }) => !dismissed.includes(time));
  const table = page && t("table", { table: page.rows[0].table });
  const ownPage = `/t/${tournament}/me#token=${token}`;
  return h(
    "section.of-event",
    { "aria-label": t("event") },
    h(
      "div.whereabouts",
      null,
      h("bdi", null, event.name),
      page && h("strong", null, `${roundName(page.stage, page.round)} · ${table}`),
      page?.round === event.round && clock(event, Date.now() + state.clockAhead),
    ),
    bigScreen
      ? announcements(news.slice(-1))
      : announcements(news, { label: t("dismiss"), act: dismiss }),
    !(you?.game === game && view.you) && wayToTable(event, token),
    claim &&
      !you &&
      h(
        "p.note.summons",
        { role: "alert" },
        t("claim.moved"),
        h("a.button.primary", { href: ownPage }, t("claim.back")),
      ),
  );
}

/**
 * In place of the game's own winners and scores, which count what bots earned.
 * @type {(view: View) => {verdict: Child, standings: Child} | undefined}
 */
export function outcome(view) {
  const { event, page, deleted } = known;
  const table = page?.rows[0];
  if (deleted) return undefined;
  const title = (/** @type {string} */ text) => h("h1", { tabindex: -1 }, text);
  if (known.takenBack) return { verdict: title(t("result.taken_back")), standings: null };
  const isFinal = page?.stage === "final";
  if (!event || table?.state !== "finished" || (isFinal && event.phase !== "ended")) {
    return { verdict: title(t("result.counting")), standings: null };
  }
  const wins = (/** @type {{name: string, place: number | null}} */ { name, place }) =>
    isFinal ? name === event.champion : place === 1;
  const seats = byPlace(table).sort((a, b) => Number(wins(b)) - Number(wins(a)));
  const winners = seats.filter(wins);
  const names = { count: winners.length, names: listOf(winners.map(({ name }) => name)) };
  const why = hasNoResult(table) ? t("no_result.text") : isFinal && tieBreak(event.champion_by);
  const faces = winners.map(({ player }) => avatar(view, player));
  const rows = seats.map((seat) => {
    const notes = [...marks(seat), ...stoodIn(seat)].join(" · ");
    return h(
      "li",
      { key: seat.player, class: wins(seat) && "winner" },
      h("span.muted", null, seat.place ?? "–"),
      avatar(view, seat.player),
      h("div.who", null, h("bdi", null, seat.name), notes && h("p.muted.small", null, notes)),
      h("span.sum", null, seat.points),
    );
  });
  return {
    verdict: [
      faces.length > 0 && h("div.winners", null, icon("crown"), h("div", null, faces)),
      title(t(faces.length ? (isFinal ? "result.champion" : "result.won") : "result.none", names)),
      why && h("p.muted", null, why),
    ],
    standings: h("ol.standings.plain", { "aria-label": t("result") }, rows),
  };
}
