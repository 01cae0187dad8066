// One member: their rating, who understands their clues, and their games.

/** @import { ClubGamesPage, MemberView, Rapport, RatedMember } from "../wire.js" */
import { closeAllDialogs, confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { nameField } from "../forms.js";
import { careful, formButton, pickMember } from "./asking.js";
import { deadEnd, loading, memberLink, rated, show } from "./frame.js";
import { games } from "./games.js";
import { Listing } from "./listing.js";
import { href, item, send } from "./live.js";
import { plot } from "./plot.js";
import { figure, t } from "./words.js";

/** @type {Listing<MemberView>} */
const member = new Listing(`/members/${item}`);
/** @type {Listing<ClubGamesPage>} */
const played = new Listing("/games", 12, { member: item });

/** @param {MemberView} view */
function figures({ member, evenings, wins }) {
  /** @type {(label: string, value: import("../dom.js").Child) => import("../dom.js").Child} */
  const tile = (label, value) => h("div", null, h("dt", null, label), h("dd", null, value));
  return h(
    "dl.tiles",
    null,
    tile(t("rating"), member.games ? rated(member) : "–"),
    tile(t("rank"), member.rank ? figure(member.rank) : "–"),
    tile(t("games.title"), figure(member.games)),
    tile(t("evenings.title"), figure(evenings)),
    tile(t("wins"), figure(wins)),
  );
}

/** @type {(title: string, rows: Rapport[]) => import("../dom.js").Child} */
function rapport(title, rows) {
  const items = rows.map((row) =>
    h(
      "li",
      { key: row.member },
      memberLink(row),
      h("span.muted.small", null, t("found", { found: figure(row.found), of: figure(row.clues) })),
      h("div.bar", { style: { "--done": row.found / row.clues } }),
    ),
  );
  const list = h("ol.rapport.plain.stack", null, items);
  const none = h("p.muted", null, t("rapport.none"));
  return h("section.panel.stack", null, h("h3", null, title), rows.length ? list : none);
}

/** @param {RatedMember} who */
function merge({ member, name }) {
  const question = { title: t("merge"), text: t("merge.choose", { name }), but: member };
  pickMember(question, (other) => {
    const text = t("merge.text", { name, other: other.name });
    confirmFirst({ title: t("merge"), text, yes: t("merge.yes") }, async () => {
      if (await send({ type: "MergeMembers", member, into: other.member })) closeAllDialogs();
    });
  });
}

/** @param {MemberView} view */
function managing({ member: who, merged }) {
  const { member, name } = who;
  const remove = async () => {
    if (await send({ type: "RemoveMember", member })) location.assign(href("/members"));
  };
  return h(
    "div.row",
    null,
    formButton(t("rename"), nameField(t("name"), { value: name, autocomplete: "off" }), (typed) => {
      return { type: "RenameMember", member, name: typed.name };
    }),
    h("button", { onclick: () => merge(who) }, t("merge")),
    merged.map((part) => {
      const onclick = () => send({ type: "UndoMerge", member: part.member });
      return h("button", { key: part.member, onclick }, t("unmerge", { name: part.name }));
    }),
    !who.games && careful("remove_member", remove, { name }),
  );
}

show((club) => {
  const { page: view, refused } = member;
  if (refused) return deadEnd(refused);
  if (!view) return loading();
  const { name } = view.member;
  return [
    h("div.split", null, h("h2.title", { dir: "auto" }, name), club.organiser && managing(view)),
    h(
      "section.panel.stack",
      null,
      figures(view),
      view.history.length > 1 && plot(view.history),
      h("p.muted.small", null, t(view.member.games ? "plot.about" : "member.no_games")),
    ),
    view.member.games > 0 &&
      h(
        "div.board",
        null,
        rapport(t("understood_by", { name }), view.understood_by),
        rapport(t("understands", { name }), view.understands),
      ),
    games(played, { member: view.member.member }),
  ];
});
