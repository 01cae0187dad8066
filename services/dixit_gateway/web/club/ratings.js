// The members, by rating.

/** @import { MembersPage, RatedMember } from "../wire.js" */
import { h } from "../dom.js";
import { downloads, empty, loading, memberLink, ranks, rated, show } from "./frame.js";
import { Listing } from "./listing.js";
import { figure, t } from "./words.js";

/** @type {Listing<MembersPage>} */
const members = new Listing("/members");

/** @param {RatedMember[]} rows */
function table(rows) {
  const playing = rows.filter((row) => row.games);
  const low = Math.min(...playing.map((row) => row.rating - row.uncertainty));
  const width = Math.max(...playing.map((row) => row.rating + row.uncertainty)) - low;
  /** @param {RatedMember} row */
  const range = ({ rating, uncertainty }) => {
    const style = { "--at": (rating - low) / width, "--reach": uncertainty / width };
    return h("div.range", { style });
  };
  const drawn = rows.map((row) =>
    h(
      "tr",
      { key: row.member, class: row.rank && row.rank <= 3 && "podium" },
      h("td.rank.number", null, row.rank ? figure(row.rank) : "–"),
      h("th", { scope: "row" }, memberLink(row)),
      h("td.roomy", null, row.games > 0 && range(row)),
      h("td.number", null, row.games ? rated(row) : "–"),
      h("td.number.muted", null, figure(row.games)),
    ),
  );
  /** @type {[string, string?][]} */
  const headings = [
    [t("rank"), "number"],
    [t("member")],
    [t("range"), "roomy"],
    [t("rating"), "number"],
    [t("games.title"), "number"],
  ];
  return ranks(headings, drawn);
}

show((view) => {
  const { page } = members;
  if (!page) return loading();
  if (!view.members) return empty(t("members.empty"), t("members.empty.about"));
  return [
    h("div.split", null, h("h2", null, t("ratings")), members.controls()),
    table(page.rows),
    h("p.muted.small", null, t("ratings.about")),
    downloads("members"),
  ];
});
