// The operator's search and statistics, and a way to any one game for everybody.

/** @import { Found, Listed } from "../wire.js" */
import { h, render } from "../dom.js";
import { gameIn } from "../forms.js";
import { masthead, Refusal, unlockForm } from "./access.js";
import { field, filter, meanwhile, search } from "./asking.js";
import { statistics } from "./stats.js";
import { t } from "./words.js";

const STATES = /** @type {const} */ (["playing", "paused", "lobby", "ended"]);
const CLUES_SHOWN = 3;

const view = filter.get("view") === "stats" ? "stats" : "games";

/** @type {any} */
let answer;

export function showGames() {
  search(view, (latest) => {
    answer = latest;
    draw();
  });
}

function draw() {
  const locked = answer instanceof Refusal && answer.code === "bad_token";
  render(
    document.body,
    h(
      "div.page.stack.inspector",
      null,
      masthead(!locked),
      locked
        ? h(
            "main.stack.gate",
            { key: "gate" },
            h("h1", null, t("welcome")),
            h("section.panel.stack", null, h("h2", null, t("oneGame")), openForm()),
            h("section.panel.stack", null, h("h2", null, t("everyGame")), unlockForm(showGames)),
          )
        : h(
            "main.stack",
            null,
            h("div.row.heading", null, h("h1", null, t(view)), tabs()),
            view === "stats" ? statistics(answer, showGames, draw) : games(),
          ),
    ),
  );
}

function tabs() {
  return h(
    "nav.row.views",
    null,
    /** @type {const} */ (["games", "stats"]).map((name) => {
      const href = name === "stats" ? "/inspect?view=stats" : "/inspect";
      return h("a.button.quiet", { href, "aria-current": name === view ? "page" : null }, t(name));
    }),
  );
}

function openForm() {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    location.assign(`/inspect/${gameIn(String(new FormData(event.target).get("game")))}`);
  };
  const field = { name: "game", required: true, autocomplete: "off", spellcheck: "false" };
  return h(
    "form.row.unlock",
    { onsubmit },
    h("label.field", null, t("gameOrLink"), h("input", field)),
    h("button", null, t("open")),
  );
}

function games() {
  /** @type {[string, string][]} */
  const states = STATES.map((state) => [state, t(`state.${state}`)]);
  return h(
    "section.panel.stack",
    null,
    h(
      "div.filters",
      { role: "search" },
      field(showGames, "player", t("player")),
      field(showGames, "clue", t("phase.clue")),
      field(showGames, "day", t("day"), "date"),
      field(showGames, "time", t("around"), "time"),
      field(showGames, "tournament", t("tournament")),
      field(showGames, "adapter", t("adapter")),
      field(showGames, "state", t("state"), [["", t("anyState")], ...states]),
      openForm(),
    ),
    meanwhile(answer) ?? list(answer),
  );
}

/** @param {Found} found */
function list({ games, more }) {
  if (!games.length) return h("p.muted", { role: "status" }, t("noGames"));
  const times = new Intl.DateTimeFormat(t.locale, { dateStyle: "medium", timeStyle: "short" });
  return [
    h(
      "ul.plain.games",
      null,
      games.map((game) => h("li", { key: game.game }, row(game, times))),
    ),
    more && h("p.muted.small", null, t("moreGames")),
  ];
}

/**
 * @param {Listed} game
 * @param {Intl.DateTimeFormat} times
 */
function row(game, times) {
  const { state, created, updated } = game;
  const names = [
    ...game.players.map((name) => h("bdi", null, name)),
    ...game.former.map((name) => h("s.muted", null, h("bdi", null, name))),
  ];
  const [start, end] = [created, updated].map(Date.parse).sort((a, b) => a - b);
  return h(
    "a",
    { href: `/inspect/${game.game}` },
    h("code", null, game.game),
    h("span.badge", { class: state }, t.maybe(`state.${state}`) ?? state),
    h(
      "span.names",
      null,
      h(
        "span",
        null,
        names.map((name, place) => [place > 0 && ", ", name]),
      ),
      game.clues
        .slice(0, CLUES_SHOWN)
        .map(({ round, text }) =>
          h(
            "span.small.hit",
            null,
            h("span.muted", null, t("round", { round })),
            h("q", null, h("bdi", null, text)),
          ),
        ),
    ),
    h("span.muted.small", null, h("bdi", null, game.tournament_name ?? game.adapter)),
    h("time.muted.small", { datetime: updated }, times.formatRange(start, end)),
  );
}
