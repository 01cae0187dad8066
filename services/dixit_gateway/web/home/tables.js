// This browser's tables, kept up to date, with those that wait for it first.

/** @import { Refused, View } from "../wire.js" */
import { alertChoices, callPlayer } from "../alerts.js";
import { ask, isRefused } from "../api.js";
import { callIn } from "../calls.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { recall, recentTables, remember } from "../memory.js";
import { listOf, remaining, spelled, t } from "../words.js";

const MOST_FOLLOWED = 30;
const MOST_FINISHED = 6;
const LOOK_SECONDS = 30;

/** @type {Map<string, View>} */
const views = new Map();
const day = new Intl.DateTimeFormat(t.locale, { day: "numeric", month: "short" });

function tables() {
  const all = recentTables().map((table) => {
    const view = views.get(table.game);
    const call = view && callIn(view);
    return { ...table, call, due: call && view.deadline ? Date.parse(view.deadline) : undefined };
  });
  const live = all.filter(({ phase }) => phase !== "ended").slice(0, MOST_FOLLOWED);
  const soonest = (/** @type {{due?: number}} */ { due }) => due ?? Number.MAX_SAFE_INTEGER;
  return [
    ...live.filter(({ call }) => call).sort((one, other) => soonest(one) - soonest(other)),
    ...live.filter(({ call }) => !call),
    ...all.filter(({ phase }) => phase === "ended").slice(0, MOST_FINISHED),
  ];
}

/** @param {ReturnType<typeof tables>} some */
function list(some) {
  const rows = some.map(({ game, names, phase, time, call, due }) => {
    const left = due && remaining(Math.max(0, Math.round((due - Date.now()) / 1000)));
    const status = call ? t("alert.title") : (t.maybe(`recent.${phase}`) ?? t("recent.playing"));
    return h(
      "li",
      { key: game, class: call && "waiting" },
      h(
        "a",
        { href: `/g/${game}` },
        h("strong", null, listOf(names) || h("bdi", null, spelled(game))),
        h("span.muted.small.status", null, status),
        h("span.muted.small", null, left ? t("time_left", { time: left }) : day.format(time)),
      ),
    );
  });
  return h("ul.recent.plain", null, rows);
}

export function tablesInPlay() {
  const live = tables().filter(({ phase }) => phase !== "ended");
  const alerts = h("details", null, h("summary", null, t("menu.alerts")), alertChoices());
  const title = h("h2", null, t("recent.title"));
  return live.length > 0 && h("section.stack", null, title, list(live), alerts);
}

export function finishedTables() {
  const over = tables().filter(({ phase }) => phase === "ended");
  const title = h("h2", null, t("recent.finished"));
  return over.length > 0 && h("section.stack", null, title, list(over));
}

/** @param {{game: string, time: number}} table */
async function lookAt({ game, time }) {
  /** @type {View | Refused} */
  const view = await ask(`/api/games/${game}`, { token: recall(game).token });
  if (!isRefused(view)) {
    views.set(game, view);
    const names = view.players.map(({ name }) => name);
    remember(game, { visit: { names, phase: view.phase, time } });
  } else if (view.code === "no_such_game") remember(game, { visit: undefined });
}

let looking = false;

/**
 * Games go on, end and are deleted while this browser is elsewhere.
 * @param {(game: string) => unknown} [matters]
 */
async function catchUp(matters = () => true) {
  if (looking) return;
  looking = true;
  for (const table of tables()) {
    if (table.phase !== "ended" && matters(table.game)) await lookAt(table);
  }
  looking = false;
  const calls = tables().flatMap(({ call }) => call ?? []);
  callPlayer(calls);
  navigator.setAppBadge?.(calls.length).catch(() => {});
  redraw();
}

export function followTables() {
  catchUp();
  setInterval(() => catchUp((game) => recall(game).seat), LOOK_SECONDS * 1000);
  setInterval(() => document.hidden || (tables().some(({ due }) => due) && redraw()), 1000);
  // Also when the Back button restores this page as it was left.
  document.addEventListener("visibilitychange", () => document.hidden || catchUp());
}
