// One seat, played at random. A real adapter would ask a person in `choose`.

import { randomInt } from "node:crypto";
import type * as dixit from "./contract.js";
import { type Host, RefusedError } from "./host.js";

// The game moved on between the view and the move, so an event is on its way.
const OVERTAKEN = ["wrong_round", "wrong_phase", "not_storyteller", "paused", "game_over"];

/** Plays to the end, and returns the scores by name as the public events gave them. */
export async function play(host: Host, game: string, token: string): Promise<Map<string, number>> {
  const names = new Map<string, string>();
  let totals: dixit.RoundScored["totals"] = {};
  following: for await (const events of host.events(game)) {
    for (const event of events) {
      if (event.type === "PlayerJoined" || event.type === "SeatTaken") {
        names.set(event.player, event.name);
      }
      if (event.type === "GameCreated") totals = {};
      if (event.type === "RoundScored") totals = event.totals;
      if (event.type === "GameEnded") break following;
    }
    const move = choose(await host.view(game, token));
    try {
      if (move) await host.send(game, token, move);
    } catch (error) {
      if (!(error instanceof RefusedError && OVERTAKEN.includes(error.refused.code))) throw error;
    }
  }
  return new Map(Object.entries(totals).map(([id, score]) => [names.get(id) ?? id, score]));
}

function choose(view: dixit.View): dixit.GameCommand | undefined {
  const { round, choices } = view;
  if (view.paused) return undefined;
  switch (view.tasks.find(({ players }) => players.includes(view.you ?? ""))?.move) {
    case "GiveClue":
      return { type: "GiveClue", round, card: any(choices), clue: "Once upon a time" };
    case "SubmitCard":
      return { type: "SubmitCard", round, card: any(choices) };
    case "CastVote":
      return { type: "CastVote", round, card: any(choices) };
    default:
      return undefined;
  }
}

function any(cards: string[]): string {
  return cards[randomInt(cards.length)] as string;
}
