// What this page knows about its table.

/** @import { ChatMessage, GameCommand, Refused, Reveal, View } from "../wire.js" */

const [, , id, part] = location.pathname.split("/");

export const game = id;
/** The room's shared screen: it has no token, so it can show no secret. */
export const bigScreen = part === "screen";

export const state = {
  /** @type {string | undefined} */
  token: undefined,
  /** @type {View | null} */
  view: null,
  /** @type {Refused | null} Why the table cannot be shown at all. */
  failure: null,
  offline: false,
  /** Milliseconds by which the host's clock is ahead of this device's. */
  clockAhead: 0,
  /** @type {Map<number, Reveal>} */
  history: new Map(),
  /** @type {Map<number, Record<string, string>>} The seats' names as each round was scored. */
  namesIn: new Map(),
  /** @type {Map<string, number>} For each seat on offer, the event that offered it. */
  offers: new Map(),
  /** @type {Set<string>} Seats whose player was removed, and that nobody has taken since. */
  removed: new Set(),
  /** @type {Set<string>} People whom a rematch has seated, and who have not come yet. */
  expected: new Set(),
  /** The number of the last event that has come. A long history comes in parts. */
  heard: 0,
  /** @type {Map<string, number>} How often each seat has become the storyteller. */
  turnsBegun: new Map(),
  /** @type {ChatMessage[]} */
  chat: [],
  /** @type {{command: GameCommand, number?: number}[]} Commands whose effect the view lacks. */
  pending: [],
};

/** For what is drawn only once there is a view, and outlives the one that it began with. */
export function currentView() {
  if (!state.view) throw new Error("The table has not loaded.");
  return state.view;
}
