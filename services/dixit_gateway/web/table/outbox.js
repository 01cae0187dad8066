// Commands leave in order, each under one id, however often it takes. Moves outlast a refresh.

/** @import { Accepted, GameCommand, Refused } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { redraw } from "../drawing.js";
import { recall, remember } from "../memory.js";
import { clearErrors, notify } from "../notices.js";
import { newSecret } from "../secrets.js";
import { refusalText } from "../words.js";
import { isMove } from "./facts.js";
import { game, state } from "./state.js";

/** @type {Promise<unknown>} */
let previous = Promise.resolve();
/** @type {{asked: string, answered: Promise<Accepted | Refused>} | undefined} */
let last;

/**
 * A refusal is shown to the player as well as returned.
 * @param {GameCommand} unnamed
 */
export function send(unnamed) {
  // Pressing again while nothing seems to happen asks for nothing more.
  const asked = JSON.stringify(unnamed);
  if (state.pending.length && last?.asked === asked) return last.answered;
  const command = { id: newSecret(), ...unnamed };
  /** @type {(typeof state.pending)[number]} */
  const entry = { command };
  const otherMoves = () => (recall(game).moves ?? []).filter(({ id }) => id !== command.id);
  if (isMove(command)) remember(game, { moves: [...otherMoves(), command] });
  state.pending.push(entry);
  clearErrors();

  const answered = previous.then(async () => {
    /** @type {Accepted | Refused} */
    const answer = await insist(`/api/games/${game}/commands`, {
      token: state.token,
      body: command,
    });
    remember(game, { moves: otherMoves() });
    if (isRefused(answer)) notify(refusalText(answer), answer.detail !== "counted");
    entry.number = isRefused(answer) ? 0 : answer.number;
    settle();
    return answer;
  });
  previous = answered;
  last = { asked, answered };
  return answered;
}

export function sendKeptMoves() {
  for (const move of recall(game).moves ?? []) send(move);
}

/** The number of the last command that was accepted and that the view does not show yet, or 0. */
export const lastAccepted = () => Math.max(0, ...state.pending.map(({ number }) => number ?? 0));

/** A command stays pending until the view shows it, so that no screen flickers back. */
export function settle() {
  const shown = state.view?.number ?? 0;
  state.pending = state.pending.filter(({ number }) => number === undefined || number > shown);
  redraw();
}
