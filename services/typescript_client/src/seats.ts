// One person's place at one table, so that a caller need not carry ids, tokens and rounds.

import type { Client } from "./client.js";
import type * as dixit from "./contract.js";
import { RefusedError } from "./retry.js";

const MOVED_ON = new Set([
  "wrong_round",
  "wrong_phase",
  "not_storyteller",
  "already_done",
  "paused",
  "game_over",
]);

/** The game does not wait for this move, or no longer: a deadline has passed, say. */
export class NotNowError extends RefusedError {
  override name = "NotNowError";
}

/** What the game awaits from the view's seat. */
export function taskOf(view: dixit.View): dixit.Task | undefined {
  return view.tasks.find(({ players }) => players.includes(view.you ?? ""));
}

/** A game, as its owner directs it. Keep `game` and `token` to make this again. */
export class Table {
  constructor(
    private readonly client: Client,
    readonly game: string,
    readonly token: string,
  ) {}

  send(command: dixit.GameCommand): Promise<dixit.Accepted> {
    return this.client.send(this.game, command, this.token);
  }

  addBot(name?: string): Promise<dixit.Accepted> {
    return this.send({ type: "AddBot", name });
  }

  start(): Promise<dixit.Accepted> {
    return this.send({ type: "StartGame" });
  }
}

/** A player. A move is for the last view given out, so a late one never lands in the next round. */
export class Seat {
  #accepted = 0;
  #shown: dixit.View | undefined;

  constructor(
    private readonly client: Client,
    readonly game: string,
    readonly token: string,
  ) {}

  async send(command: dixit.GameCommand): Promise<dixit.Accepted> {
    const accepted = await this.client.send(this.game, command, this.token);
    this.#accepted = Math.max(this.#accepted, accepted.number);
    return accepted;
  }

  async view(): Promise<dixit.View> {
    this.#shown = await this.client.view(this.game, this.token);
    return this.#shown;
  }

  /** The view now and after each change, until the end. Each shows this seat's moves. */
  async *views(signal?: AbortSignal): AsyncGenerator<dixit.View> {
    const { client, game, token } = this;
    let last = 0;
    for await (let { view, went_back } of client.updates(game, { token, signal })) {
      const known = Math.max(last, this.#accepted);
      // Either the update is old, or the host has lost what it had accepted.
      if (view.number < known) view = await client.view(game, token, { patience: Infinity, signal });
      if (view.number < known) this.#accepted = 0;
      else if (view.number === last && !went_back) continue;
      last = view.number;
      this.#shown = view;
      yield view;
      if (view.ending) return;
    }
  }

  /** Those views in which the game waits for this seat's move. */
  async *turns(signal?: AbortSignal): AsyncGenerator<dixit.View> {
    for await (const view of this.views(signal)) if (taskOf(view) && !view.paused) yield view;
  }

  /** Whichever move `taskOf(view)` asks for, with these of `view.choices`. A red card comes last. */
  async play(cards: string[], clue = "", explanation?: string): Promise<void> {
    for (const move of movesFor(this.#shown ?? (await this.view()), cards, clue, explanation)) {
      try {
        await this.send(move);
      } catch (error) {
        const late = error instanceof RefusedError && MOVED_ON.has(error.code);
        throw late ? new NotNowError(error.refused) : error;
      }
    }
  }
}

function movesFor(
  view: dixit.View,
  cards: string[],
  clue: string,
  explanation?: string,
): dixit.GameCommand[] {
  const [{ round }, task, [card = "", other]] = [view, taskOf(view), cards];
  if (!task) {
    throw new NotNowError({ type: "Refused", code: "wrong_phase", message: "It is not your move." });
  }
  const fewest = task.move === "SubmitCard" ? 1 : task.cards;
  const most = task.cards + task.optional_cards;
  if (cards.length < fewest || cards.length > most) {
    throw new RangeError(`This move takes ${fewest} to ${most} cards, not ${cards.length}.`);
  }
  switch (task.move) {
    case "GiveClue":
      return [{ type: "GiveClue", round, card, clue, explanation }];
    case "GiveTheme":
      return [{ type: "GiveTheme", round, clue }];
    case "SubmitCard":
      return cards.map((card) => ({ type: "SubmitCard", round, card }));
    case "CastVote":
      if (task.red_card) return [{ type: "CastVote", round, card, red_card: other }];
      return [{ type: "CastVote", round, card, second_card: other }];
    default:
      throw new RangeError(`This client cannot make the move ${task.move}. Upgrade it.`);
  }
}
