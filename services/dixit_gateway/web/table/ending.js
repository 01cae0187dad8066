// The winner, the standings, and what to do next.

/** @import { Accepted, Refused, View } from "../wire.js" */
import { ask, isRefused } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { clearErrors, notify } from "../notices.js";
import { listOf, refusalText, t } from "../words.js";
import { isPending, nameOf, sidesOf, yourSeat } from "./facts.js";
import { album } from "./history.js";
import { send } from "./outbox.js";
import { choicesIn } from "./rules.js";
import { avatar } from "./seats.js";
import { answerTo } from "./sharing.js";
import { bigScreen, game, state } from "./state.js";
import { tournamentLink, tournamentOutcome } from "./tournament.js";

const APPLAUSE_SECONDS = 8;

/** @param {View} view */
export function ending(view) {
  const played = state.history.size > 0;
  const counted = tournamentOutcome(view);
  return [
    h(
      "section.finale.stack",
      null,
      counted?.verdict,
      !counted &&
        view.winners.length > 0 &&
        h(
          "div.winners",
          null,
          icon("crown"),
          h(
            "div",
            null,
            view.winners.map((id) => avatar(view, id)),
          ),
        ),
      !counted && h("h1", { tabindex: -1 }, verdict(view)),
      !counted &&
        h("p.muted", null, t.maybe(`end.${view.ending}`, { count: view.rules.target_score ?? 0 })),
      bigScreen ? followRematch(view) : whatNext(view),
      played &&
        !bigScreen &&
        h("div.row", null, h("a.button", { href: `/g/${game}/recap` }, t("end.recap"))),
      counted ? counted.standings : played && standings(view),
      !bigScreen && records(view),
    ),
    played && h("section.stack.story", null, h("h2", null, t("end.story")), album(view)),
  ];
}

/** @param {View} view */
function verdict(view) {
  const count = view.winners.length;
  if (count === 0) return t("end.over");
  if (count === 1 && view.winners[0] === view.you) return t("end.you_win");
  const names = listOf(view.winners.map((id) => nameOf(view, id)));
  const oneTeam = count === view.rules.team_size && count > 1;
  return oneTeam ? t("team.winners", { names }) : t("end.winners", { count, names });
}

/** @param {View} view */
function standings(view) {
  const ranked = sidesOf(view).sort(([one], [other]) => other.score - one.score);
  const rows = ranked.map((side) => {
    const [{ id, score }] = side;
    return h(
      "li",
      { key: id, class: view.winners.includes(id) && "winner" },
      h("span.muted", null, 1 + ranked.findIndex(([other]) => other.score === score)),
      side.map((player) => avatar(view, player.id)),
      h("bdi", null, listOf(side.map(({ name }) => name))),
      h("span.sum", null, score),
    );
  });
  return h("ol.standings.plain", { "aria-label": t("end.standings") }, rows);
}

/** @param {View} view */
function whatNext(view) {
  const mayAsk = (view.you || view.you_own) && view.round > 0 && !view.tournament && !view.rematch;
  return [
    view.rematch && h("p.call", { role: "status" }, whoIsComing(view)),
    h(
      "div.row",
      null,
      view.rematch &&
        h("button.primary", { onclick: () => goTo(view.rematch) }, t("end.rematch.join")),
      mayAsk && h("button.primary", { onclick: () => rematch(view) }, t("end.rematch")),
      view.tournament
        ? tournamentLink(view, "primary")
        : h("a.button", { href: "/" }, t("end.new")),
    ),
  ];
}

/** @param {View} view */
function records(view) {
  return h(
    "div.row",
    null,
    h("a.button.quiet.link", { href: `/inspect/${game}` }, t("end.inspect")),
    view.seed &&
      h(
        "a.button.quiet.link",
        { href: `/api/games/${game}/record`, download: true },
        t("end.record"),
      ),
  );
}

/** @param {View} view */
function followRematch(view) {
  const { rematch } = view;
  const onmount = () =>
    setTimeout(() => location.replace(`/g/${rematch}/screen`), APPLAUSE_SECONDS * 1000);
  return rematch && h("p.call", { onmount }, whoIsComing(view));
}

/** @param {View} view */
function whoIsComing(view) {
  /** @type {View | null | undefined} */
  const next = answerTo(`/api/games/${view.rematch}`);
  if (!next) return t("end.rematch.ready");
  const names = next.players.map(({ name }) => name);
  const absent = view.players.filter(
    ({ name, away }) => away && away !== "removed" && !names.includes(name),
  );
  const coming = t("end.rematch.for", { names: listOf(names) });
  const left = { count: absent.length, names: listOf(absent.map(({ name }) => name)) };
  return absent.length ? `${coming} ${t("end.rematch.absent", left)}` : coming;
}

/** @param {View} view */
async function rematch(view) {
  if (isPending("Rematch")) return;
  const answer = await send({ type: "Rematch" });
  if (!isRefused(answer)) goTo(answer.rematch);
  else if (answer.code === "game_over") startOver(view);
}

/**
 * Long after the end the others have gone, so this opens a like table to invite them to.
 * @param {View} view
 */
async function startOver(view) {
  clearErrors();
  const { token } = state;
  const body = {
    type: "CreateGame",
    id: `after ${game}`,
    rules: choicesIn(view.rules),
    deck: view.deck_info.name,
    language: view.language,
  };
  /** @type {Accepted | Refused} */
  const created = await ask("/api/games", { token, body });
  if (isRefused(created)) return notify(refusalText(created), true);
  const name = yourSeat(view)?.name;
  if (name)
    await ask(`/api/games/${created.game}/commands`, { token, body: { type: "JoinGame", name } });
  goTo(created.game);
}

/** @param {string | null | undefined} next */
function goTo(next) {
  const seated = state.view?.you || state.view?.you_own;
  location.assign(`/g/${next}${seated ? `#token=${state.token}` : ""}`);
}
