// node dist/main.js              opens a table and plays all four seats
// node dist/main.js GAME [NAME]  takes one seat in that game's lobby

import { Client, NotNowError, type Seat, taskOf } from "dixit-client";

const { DIXIT_URL = "http://localhost:8000", DIXIT_CREDENTIALS } = process.env;
const client = new Client(DIXIT_URL, { credentials: DIXIT_CREDENTIALS });

async function join(game: string, name: string): Promise<Seat> {
  const seat = await client.join(game, name);
  console.log(`${name} joined ${seat.game}`);
  return seat;
}

async function play(seat: Seat): Promise<Record<string, number>> {
  for await (const view of seat.turns()) {
    // A real adapter would ask a person here.
    const cards = view.choices.slice(0, taskOf(view)?.cards);
    await seat.play(cards, "Once upon a time").catch((error) => {
      // A deadline may pass while a move is on its way.
      if (!(error instanceof NotNowError)) throw error;
    });
  }
  const { players } = await seat.view();
  return Object.fromEntries(players.map(({ name, score }) => [name, score]));
}

async function everySeat(): Promise<Seat[]> {
  const table = await client.openTable({ rules: { target_score: 10 } });
  const seats = [];
  for (const name of ["North", "East", "South", "West"]) seats.push(await join(table.game, name));
  await table.start();
  return seats;
}

try {
  const [game, name = "TypeScript"] = process.argv.slice(2);
  const seats = game ? [await join(game, name)] : await everySeat();
  const [scores] = await Promise.all(seats.map(play));
  console.log(JSON.stringify(scores));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
