// Following games: every event once and in order, whatever happens to the connection.

import type * as dixit from "./contract.js";
import { gamePath, type Http } from "./http.js";
import { messages } from "./socket.js";

/** A later release may send events of other types. Pass over those. */
type WithEvents<T> = Omit<T, "events"> & { events: dixit.KnownEvent[] };
export type GameUpdate = WithEvents<dixit.Update>;
export type FeedPage = WithEvents<dixit.EventPage>;

export interface FollowOptions {
  token?: string;
  /** To resume: the last event's number, and the `stamp` of the update that brought it. */
  after?: number;
  stamp?: string | null;
  /** Also give the chat after this number; 0 for all of it. */
  chatAfter?: number;
  /** Ends the reading at once, with the signal's reason. */
  signal?: AbortSignal;
}

/** `feed` moves it. It is plain JSON: store it, to go on from there another day. */
export type Bookmark = Pick<dixit.Follow, "seen" | "stamps" | "since">;

export async function* updates(
  http: Http,
  game: string,
  { token, after = 0, stamp, chatAfter, signal }: FollowOptions,
): AsyncGenerator<GameUpdate | dixit.ChatMessage> {
  const hello = (): dixit.Hello => ({ type: "Hello", token, after, stamp, chat_after: chatAfter });
  for await (const message of messages(http, `${gamePath(game)}/socket`, hello, signal)) {
    if (message.type === "Update") {
      const update = message as GameUpdate;
      after = update.events.at(-1)?.number ?? (update.went_back ? 0 : after);
      stamp = update.stamp;
      yield update;
    } else if (message.type === "ChatMessage") {
      const said = message as dixit.ChatMessage;
      chatAfter = said.number;
      yield said;
    }
  }
}

export async function* feed(
  http: Http,
  bookmark: Bookmark,
  { allGames, signal }: { allGames?: boolean; signal?: AbortSignal },
): AsyncGenerator<FeedPage> {
  const seen = (bookmark.seen ??= {});
  const stamps = (bookmark.stamps ??= {});
  const follow = (): dixit.Follow => {
    const { since } = bookmark;
    // Without it, a game that ended during the first outage would be missed.
    bookmark.since ??= new Date().toISOString();
    return { type: "Follow", seen, stamps, since, all_games: allGames };
  };
  for await (const message of messages(http, "/api/feed", follow, signal)) {
    if (message.type === "CaughtUp") {
      const caughtUp = message as dixit.CaughtUp;
      bookmark.since = caughtUp.since;
      Object.assign(stamps, caughtUp.stamps);
      for (const game of caughtUp.forget) {
        delete seen[game];
        delete stamps[game];
      }
    } else if (message.type === "EventPage") {
      const page = message as FeedPage;
      const last = page.events.at(-1);
      if (!last) continue;
      yield page;
      seen[page.game] = last.number;
      if (page.stamp) stamps[page.game] = page.stamp;
    }
  }
}
