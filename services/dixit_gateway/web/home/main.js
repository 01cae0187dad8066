// The home page: start a table, join one by its code, or go back to a recent one.

import { recentClubs } from "../club/tokens.js";
import { overlays } from "../dialogs.js";
import { h } from "../dom.js";
import { draw } from "../drawing.js";
import { fan, SHOWPIECES } from "../fan.js";
import { showHowToPlay, steps } from "../how-to-play.js";
import { languageSwitch } from "../language-switch.js";
import { recentTournaments } from "../tournament/tokens.js";
import { t } from "../words.js";
import { installButton } from "./installing.js";
import { joinForm } from "./joining.js";
import { startForm } from "./starting.js";
import { finishedTables, followTables, tablesInPlay } from "./tables.js";

/** @type {(heading: string, visited: {href: string, name: string}[]) => import("../dom.js").Child} */
function recent(heading, visited) {
  const rows = visited.map(({ href, name }) =>
    h("li", { key: href }, h("a", { href }, h("strong", { dir: "auto" }, name))),
  );
  const title = h("h2", null, heading);
  return rows.length > 0 && h("section.stack", null, title, h("ul.recent.plain", null, rows));
}

draw(() => [
  h(
    "main.page.home",
    null,
    tablesInPlay(),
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
    finishedTables(),
    recent(t("recent.clubs"), recentClubs()),
    recent(t("recent.tournaments"), recentTournaments()),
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
        h("a.button.quiet.link", { href: "/c/new" }, t("home.club")),
        installButton(),
      ),
    ),
  ),
  h("footer", null, languageSwitch()),
  overlays(),
]);

followTables();
