// What every page of one tournament has round it.

/** @import { Child } from "../dom.js" */
/** @import { TournamentView as View } from "../wire.js" */
import { clubLink } from "../club/tokens.js";
import { overlays } from "../dialogs.js";
import { h } from "../dom.js";
import { draw } from "../drawing.js";
import { icon } from "../icons.js";
import { languageSwitch } from "../language-switch.js";
import { clock } from "./clock.js";
import { live } from "./live.js";
import { figure, refusalText, roundName, situation, stageOf, t, tieBreak } from "./words.js";

/** @type {(kind: string, ...content: Child[]) => Child} */
export const frame = (kind, ...content) => [
  h(
    "div.page.stack",
    { class: kind },
    h("header.split", null, h("a.brand", { href: "/" }, "Dixit"), clubLink()),
    h("main.stack", null, content),
    h("footer", null, languageSwitch()),
  ),
  overlays(),
];

/** @type {(kind: string, content: (view: View) => Child) => void} */
export function show(kind, content) {
  draw(() => {
    const { view, refused } = live;
    if (refused && refused.retry_after == null) return frame(kind, deadEnd(refusalText(refused)));
    if (view) document.title = `${view.name} · Dixit`;
    return frame(
      kind,
      refused && h("p.note", { role: "status" }, t("reconnecting")),
      view ? content(view) : h("p.muted", null, t("loading")),
    );
  });
}

/** @param {[label: string, value: string][]} figures */
export function tiles(...figures) {
  const drawn = figures.map(([label, value]) =>
    h("div", null, h("dt", null, label), h("dd", null, value)),
  );
  return h("dl.tiles", null, drawn);
}

/** @type {(title: string, text: string, ...more: Child[]) => Child} */
export const hero = (title, text, ...more) =>
  h(
    "section.panel.hero.stack",
    { "aria-live": "polite" },
    h("h2", null, title),
    h("p.muted", null, text),
    more,
  );

/** @type {(text: string, ...more: Child[]) => Child} */
export const deadEnd = (text, ...more) =>
  h("section.panel.hero.stack", null, h("h1", null, t("dead_end")), h("p", null, text), more);

/** @param {View} view */
export function masthead(view) {
  return h(
    "div.masthead",
    null,
    h(
      "div.stack",
      null,
      h("h1", { dir: "auto", tabindex: -1 }, view.name),
      h("p.situation", { role: "status" }, situation(view)),
    ),
    h("div.progress", null, clock(view, Date.now() + live.clockAhead), steps(view)),
  );
}

/** @param {View} view */
function steps(view) {
  const drawn = Array.from({ length: view.rounds }, (_, index) => {
    const round = index + 1;
    const stage = stageOf(view, round) ?? "qualifying";
    const now = round === view.round && view.phase === "playing";
    return h(
      "li",
      { class: now ? "now" : round <= view.round && "done", "aria-current": now ? "step" : null },
      h("span", { "aria-hidden": true }, t(`short.${stage}`, { round })),
      h("span.unseen", null, roundName(stage, round)),
    );
  });
  return h("ol.rounds.plain", { "aria-label": t("rounds") }, drawn);
}

/** @param {View} view */
export function champion(view) {
  if (view.phase !== "ended") return null;
  if (!view.champion) return h("p.note", null, t("no_champion"));
  const name = h("h2", { dir: "auto" }, view.champion);
  const how = view.champion_by && h("p.how", null, tieBreak(view.champion_by));
  return h("section.champion", null, icon("crown"), h("p.title", null, t("champion")), name, how);
}

/** @param {View} view */
export function rulings(view) {
  const items = view.rulings.toReversed().map(({ kind, name, points, reason, round, no_show }) => {
    const key = no_show ? "no_show" : points < 0 ? "refund" : kind;
    const values = { name, count: Math.abs(points), number: figure(Math.abs(points)) };
    const when = round ? roundName(stageOf(view, round), round) : "";
    const what = t.maybe(`ruling.${key}`, { ...values, round: when });
    return h("li", null, h("strong", null, what), " ", h("bdi.muted", null, reason));
  });
  const list = h("ul.plain.stack", null, items);
  return items.length > 0 && h("section.panel.stack", null, h("h2", null, t("rulings")), list);
}

/**
 * @template {string} Tab
 * @param {[Tab, string][]} all
 * @param {Tab} chosen
 * @param {(tab: Tab) => void} choose
 */
export function tabs(all, chosen, choose) {
  const buttons = all.map(([key, text]) =>
    h("button.quiet", { key, "aria-pressed": key === chosen, onclick: () => choose(key) }, text),
  );
  return h("div.tabs", null, buttons);
}
