// Joins a game, and prints each batch of events that `updates` and `feed` give, as a line of JSON.

import { Client, type KnownEvent } from "dixit-client";

const { DIXIT_URL = "", DIXIT_CREDENTIALS } = process.env;
const [game = ""] = process.argv.slice(2);
const client = new Client(DIXIT_URL, { credentials: DIXIT_CREDENTIALS, patience: 90 });

async function print(reader: string, pages: AsyncIterable<{ events: KnownEvent[] }>) {
  for await (const page of pages) {
    if ("game" in page && page.game !== game) continue;
    console.log(JSON.stringify({ reader, ...page }));
    if (page.events.some((event) => event.type === "GameEnded")) return;
  }
}

await client.join(game, "TypeScript");
await Promise.all([print("updates", client.updates(game)), print("feed", client.feed())]);
