// node dist/main.js              opens a table and plays all four seats
// node dist/main.js GAME [NAME]  takes one seat in that game's lobby

import { randomBytes } from "node:crypto";
import { Host } from "./host.js";
import { play } from "./player.js";

const newToken = () => randomBytes(24).toString("base64url");

async function join(host: Host, game: string, name: string): Promise<string> {
  const token = newToken();
  await host.send(game, token, { type: "JoinGame", name });
  console.log(`${name} joined ${game}`);
  return token;
}

async function playOneSeat(host: Host, typed: string, name: string) {
  // An id becomes part of a subject, so it is checked first.
  const game = typed.toUpperCase().replace(/[- ]/g, "");
  if (!/^[0-9A-Z]{12}$/.test(game)) throw new Error("A game's id has 12 letters and digits.");
  return play(host, game, await join(host, game, name));
}

async function playEverySeat(host: Host) {
  const owner = newToken();
  const { game } = await host.create(owner);
  const tokens = [];
  for (const name of ["North", "East", "South", "West"]) tokens.push(await join(host, game, name));
  await host.send(game, owner, { type: "StartGame" });
  const [scores = new Map()] = await Promise.all(tokens.map((token) => play(host, game, token)));
  return scores;
}

try {
  const url = process.env.NATS_URL;
  if (!url) throw new Error("Set NATS_URL to the address from `dixit-host adapter add NAME`.");
  const [game, name = "TypeScript"] = process.argv.slice(2);
  const host = await Host.connect(url);
  const scores = await (game ? playOneSeat(host, game, name) : playEverySeat(host));
  console.log(JSON.stringify(Object.fromEntries(scores)));
  await host.close();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
