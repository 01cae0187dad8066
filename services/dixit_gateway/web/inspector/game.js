// One game: a slider through its events, and a choice of whose eyes to see it with.

import { arrowStep } from "../catalogue.js";
import { h, render } from "../dom.js";
import { t as table } from "../words.js";
import { ask, masthead, Refusal, unlockForm } from "./access.js";
import { fetchCaptions, picture } from "./captions.js";
import { stage } from "./stage.js";
import { told } from "./telling.js";
import { reveal, timeline } from "./timeline.js";
import { followTournament } from "./tournament.js";
import { t } from "./words.js";

const POLL_MILLISECONDS = 3000;
const EVERYONE = "all";
const SPECTATOR = "spectator";
const ICONS = {
  previousRound: "M7 5v14M18 5l-8 7 8 7z",
  previous: "M15 5l-8 7 8 7",
  next: "M9 5l8 7-8 7",
  nextRound: "M17 5v14M6 5l8 7-8 7z",
};

const linked = new URLSearchParams(location.hash.slice(1));
let id = "";
/** @type {import("../wire.js").Inspection} */
let game = { frames: [], more: false, open: false, operator: false, damage: null };
/** The event that is shown. Infinity follows the latest. */
let at = Math.max(Math.trunc(Number(linked.get("at"))), 0) || Infinity;
let seat = linked.get("seat") ?? EVERYONE;
let problem = "";
let loading = Promise.resolve();
let linking = 0;

/** @param {string} typed */
export function showGame(typed) {
  id = typed;
  refresh();
  addEventListener("keydown", (event) => {
    const step = arrowStep(event.key);
    const taken = event.target instanceof Element && event.target.matches("input, select");
    if (!step || taken || event.altKey || event.metaKey || !game.frames.length) return;
    event.preventDefault();
    go(shown() + step);
  });
  const poll = async () => {
    const over = game.frames.at(-1)?.scene.view.phase === "ended";
    if (!over && !document.hidden) await refresh();
    setTimeout(poll, POLL_MILLISECONDS);
  };
  setTimeout(poll, POLL_MILLISECONDS);
}

function refresh() {
  loading = loading.then(async () => {
    try {
      await load();
      problem = "";
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      problem = refusal.message;
    }
    draw();
  });
  return loading;
}

async function load() {
  let known = game;
  do {
    /** @type {import("../wire.js").Inspection} */
    const page = await ask(`/inspect/data/games/${id}?after=${known.frames.length}`);
    // Earlier events hold more, or less, once the game is over or the token has changed.
    const stale = page.open !== known.open || page.operator !== known.operator;
    known =
      stale && known.frames.length
        ? { ...page, frames: [], more: true }
        : { ...page, frames: [...known.frames, ...page.frames] };
  } while (known.more);
  game = known;
  followTournament(game.frames[0]?.scene.view.tournament);
  const deck = game.frames.at(-1)?.scene.view.deck;
  if (deck) await fetchCaptions(deck);
}

const shown = () => Math.min(at, game.frames.length);

/** @param {number} number */
function go(number) {
  at = number >= game.frames.length ? Infinity : Math.max(number, 1);
  draw();
  // Safari refuses to change the address as often as a slider moves.
  clearTimeout(linking);
  linking = setTimeout(() => {
    history.replaceState(null, "", `#${new URLSearchParams({ at: String(shown()), seat })}`);
  }, 300);
}

let revealed = 0;

function draw() {
  const frame = game.frames[shown() - 1];
  const trouble =
    problem || (game.damage && (game.operator ? game.damage : table("refused.unreadable")));
  render(
    document.body,
    h(
      "div.page.stack.inspector",
      null,
      masthead(game.operator),
      trouble && h("p.note", { role: "alert" }, trouble),
      frame && inspection(frame),
    ),
  );
  if (frame) document.title = `${frame.scene.view.game} · ${t("title")} · Dixit`;
  if (revealed !== shown()) reveal();
  revealed = shown();
}

/** @param {import("../wire.js").Frame} frame */
function inspection({ scene, moment }) {
  const secrets = game.open || game.operator;
  /** @type {import("./stage.js").Sight} */
  const sight = {
    knows: (player) => seat === EVERYONE || seat === player,
    picture: (card) => picture(scene.view.deck, card),
  };
  return h(
    "main.inspection",
    null,
    h(
      "div.stack",
      null,
      h(
        "div.row.heading",
        null,
        h("h1", null, t("game"), " ", h("code", null, scene.view.game)),
        secrets && seatChooser(),
      ),
      !secrets &&
        h("details.note", null, h("summary", null, t("stillSecret")), unlockForm(refresh)),
      stage(scene, sight),
      h(
        "div.row.proof",
        null,
        h("p.muted.small", null, t("seedHash"), " ", h("code", null, scene.view.seed_hash)),
        game.open &&
          h("a.button", { href: `/api/games/${id}/record`, download: true }, t("record")),
      ),
    ),
    timeline(game.frames, shown(), sight, go),
    transport(moment, told(game.frames[shown() - 1], game.frames[shown() - 2])),
  );
}

let pointed = false;

function seatChooser() {
  /** @param {Event & {target: HTMLSelectElement}} event */
  const onchange = ({ target }) => {
    seat = target.value;
    // Or the arrow keys would go on through the seats, and not through the events.
    if (pointed) target.blur();
    go(at);
  };
  const players = game.frames.at(-1)?.scene.view.players ?? [];
  return h(
    "label.row.chooser",
    null,
    h("span.muted", null, t("seenBy")),
    h(
      "select",
      {
        value: seat,
        onchange,
        onpointerdown: () => {
          pointed = true;
        },
        onkeydown: () => {
          pointed = false;
        },
      },
      h("option", { value: EVERYONE }, t("everyone")),
      players.map((player) => h("option", { value: player.id }, player.name)),
      h("option", { value: SPECTATOR }, t("spectator")),
    ),
  );
}

/**
 * @param {import("../wire.js").Moment} moment
 * @param {string} text
 */
function transport(moment, text) {
  const [here, count] = [moment.number, game.frames.length];
  const scores = game.frames.flatMap((f) =>
    f.moment.type === "RoundScored" ? f.moment.number : [],
  );
  /** @type {(name: keyof typeof ICONS, to: number) => import("../dom.js").Described} */
  const button = (name, to) =>
    h(
      "button.quiet.repeats",
      { type: "button", "aria-label": t(name), title: t(name), onclick: () => go(to) },
      h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] })),
    );
  return h(
    "div.transport",
    null,
    h("p.now", null, h("b", null, t("position", { here, count })), h("span", null, text)),
    h(
      "div.steps",
      null,
      button("previousRound", scores.findLast((number) => number < here) ?? 1),
      button("previous", here - 1),
      button("next", here + 1),
      button("nextRound", scores.find((number) => number > here) ?? count),
    ),
    h("input", {
      type: "range",
      min: 1,
      max: count,
      value: here,
      "aria-label": t("event"),
      "aria-valuetext": `${here}: ${text}`,
      style: { "--done": `${(100 * (here - 1)) / Math.max(count - 1, 1)}%` },
      oninput: (/** @type {Event & {target: HTMLInputElement}} */ event) =>
        go(event.target.valueAsNumber),
    }),
  );
}
