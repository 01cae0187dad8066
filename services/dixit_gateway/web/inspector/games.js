// The list of games for the operator, and a way to any one game for everybody.

import { h, render } from "../dom.js";
import { gameIn } from "../forms.js";
import { ask, masthead, Refusal, unlockForm } from "./access.js";
import { t } from "./words.js";

const STATES = /** @type {const} */ (["playing", "paused", "lobby", "ended"]);

const filter = new URLSearchParams(location.search);
/** @type {import("../wire.js").Found | Refusal | null} */
let found = null;
let asked = 0;

export async function showGames() {
  const mine = ++asked;
  const answer = await ask(`/inspect/data/games?${filter}`).catch((refusal) => refusal);
  if (mine !== asked) return;
  found = answer;
  const locked = found instanceof Refusal && found.code === "bad_token";
  render(
    document.body,
    h(
      "div.page.stack.inspector",
      null,
      masthead(!locked),
      h(
        "main.stack",
        { class: locked && "gate" },
        h("h1", null, t(locked ? "welcome" : "games")),
        locked
          ? [
              h("section.panel.stack", null, h("h2", null, t("oneGame")), openForm()),
              h("section.panel.stack", null, h("h2", null, t("everyGame")), unlockForm(showGames)),
            ]
          : h("section.panel.stack", null, h("div.filters", null, filters(), openForm()), list()),
      ),
    ),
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

function filters() {
  /** @param {Event & {target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    filter.set(target.name, target.value);
    history.replaceState(null, "", `?${filter}`);
    showGames();
  };
  return [
    h(
      "label.field",
      null,
      t("state"),
      h(
        "select",
        { name: "state", value: filter.get("state") ?? "", onchange },
        h("option", { value: "" }, t("anyState")),
        STATES.map((state) => h("option", { value: state }, t(`state.${state}`))),
      ),
    ),
    h(
      "label.field",
      null,
      t("player"),
      h("input", { name: "player", type: "search", value: filter.get("player"), onchange }),
    ),
  ];
}

function list() {
  if (found instanceof Refusal) return h("p.error", { role: "alert" }, found.message);
  if (!found?.games.length) return h("p.muted", null, t("noGames"));
  const time = new Intl.DateTimeFormat(t.locale, { dateStyle: "medium", timeStyle: "short" });
  return [
    h(
      "ul.plain.games",
      null,
      found.games.map(({ game, state, players, updated }) =>
        h(
          "li",
          { key: game },
          h(
            "a",
            { href: `/inspect/${game}` },
            h("code", null, game),
            h("span.badge", { class: state }, t.maybe(`state.${state}`) ?? state),
            h("span.names", null, players.join(", ")),
            h("time.muted.small", { datetime: updated }, time.format(new Date(updated))),
          ),
        ),
      ),
    ),
    found.more && h("p.muted.small", null, t("moreGames")),
  ];
}
