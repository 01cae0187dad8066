// The lobby's choice of a deck, or of several to mix, and the owner's own decks.

/** @import { Allowance, DeckInfo, Refused, View } from "../wire.js" */
import { ask, insist, isRefused } from "../api.js";
import { deckToken, draft } from "../decks/draft.js";
import { openMaker } from "../decks/maker.js";
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { checkField, selectField } from "../forms.js";
import { icon, iconButton } from "../icons.js";
import { deckName, t } from "../words.js";
import { send } from "./outbox.js";
import { state } from "./state.js";

const DECKS_SECONDS = 5;
const FEW_ROUNDS = 8;

/** @type {DeckInfo[]} */
let decks = [];
/** @type {DeckInfo[]} Those that a program uploaded under the table's own token. */
let ofThisTable = [];
/** @type {Allowance | undefined} */
let allowance;

/** @param {string} [token] */
async function listFor(token) {
  /** @type {{decks: DeckInfo[]} | Refused} */
  const answer = await ask("/api/decks", { token });
  return isRefused(answer) ? undefined : answer.decks;
}

async function refresh() {
  /** @type {[DeckInfo[] | undefined, Allowance | Refused]} */
  const [listed, allowed] = await Promise.all([
    listFor(deckToken()),
    ask("/api/uploads", { token: deckToken() }),
  ]);
  if (listed) decks = [...listed, ...ofThisTable];
  if (!isRefused(allowed)) allowance = allowed;
  redraw();
}

/**
 * The operator may add or remove a deck while the lobby is open.
 * @param {HTMLElement} panel
 */
async function watchDecks(panel) {
  ofThisTable = (await listFor(state.token))?.filter((deck) => deck.private) ?? [];
  while (panel.isConnected) {
    if (!document.hidden) await refresh();
    await new Promise((wake) => setTimeout(wake, DECKS_SECONDS * 1000));
  }
}

/**
 * The cards that go into hands, and those that each round uses, with at least enough players.
 * @param {View} view
 */
function cardsUsed({ rules, players }) {
  const count = Math.max(players.length, rules.min_players);
  const [hand, decoys] =
    count === 3 ? [rules.hand_size_for_three, rules.decoys_for_three] : [rules.hand_size, 1];
  const others = rules.team_size === 2 ? Math.ceil(count / 2) : count - 1;
  return { count, dealt: count * hand, round: 1 + others * decoys };
}

/**
 * Says if the deck is too small, or will end the game soon.
 * @param {View} view
 */
export function deckNote(view) {
  const { count: players, dealt, round } = cardsUsed(view);
  const { size } = view.deck_info;
  const count = Math.ceil((size - dealt) / round);
  const text =
    size < dealt + round
      ? t("lobby.deck.small", { players, size, needed: dealt + round })
      : !view.rules.reshuffle && count < FEW_ROUNDS && t("lobby.deck.short", { players, count });
  return text && h("p.note.small", null, text);
}

/** @type {(deck: DeckInfo) => string} */
export const deckText = (deck) =>
  t("rules.deck.option", { name: deckName(deck), count: deck.size });

/** @type {(id: string) => boolean} */
const isListed = (id) => decks.some((deck) => deck.id === id);

/** @type {(view: View, deck: DeckInfo, alone: boolean) => string} */
function deckOption(view, deck, alone) {
  const { count: players, dealt, round } = cardsUsed(view);
  const values = { name: deckName(deck), count: deck.size, players, needed: dealt + round };
  const gone = decks.length && !isListed(deck.id) && !deck.private && !deck.parts;
  if (gone) return t("rules.deck.gone", values);
  return alone && deck.size < values.needed ? t("rules.deck.small", values) : deckText(deck);
}

/**
 * A change still on its way counts. A mixture with someone else's deck in it stays whole.
 * @param {View} view
 */
function chosenIn({ deck, deck_info: { parts } }) {
  const sent = state.pending
    .map(({ command }) => command.type === "ChangeRules" && command.decks)
    .filter(Boolean)
    .at(-1);
  return sent || (parts?.every(isListed) ? parts : [deck]);
}

/** @param {string[]} ids */
function choose(ids) {
  send({ type: "ChangeRules", decks: /** @type {[string]} */ (ids), deck_token: deckToken() });
}

/** @param {View} view */
export function deckPicker(view) {
  const chosen = chosenIn(view);
  const [first, ...mixedIn] = chosen;
  const listed = chosen.every(isListed) ? decks : [view.deck_info, ...decks];
  const options = new Map(listed.map((deck) => [deck.id, deckOption(view, deck, !mixedIn.length)]));
  const others = decks.filter(({ id }) => id !== first);
  const own = decks.filter((deck) => deck.private && !ofThisTable.includes(deck));
  /** @type {(id: string) => string[]} */
  const without = (id) => chosen.filter((other) => other !== id);
  /** @param {DeckInfo} deck */
  const use = (deck) => {
    decks = [...decks.filter(({ id }) => id !== deck.id), deck];
    // Too few for a game of their own, the pictures join those that the table has.
    const { dealt, round } = cardsUsed(view);
    choose(deck.size < dealt + round ? [...without(deck.id), deck.id] : [deck.id]);
  };
  return h(
    "div.stack.deck-picker",
    { onmount: watchDecks },
    selectField(t("rules.deck"), first, [...options], (id) =>
      choose([id, ...mixedIn.filter((other) => other !== id)]),
    ),
    others.length > 0 &&
      h(
        "details",
        null,
        h("summary", null, mixedIn.length ? deckText(view.deck_info) : t("decks.mix")),
        others.map((deck) =>
          checkField(deckText(deck), chosen.includes(deck.id), (on) =>
            choose(on ? [...chosen, deck.id] : without(deck.id)),
          ),
        ),
      ),
    own.length > 0 && h("details", null, h("summary", null, t("decks.yours")), own.map(ownDeck)),
    allowance?.open &&
      h(
        "button",
        { onclick: () => allowance && openMaker(allowance, use) },
        icon("plus"),
        draft.cards.length ? t("decks.finish") : t("decks.make"),
      ),
  );
}

/** @param {DeckInfo} deck */
function ownDeck(deck) {
  const title = t("decks.delete.named", { name: deck.name });
  const remove = () =>
    confirmFirst({ title, text: t("decks.delete.text"), yes: t("decks.delete") }, async () => {
      await insist(`/api/decks/${deck.id}/delete`, { token: deckToken(), body: {} });
      await refresh();
    });
  return h("div.own-deck", { key: deck.id }, deckText(deck), iconButton("close", title, remove));
}
