// What every page of a club has round it, and the parts that several share.

/** @import { Child } from "../dom.js" */
/** @import { ClubView, MemberName, RatedMember, Refused } from "../wire.js" */
import { overlays } from "../dialogs.js";
import { h } from "../dom.js";
import { draw } from "../drawing.js";
import { languageSwitch } from "../language-switch.js";
import { showLink } from "../table/sharing.js";
import { download } from "../tournament/files.js";
import { t as tournamentWords } from "../tournament/words.js";
import { api, attempt, begin, href, id, item, live, part } from "./live.js";
import { counted, rating, refusalText, t } from "./words.js";

/** @type {(...content: Child[]) => Child} */
export const frame = (...content) => [
  h(
    "div.page.stack.club",
    null,
    h("header", null, h("a.brand", { href: "/" }, "Dixit")),
    h("main.stack", null, content),
    h("footer", null, languageSwitch()),
  ),
  overlays(),
];

export const loading = () => h("p.muted", null, tournamentWords("loading"));

/** @type {(title: string, text: string, ...more: Child[]) => Child} */
export const empty = (title, text, ...more) =>
  h("section.panel.hero.stack", null, h("h2", null, title), h("p.muted", null, text), more);

/** @param {Refused} refused */
export const deadEnd = (refused) => empty(tournamentWords("dead_end"), refusalText(refused));

/** @param {(view: ClubView) => Child} content */
export function show(content) {
  begin();
  draw(() => {
    const { view, refused } = live;
    if (refused && refused.retry_after == null) return frame(deadEnd(refused));
    if (view) document.title = `${view.name} · Dixit`;
    return frame(
      refused && h("p.note", { role: "status" }, tournamentWords("reconnecting")),
      view ? [masthead(view), sections(view), content(view)] : loading(),
    );
  });
}

/** @param {ClubView} view */
function masthead(view) {
  const sizes = [counted("members", view.members), counted("evenings", view.evenings)];
  const link = `/c/${id}#token=${view.link ?? live.token}`;
  return h(
    "div.masthead",
    null,
    h(
      "div.stack",
      null,
      h("h1", { dir: "auto", tabindex: -1 }, view.name),
      h("p.situation", null, view.updating ? t("updating") : sizes.join(" · ")),
    ),
    h("button", { onclick: () => showLink(t("link"), t("link.about"), link) }, t("share")),
  );
}

/** @param {ClubView} view */
function sections(view) {
  /** @type {(to: string, ...label: Child[]) => Child} */
  const tab = (to, ...label) => {
    const current = to === part && (item ? "true" : "page");
    return h("a", { href: href(to && `/${to}`), "aria-current": current || null }, label);
  };
  const asked = view.questions > 0 && h("span.count", null, rating(view.questions));
  return h(
    "nav.sections",
    { "aria-label": t("sections") },
    tab("", t("season")),
    tab("members", t("ratings")),
    tab("evenings", t("evenings.title")),
    view.organiser && tab("organise", t("organise"), asked),
  );
}

/** @param {MemberName} who */
export const memberLink = ({ member, name }) =>
  h("a.member", { href: href(`/members/${member}`) }, h("bdi", null, name));

/** @param {Pick<RatedMember, "rating" | "uncertainty">} who */
export const rated = (who) =>
  h(
    "span.rated",
    { dir: "ltr" },
    h("strong", null, rating(who.rating)),
    h("span.muted.small", null, ` ± ${rating(who.uncertainty)}`),
  );

/** @type {(headings: [text: string, kind?: string][], rows: Child) => Child} */
export function ranks(headings, rows) {
  const cells = headings.map(([text, kind]) =>
    h("th", { scope: "col", class: kind }, kind === "tool" ? h("span.unseen", null, text) : text),
  );
  const head = h("thead", null, h("tr", null, cells));
  return h("div.panel", null, h("table.ranks", null, head, h("tbody", null, rows)));
}

/** @type {(what: string, query?: Record<string, string>) => Child} */
export function downloads(what, query = {}) {
  const buttons = ["csv", "xlsx"].map((format) => {
    const path = `${api}/${what}.${format}?${new URLSearchParams(query)}`;
    const onclick = () => attempt(() => download(path, live.token));
    return h("button.quiet.link", { onclick }, t("download", { format: format.toUpperCase() }));
  });
  return h("div.row.downloads", null, buttons);
}
