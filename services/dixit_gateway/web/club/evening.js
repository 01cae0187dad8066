// One evening: who came, what they earned, and its games.

/** @import { Attendee, AttendeesPage, ClubGamesPage, ClubView, EveningView } from "../wire.js" */
import { closeAllDialogs } from "../dialogs.js";
import { h } from "../dom.js";
import { selectField } from "../forms.js";
import { iconButton } from "../icons.js";
import { notify } from "../notices.js";
import { kept, ownPage } from "../tournament/tokens.js";
import { careful, pickMember } from "./asking.js";
import { deadEnd, loading, memberLink, ranks, rated, show } from "./frame.js";
import { games } from "./games.js";
import { Listing } from "./listing.js";
import { attempt, href, id, send, item as tournament } from "./live.js";
import { seed } from "./planning.js";
import { keepEvening } from "./tokens.js";
import { counted, day, figure, points, t } from "./words.js";

/** @type {Listing<AttendeesPage>} */
const attendees = new Listing(`/evenings/${tournament}`);
/** @type {Listing<ClubGamesPage>} */
const played = new Listing("/games", 24, { tournament });

/** @param {Attendee} attendee */
function rematch({ entrant, member }) {
  /** @param {string | null} member */
  const match = async (member) => {
    if (await send({ type: "MatchEntrant", tournament, entrant, member })) closeAllDialogs();
  };
  const more = h("button", { onclick: () => match(null) }, t("match.new"));
  const text = t("match.text", { name: entrant });
  pickMember({ title: t("match.title"), text, but: member, more }, (who) => match(who.member));
}

/** @type {(row: Attendee, organiser: boolean) => import("../dom.js").Child} */
function attendee(row, organiser) {
  const other = row.entrant !== row.name && t("entered_as", { name: row.entrant });
  return h(
    "tr",
    { key: row.member, class: row.place && row.place <= 3 && "podium" },
    h("td.rank.number", null, row.place ? figure(row.place) : "–"),
    h("th", { scope: "row" }, memberLink(row), other && h("p.muted.small", null, other)),
    h("td.number.optional", null, row.games ? rated(row) : "–"),
    h("td.number.points", null, row.points === null ? "–" : points(row.points)),
    organiser &&
      h(
        "td.tool",
        null,
        iconButton("dots", t("match", { name: row.entrant }), () => rematch(row)),
      ),
  );
}

/** @type {(club: ClubView, evening: EveningView) => import("../dom.js").Child} */
function managing({ seasons }, { name, begun, season }) {
  const token = kept(tournament, "organiser");
  const spread = async () => {
    const seeded = token && (await attempt(() => seed(tournament, token)));
    if (typeof seeded === "number") notify(counted("seeded", seeded));
  };
  const remove = async () => {
    if (await send({ type: "RemoveEvening", tournament })) location.assign(href("/evenings"));
  };
  /** @type {[string, string][]} */
  const options = seasons.map((each) => [String(each.season), each.name]);
  const move = (/** @type {string} */ to) =>
    send({ type: "MoveEvening", tournament, season: Number(to) });
  return h(
    "div.row.managing",
    null,
    seasons.length > 1 && selectField(t("season"), String(season), options, move),
    token && !begun && h("button", { onclick: spread }, t("seed")),
    careful("remove_evening", remove, { name }),
  );
}

show((club) => {
  const { page, refused } = attendees;
  if (refused) return deadEnd(refused);
  if (!page) return loading();
  const { evening } = page;
  const state = evening.ended ? "ended" : evening.begun ? "playing" : "waiting";
  /** @type {[string, string?][]} */
  const headings = [
    [t("place"), "number"],
    [t("member")],
    [t("rating"), "number optional"],
    [t("season_points"), "number"],
  ];
  if (club.organiser) headings.push([t("change"), "tool"]);
  const rows = page.rows.map((row) => attendee(row, club.organiser));
  return [
    h(
      "div.split",
      null,
      h(
        "div",
        null,
        h("h2.title", { dir: "auto" }, evening.name),
        h("p.muted", null, `${day(evening.time)} · ${t(`evening.${state}`)}`),
      ),
      h(
        "a.button",
        { href: ownPage(tournament), onclick: () => keepEvening(id, tournament) },
        t("open_tournament"),
      ),
    ),
    club.organiser && managing(club, evening),
    attendees.controls(),
    rows.length > 0 && ranks(headings, rows),
    games(played, { tournament }),
  ];
});
