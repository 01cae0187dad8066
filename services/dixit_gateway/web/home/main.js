// The home page: start a table, join one by its code, or go back to a recent one.

/** @import { Refused, View } from "../wire.js" */
import { ask, isRefused } from "../api.js";
import { overlays } from "../dialogs.js";
import { h } from "../dom.js";
import { draw, redraw } from "../drawing.js";
import { fan, SHOWPIECES } from "../fan.js";
import { showHowToPlay, steps } from "../how-to-play.js";
import { recentTables, remember } from "../memory.js";
import { recentTournaments } from "../tournament/tokens.js";
import { listOf, spelled, t } from "../words.js";
import { joinForm } from "./joining.js";
import { startForm } from "./starting.js";

const MOST_RECENT = 6;

function recent() {
  const tables = recentTables().slice(0, MOST_RECENT);
  const day = new Intl.DateTimeFormat(t.language, { day: "numeric", month: "short" });
  const rows = tables.map(({ game, names, phase, time }) =>
    h(
      "li",
      { key: game },
      h(
        "a",
        { href: `/g/${game}` },
        h("strong", null, listOf(names) || spelled(game)),
        h("span.muted.small", null, t.maybe(`recent.${phase}`) ?? t("recent.playing")),
        h("span.muted.small", null, day.format(time)),
      ),
    ),
  );
  return (
    tables.length > 0 &&
    h("section.stack", null, h("h2", null, t("recent.title")), h("ul.recent.plain", null, rows))
  );
}

function tournaments() {
  const rows = recentTournaments().map(({ href, name }) =>
    h("li", { key: href }, h("a", { href }, h("strong", { dir: "auto" }, name))),
  );
  const title = h("h2", null, t("recent.tournaments"));
  return rows.length > 0 && h("section.stack", null, title, h("ul.recent.plain", null, rows));
}

draw(() => [
  h(
    "main.page.home",
    null,
    h(
      "section.hero",
      null,
      fan(SHOWPIECES),
      h(
        "div.stack",
        null,
        h("h1", { tabindex: -1 }, t("name")),
        h("p.tagline", null, t("home.tagline")),
        h("p.muted", null, t("home.promise")),
        startForm(),
        joinForm(),
      ),
    ),
    recent(),
    tournaments(),
    h(
      "section.stack",
      null,
      h("h2", null, t("how.title")),
      steps(),
      h(
        "div.row",
        null,
        h("button", { onclick: () => showHowToPlay() }, t("home.rules")),
        h("a.button.quiet.link", { href: "/t/new" }, t("home.tournament")),
      ),
    ),
  ),
  overlays(),
]);

/** Games go on, end and are deleted while this browser is elsewhere. */
async function catchUp() {
  redraw();
  for (const { game, phase, time } of recentTables().slice(0, MOST_RECENT)) {
    if (phase === "ended") continue;
    /** @type {View | Refused} */
    const view = await ask(`/api/games/${game}`);
    if (!isRefused(view)) {
      const names = view.players.map(({ name }) => name);
      remember(game, { visit: { names, phase: view.phase, time } });
    } else if (view.code === "no_such_game") remember(game, { visit: undefined });
    redraw();
  }
}

catchUp();
// The Back button restores this page as it was left, with an old list.
addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
