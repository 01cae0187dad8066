// Games, each as a card with its table's scores.

/** @import { ClubGame, ClubGamesPage, ClubSeat } from "../wire.js" */
/** @import { Listing } from "./listing.js" */
import { h } from "../dom.js";
import { downloads, memberLink } from "./frame.js";
import { href } from "./live.js";
import { figure, signed, t } from "./words.js";

/**
 * @param {Listing<ClubGamesPage>} listing
 * @param {{member: string} | {tournament: string}} whose
 */
export function games(listing, whose) {
  const member = "member" in whose && whose.member;
  /** @param {ClubSeat} seat */
  const row = (seat) =>
    h(
      "li",
      { key: seat.member, class: seat.member === member && "own" },
      h("span.place", null, figure(seat.place)),
      memberLink(seat),
      h("span.score", null, figure(seat.points)),
      h("bdi.change.small", { class: seat.change > 0 && "up" }, signed(seat.change)),
    );
  /** @param {ClubGame} game */
  const card = ({ tournament, evening, round, table, game, seats }) => {
    const where = t("game.where", { round: figure(round), table: figure(table) });
    const link = h("a", { href: href(`/evenings/${tournament}`) }, h("bdi", null, evening));
    return h(
      "li.panel.table",
      { key: `${tournament} ${round} ${table}` },
      h("h3", null, member ? link : where),
      h("p.muted.small", null, member && `${where} · `, t(game ? "game.online" : "game.box")),
      h("ol.seats.plain", null, seats.map(row)),
    );
  };
  const { page } = listing;
  return (
    !!page?.total && [
      h("div.split", null, h("h2", null, t("games.title")), listing.controls(false)),
      h("ul.tables.plain", null, page.rows.map(card)),
      h("p.muted.small", null, t("games.about")),
      downloads("games", whose),
    ]
  );
}
