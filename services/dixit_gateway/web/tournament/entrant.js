// An entrant's own page: checking in, their standing, and the way to their table.

/** @import { Child } from "../dom.js" */
/** @import { EntrantView, PlayedGame, Standing, TournamentView as View } from "../wire.js" */
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { inTheRoom, lastTable } from "../room/entrant.js";
import { timetable } from "../room/times.js";
import { showLink } from "../table/sharing.js";
import { announcements } from "./announcements.js";
import { findToken, notYou, openedAt, settleIn, stranger, toStandings } from "./entering.js";
import { champion, hero, masthead, rulings, show, tiles } from "./frame.js";
import { lead, seat } from "./leading.js";
import { begin, id, live, send } from "./live.js";
import { marks, stoodIn } from "./results.js";
import { counted, figure, ordinal, roundName, t } from "./words.js";

/** @type {(view: View, you: EntrantView) => Child} */
function whatNow(view, { name, status, table, game, bye, standing, disqualified }) {
  const checkIn = (/** @type {string} */ label) =>
    h("button.primary", { onclick: () => send({ type: "CheckIn" }) }, label);
  if (disqualified) return hero(t("me.out", { name }), t("me.disqualified"));
  if (view.phase === "ended") {
    const place = standing?.ranked && standing.games.length && ordinal(standing.rank);
    return hero(place ? t("me.finished", { name, place }) : name, t("me.thanks"));
  }
  if (status === "removed") return hero(t("me.out", { name }), t("me.removed"));
  if (status === "withdrawn") {
    const text = t(view.next_stage === "qualifying" ? "me.withdrawn" : "me.withdrawn.late");
    return hero(t("me.out", { name }), text, checkIn(t("me.return")));
  }
  if (table) {
    const go = game && h("a.button.primary", { href: seat(game, live.token ?? "") }, t("me.go"));
    return hero(t("me.table", { name, table }), t(game ? "me.ready" : "me.opening"), go);
  }
  if (status === "expected") {
    return hero(t("me.welcome", { name }), t("me.check_in"), checkIn(t("check_in")));
  }
  if (bye) return hero(t("me.bye", { name }), t("me.wait"));
  if (view.stage && view.stage !== "qualifying" && standing?.reached !== view.stage) {
    return hero(standing?.games.length ? t("me.done", { name }) : name, t("me.watch"));
  }
  if (!view.next_stage) return hero(t("me.done", { name }), t("me.last"));
  if (view.draw)
    return hero(
      standing?.games.length ? t("me.done", { name }) : name,
      t(view.draw.stage === "qualifying" ? "me.wait" : "me.watch"),
    );
  const text = t(view.next_stage === "qualifying" ? "me.wait" : "me.wait.closing");
  return hero(t(standing?.games.length ? "me.between" : "me.in", { name }), text);
}

/** @type {(title: string, outcome: string, notes: string[], points: number | null) => Child} */
function line(title, outcome, notes, points) {
  const small = notes.length > 0 && h("p.muted.small", null, notes.join(" · "));
  return h(
    "li.split",
    null,
    h("div", null, h("strong", null, title), outcome && `: ${outcome}`, small),
    points !== null &&
      h("span.points", null, `${points < 0 ? "−" : "+"}${figure(Math.abs(points))}`),
  );
}

/** @param {PlayedGame} game */
function result(game) {
  const { round, stage, place, no_show, placement_points } = game;
  const outcome = no_show ? t("no_show") : place ? ordinal(place) : t("no_result");
  const notes = [
    t("table", { table: game.table }),
    place || !placement_points ? counted("game_points", game.game_points) : t("as_bye"),
    ...stoodIn(game),
    ...marks({ ...game, no_show: false }),
  ];
  const points = stage === "qualifying" ? placement_points : null;
  return line(roundName(stage, round), outcome, notes, points);
}

/** Every line that goes into the total. @param {Standing} standing */
function record({ games, bye_rounds, bye_points, penalty, ranked, rank, points, share }) {
  const notes = ranked || bye_points ? [] : [t("bye.later")];
  const rounds = [
    ...games.map((game) => ({ round: game.round, drawn: result(game) })),
    ...bye_rounds.map((round) => {
      return { round, drawn: line(roundName("qualifying", round), t("bye"), notes, bye_points) };
    }),
  ].sort((one, other) => one.round - other.round);
  if (!rounds.length && !penalty) return null;
  return h(
    "section.panel.stack",
    { "aria-label": t("me.standing") },
    tiles(
      [t("rank"), ranked ? ordinal(rank) : "–"],
      [t("points"), figure(points)],
      [t("share"), figure(share)],
    ),
    h(
      "ul.plain.results",
      null,
      rounds.map(({ drawn }) => drawn),
      penalty !== 0 && line(t("rulings"), "", [], -penalty),
    ),
  );
}

const showOwnLink = () =>
  showLink(t("me.link"), t("me.link.text"), `/t/${id}/me#token=${live.token}`);
const dropOut = () =>
  confirmFirst({ title: t("me.drop.title"), text: t("me.drop.text"), yes: t("me.drop") }, () =>
    send({ type: "Withdraw" }),
  );

begin(await findToken());
show("narrow", (view) => {
  const { you, claim } = view;
  if (!you) return stranger(view);
  if (!settleIn(view)) return h("p.muted", null, t("loading"));
  // Whoever opens the sign-up may be the next person in the queue, and must not see this hand.
  if (live.token && location.pathname.endsWith("/me")) lead(view, live.token);
  const mayLeave = view.phase !== "ended" && !["withdrawn", "removed"].includes(you.status);
  const again =
    claim &&
    claim.times.length > 1 &&
    t("claim.again", { count: claim.times.length, times: openedAt(claim) });
  return [
    masthead(view),
    announcements(view.announcements),
    champion(view),
    inTheRoom(view, you) || whatNow(view, you),
    timetable(view),
    notYou(view, you.name),
    again && h("p.note", null, again),
    you.standing && record(you.standing),
    rulings(view),
    h(
      "div.row.centred",
      null,
      toStandings,
      lastTable(view, you),
      h("button", { onclick: showOwnLink }, t("me.link")),
      mayLeave && h("button.quiet.danger", { onclick: dropOut }, t("me.drop")),
    ),
  ];
});
