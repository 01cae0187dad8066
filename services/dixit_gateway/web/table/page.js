// The whole page: the bar along the top, and whichever screen the game has come to.

/** @import { Child } from "../dom.js" */
/** @import { Reveal, View } from "../wire.js" */
import { callPlayer, noticeOffer } from "../alerts.js";
import { callIn } from "../calls.js";
import { openDialog, overlays } from "../dialogs.js";
import { h } from "../dom.js";
import { fan, SHOWPIECES } from "../fan.js";
import { showHowToPlay } from "../how-to-play.js";
import { icon } from "../icons.js";
import { languageSwitch } from "../language-switch.js";
import { recall } from "../memory.js";
import { refusalText, t } from "../words.js";
import { dockedChat, overheard, toggleChat, unread } from "./chat.js";
import { ending } from "./ending.js";
import { asNamedIn, isPending, pendingMove, roundsLeft, yourSeat } from "./facts.js";
import { fitScreen } from "./fitting.js";
import { showHistory } from "./history.js";
import { lobby } from "./lobby.js";
import { revealOnShow } from "./looking.js";
import { showMenu } from "./menu.js";
import { send } from "./outbox.js";
import { revealScreen } from "./reveal.js";
import { round } from "./round.js";
import { seats, track } from "./seats.js";
import { lateInvitation, offerScreen } from "./sitting.js";
import { bigScreen, game, state } from "./state.js";
import { tournamentHeading } from "./tournament.js";

const SLOW_SECONDS = 1800;

export function page() {
  const { view, failure } = state;
  if (!view || failure)
    return [h("div.room", null, h("header.bar", null, brand()), blank()), overlays()];
  const call = !pendingMove() && callIn(view);
  callPlayer(call ? [call] : []);
  if (bigScreen) queueMicrotask(fitScreen);
  const reveal = revealOnShow(view);
  const [name, content] = screen(view, reveal);
  const atPlay = name === "round" || name === "reveal";
  return [
    h(
      "div.room",
      null,
      bar(view, atPlay, reveal),
      h(
        "main",
        { class: `at-${name}${view.players.length > 6 ? " crowded" : ""}` },
        tournamentHeading(view),
        banner(view, reveal),
        atPlay && view.phase !== "ended" && lateInvitation(view),
        atPlay && seats(view, reveal),
        h("div.stage", { key: `${name} ${reveal?.round}`, onmount: () => scrollTo(0, 0) }, content),
        name === "round" && track(view),
        !atPlay && h("footer", null, languageSwitch()),
      ),
    ),
    dockedChat(view),
    overlays(),
  ];
}

/** @type {(view: View, reveal: Reveal | null) => [string, Child]} */
function screen(view, reveal) {
  const ticket = !bigScreen && !view.you && view.phase !== "ended" && recall(game).ticket;
  if (ticket) return ["offer", offerScreen(view, ticket)];
  if (view.phase === "lobby") return ["lobby", lobby(view)];
  if (reveal) return ["reveal", revealScreen(asNamedIn(view, reveal.round), reveal)];
  return view.phase === "ended" ? ["end", ending(view)] : ["round", round(view)];
}

function brand() {
  return h("a.brand", { href: "/" }, h("span", null, t("name")));
}

function blank() {
  const { failure, offline } = state;
  const content = failure
    ? [
        fan(SHOWPIECES),
        h("h1", null, t("failed")),
        h("p.muted", null, refusalText(failure)),
        h("a.button.primary", { href: "/" }, t("failed.home")),
        languageSwitch(),
      ]
    : h("h1.loading", null, offline ? t("offline") : t("loading"));
  return h("main", null, h("section.prompt", null, content));
}

/** @type {(view: View, atPlay: boolean, reveal: Reveal | null) => Child} */
function bar(view, atPlay, reveal) {
  const count = reveal ? null : roundsLeft(view);
  const news = unread();
  /** @type {(name: Parameters<typeof icon>[0], label: string, act: () => void, extra?: Child) => Child} */
  const tool = (name, label, onclick, extra) =>
    h(`button.quiet.tool.tool-${name}`, { onclick }, icon(name), h("span", null, label), extra);
  return h(
    "header.bar",
    { class: atPlay && "playing" },
    brand(),
    atPlay &&
      h(
        "p.progress",
        null,
        h("strong", null, t("round", { round: reveal?.round ?? view.round })),
        count &&
          h(
            "span.muted",
            null,
            count === 1 ? t("round.last") : t("round.left", { count: count - 1 }),
          ),
      ),
    overheard(),
    !bigScreen &&
      h(
        "nav",
        null,
        tool("help", t("help"), () => showHowToPlay(view.rules)),
        atPlay && tool("history", t("history.short"), showHistory),
        tool("chat", t("chat"), toggleChat, news > 0 && h("span.unread", null, news)),
        tool("menu", t("menu"), showMenu),
      ),
  );
}

function showWayToSeat() {
  openDialog(() => ({
    title: t("watching.mine"),
    body: [h("p", null, t("watching.mine.device")), h("p", null, t("watching.mine.lost"))],
  }));
}

/** @type {(view: View, reveal: Reveal | null) => Child} */
function banner(view, reveal) {
  const playing = view.phase !== "lobby" && view.phase !== "ended";
  const comeBack = () => isPending("ReturnToGame") || send({ type: "ReturnToGame" });
  return h(
    "div.banners",
    { role: "status" },
    state.offline && h("p.note.offline", null, t("offline")),
    playing && view.you && (view.rules.clue_seconds ?? 0) >= SLOW_SECONDS && noticeOffer(),
    reveal &&
      view.paused &&
      h(
        "p.note.row",
        null,
        t("paused"),
        view.you_own &&
          h("button.primary", { onclick: () => send({ type: "ResumeGame" }) }, t("direct.resume")),
      ),
    playing &&
      yourSeat(view)?.away &&
      h(
        "p.note.row",
        null,
        view.tournament ? t("away") : `${t("away")} ${t("away.warning")}`,
        h("button.primary", { onclick: comeBack }, t("away.return")),
      ),
    playing &&
      !view.you &&
      !bigScreen &&
      h("p.badge", null, recall(game).seated ? t("watching.unseated") : t("watching")),
    playing &&
      !view.you &&
      !bigScreen &&
      !view.you_own &&
      !recall(game).seated &&
      h("button.quiet.link.small", { onclick: showWayToSeat }, t("watching.mine")),
  );
}
