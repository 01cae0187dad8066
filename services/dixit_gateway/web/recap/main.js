// A finished game's recap. It needs no token, so its link can go to anyone.

/** @import { Deck, GameEvent, Refused, View } from "../wire.js" */
/** @import { Story } from "./story.js" */
import { insist, isRefused } from "../api.js";
import { overlays } from "../dialogs.js";
import { h } from "../dom.js";
import { draw, redraw } from "../drawing.js";
import { languageSwitch } from "../language-switch.js";
import { notify } from "../notices.js";
import { showLink } from "../table/sharing.js";
import { game } from "../table/state.js";
import { refusalText, t } from "../words.js";
import { poster } from "./poster.js";
import { story } from "./story.js";

/** @type {Story | string} The words are what to say instead. */
let told = t("wait.moment");
/** @type {Map<string, string>} */
let captions = new Map();
/** @type {File | undefined} Drawn beforehand: a phone shares only straight after a tap. */
let picture;

async function load() {
  /** @type {View | Refused} */
  const view = await insist(`/api/games/${game}`);
  if (isRefused(view)) return refusalText(view);
  if (view.phase !== "ended") return t("recap.early");
  /** @type {GameEvent[]} */
  const events = [];
  while (events.length < view.number) {
    /** @type {{events: GameEvent[]} | Refused} */
    const page = await insist(`/api/games/${game}/events?after=${events.length}`);
    if (isRefused(page)) return refusalText(page);
    if (!page.events.length) break;
    events.push(...page.events);
  }
  if (!events.some(({ type }) => type === "RoundScored")) return t("recap.empty");
  loadCaptions(view.deck);
  return story(view, events);
}

/** @param {string} id */
async function loadCaptions(id) {
  /** @type {Deck | Refused} */
  const deck = await insist(`/api/decks/${id}?language=${t.language}`);
  if (!isRefused(deck))
    captions = new Map(deck.cards.map(({ id, caption }) => [id, caption ?? ""]));
  redraw();
}

/** @param {Story} story */
async function drawPicture(story) {
  picture ??= new File([await poster(story)], `dixit-${game}.png`, { type: "image/png" });
  return picture;
}

/** @param {Story} story */
async function savePicture(story) {
  const file = await drawPicture(story).catch(() => notify(t("refused.unreachable"), true));
  if (!file) return;
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Story} story */
function sharing(story) {
  const files = picture ? [picture] : [];
  const sendLink = () => showLink(t("recap.link"), t("recap.link.text"), `/g/${game}/recap`);
  // Closing the phone's sheet rejects, and is no fault.
  const share = () => navigator.share({ files }).catch(() => {});
  return h(
    "div.row",
    null,
    navigator.canShare?.({ files }) && h("button.primary", { onclick: share }, t("recap.share")),
    h("button.primary", { onclick: () => savePicture(story) }, t("recap.save")),
    h("button", { onclick: sendLink }, t("recap.link")),
  );
}

/** @param {Story["awards"][number]} award */
function figure({ title, card, source, clue, name, text }) {
  return h(
    "section.stack.award",
    null,
    h("h2", null, title),
    h("img.picture", { src: source, alt: captions.get(card) || t("card.uncaptioned") }),
    h("q", { dir: "auto" }, clue),
    h("p", null, h("strong", null, h("bdi", null, name))),
    h("p.muted.small", null, text),
  );
}

/** @param {Story} story */
function everyPair({ bonds, agreeing }) {
  const names = [...new Set(bonds.flatMap(({ name, other }) => [name, other]))];
  names.sort(new Intl.Collator(t.locale).compare);
  /** @type {(row: string, column: string) => import("../dom.js").Child} */
  const cell = (row, column) => {
    const bond = bonds.find(
      ({ name, other }) =>
        (name === row && other === column) || (agreeing && name === column && other === row),
    );
    const style = { "--share": bond ? bond.count / bond.chances : 0 };
    return h("td", { style }, bond ? h("bdi", null, `${bond.count}/${bond.chances}`) : "·");
  };
  /** @type {(scope: string, name: string) => import("../dom.js").Child} */
  const head = (scope, name) => h("th", { scope }, h("bdi", null, name));
  const columns = names.map((name) => head("col", name));
  const rows = names.map((row) =>
    h(
      "tr",
      null,
      head("row", row),
      names.map((column) => cell(row, column)),
    ),
  );
  return [
    h("p.muted.small", { id: "pairs" }, t(agreeing ? "recap.pairs.agreed" : "recap.pairs")),
    h(
      "div.scrolls",
      { tabindex: 0 },
      h(
        "table.pairs",
        { "aria-labelledby": "pairs" },
        h("thead", null, h("tr", null, h("td"), columns)),
        h("tbody", null, rows),
      ),
    ),
  ];
}

/** @param {Story} story */
function recap(story) {
  const scores = story.scores.map(({ name, score }) =>
    h("li", null, h("bdi", null, name), " ", h("strong", null, score)),
  );
  const closest = story.closest.map(({ text, tally, share }) =>
    h("li", { style: { "--share": share } }, h("span", null, text), h("span.muted", null, tally)),
  );
  return [
    h("p.muted", null, story.date),
    h("h1", { tabindex: -1 }, story.verdict),
    scores.length > 0 && h("ol.row.plain.scores", { "aria-label": t("end.standings") }, scores),
    h("div.awards", null, story.awards.map(figure)),
    sharing(story),
    story.bonds.length > 0 &&
      h(
        "section.panel.stack",
        null,
        h("h2", null, t("recap.bonds")),
        closest.length > 0 && h("ol.stack.plain.closest", null, closest),
        everyPair(story),
      ),
  ];
}

document.title = `${t("recap")} · ${t("name")}`;
draw(() => [
  h(
    "div.page.recap",
    null,
    h("header", null, h("a.brand", { href: "/" }, t("name"))),
    h(
      "main.stack",
      null,
      typeof told === "string" ? h("h1", null, told) : recap(told),
      h("div.row", null, h("a.button.quiet", { href: `/g/${game}` }, t("recap.table"))),
    ),
    h("footer", null, languageSwitch()),
  ),
  overlays(),
]);
told = await load();
redraw();
// If a card cannot be had now, saving tries again and says so.
if (typeof told !== "string") drawPicture(told).then(redraw, () => {});
