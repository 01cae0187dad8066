// Setting up a tournament.

/** @import { DeckInfo, Preview, Refused, TournamentAccepted } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { h } from "../dom.js";
import { draw, redraw } from "../drawing.js";
import { selectField, submitted, textField } from "../forms.js";
import { clearErrors, notify } from "../notices.js";
import { admissionFields } from "../room/setup.js";
import { timeFields, timesIn } from "../room/times.js";
import { r } from "../room/words.js";
import { newSecret } from "../secrets.js";
import { deckName } from "../words.js";
import { rosterInput, upload } from "./files.js";
import { frame } from "./frame.js";
import { planPreview } from "./plan.js";
import { SEATS, setupFields } from "./setup.js";
import { sleep } from "./watching.js";
import { refusalText, t } from "./words.js";

/** @type {import("./setup.js").Fields} */
const setup = {
  ...{ format: "mixer", rounds: 3, finish: "final", table_size: 5, preset: "classic" },
  ...{ turns_each: null, clue_seconds: 120, submit_seconds: 60, vote_seconds: 60 },
  ...{ round_seconds: null, auto_start: false, break_seconds: 300, sign_up: true, check_in: false },
  ...{ placement: "linear", bye: "average", seed: newSecret() },
  ...{ in_person: false, cap: null, waiting_list: false, approval: false },
};
const page = {
  /** @type {File | undefined} */ roster: undefined,
  /** @type {Preview | Refused | undefined} */ plan: undefined,
  /** @type {DeckInfo[]} */ decks: [],
  deck: "",
  expected: "20",
  needsKey: false,
  busy: false,
};
const token = newSecret();
let previews = 0;

async function preview() {
  const mine = ++previews;
  redraw();
  await sleep(0.2);
  if (mine !== previews) return;
  const query = { setup: JSON.stringify(setup), deck: page.deck, entrants: page.expected || "0" };
  /** @type {Preview | Refused} */
  const plan = await upload("/t/preview", query, page.roster);
  if (mine === previews) page.plan = plan;
  redraw();
}

/** @param {typeof setup} changes */
function change(changes) {
  Object.assign(setup, changes);
  // No deadlines move a table with a box along, so it needs the round's clock.
  if (changes.in_person) setup.round_seconds ??= 45 * 60;
  const [least, most] = SEATS[String(setup.preset)];
  setup.table_size = Math.max(least, Math.min(most, Number(setup.table_size)));
  preview();
}

/** @param {File} [roster] */
function chooseRoster(roster) {
  if (!page.roster !== !roster) setup.sign_up = !roster;
  [page.roster, page.plan] = [roster, undefined];
  preview();
}

/** @param {Record<string, string>} fields */
async function create({ name, key, ...times }) {
  Object.assign(setup, timesIn(setup, times));
  page.busy = true;
  clearErrors();
  const refused = await createAndEnter(name, key);
  if (!refused) return;
  page.needsKey ||= refused.code === "key_needed";
  page.busy = false;
  notify(refusalText(refused), true);
}

/** @type {(name: string, key?: string) => Promise<Refused | void>} */
async function createAndEnter(name, key) {
  const query = { setup: JSON.stringify(setup), deck: page.deck };
  // A roster that cannot be read must not leave an empty tournament behind.
  const plan = page.roster && (await upload("/t/preview", query, page.roster));
  if (isRefused(plan) && plan.code !== "too_few_players") return plan;
  const chosen = { name, setup, deck: page.deck || null, create_key: key || null };
  const body = { type: "CreateTournament", id: newSecret(), ...chosen };
  /** @type {TournamentAccepted | Refused} */
  const created = await insist("/api/tournaments", { token, body });
  if (isRefused(created)) return created;
  const path = `/api/tournaments/${created.tournament}/roster`;
  while (page.roster) {
    const entered = await upload(path, {}, page.roster, token);
    if (!isRefused(entered)) break;
    if (entered.retry_after == null) return entered;
    await sleep(entered.retry_after);
  }
  location.assign(`/t/${created.tournament}/organise#token=${token}`);
}

/** @type {(...names: string[]) => import("../dom.js").Child} */
const fields = (...names) => setupFields(setup, change, ...names);

function entrants() {
  const { roster, plan } = page;
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    page.expected = target.value;
    preview();
  };
  return h(
    "section.panel.stack",
    null,
    textField(t("new.name"), { name: "name", required: true, maxlength: 80 }),
    h(
      "label.drop",
      null,
      h("input", rosterInput(chooseRoster)),
      h("strong", { dir: "auto" }, roster ? roster.name : t("roster.choose")),
      h("span.muted.small", null, t(roster ? "roster.another" : "roster.about")),
      !roster && h("span.muted.small", null, r("roster.columns")),
    ),
    roster && isRefused(plan) && h("p.error", { role: "alert" }, refusalText(plan)),
    roster
      ? h(
          "button.quiet.link",
          { type: "button", onclick: () => chooseRoster() },
          t("roster.remove"),
        )
      : textField(t("new.expected"), { type: "number", min: 0, max: 10000, value: "20", oninput }),
    h("div", null, fields("in_person", "check_in", "sign_up")),
    admissionFields(setup, change),
  );
}

function format() {
  const chooseDeck = (/** @type {string} */ deck) => {
    page.deck = deck;
    preview();
  };
  /** @type {[string, string][]} */
  const decks = page.decks.map((deck) => [deck.id, deckName(deck)]);
  return h(
    "section.panel.stack",
    null,
    h("div.fields", null, fields("format", "rounds", "finish", "table_size", "round_seconds")),
    fields("auto_start"),
    setup.auto_start && h("div.fields", null, fields("break_seconds")),
    h("details", null, h("summary", null, r("times")), timeFields(setup)),
    h(
      "details",
      null,
      h("summary", null, t("new.more")),
      h(
        "div.fields",
        null,
        fields("preset", "turns_each", "clue_seconds", "submit_seconds", "vote_seconds"),
        fields("placement", "bye"),
        decks.length > 1 &&
          selectField(t("setup.deck"), page.deck || decks[0][0], decks, chooseDeck),
      ),
    ),
  );
}

function summary() {
  const { plan } = page;
  return h(
    "section.panel.stack.plan",
    null,
    h("h2", null, t("plan")),
    isRefused(plan)
      ? h("p.muted", null, page.roster ? t("plan.none") : refusalText(plan))
      : plan && planPreview(plan, !!page.roster),
    page.needsKey && textField(t("new.key"), { name: "key", type: "password", required: true }),
    h("button.primary", { disabled: page.busy }, t("new.create")),
    h("p.muted.small", null, t("new.nothing_starts")),
  );
}

document.title = `${t("new.title")} · Dixit`;
draw(() =>
  frame(
    "setting-up",
    h("h1", null, t("new.title")),
    h("p.situation", null, t("new.about")),
    h(
      "form.two",
      { onsubmit: submitted(create) },
      h("div.stack", null, entrants(), format()),
      summary(),
    ),
  ),
);
preview();
insist("/api/decks").then((/** @type {{decks: DeckInfo[]} | Refused} */ answer) => {
  if (!isRefused(answer)) page.decks = answer.decks;
  redraw();
});
