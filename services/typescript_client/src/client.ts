// A Dixit host, as one adapter or one page sees it. One client can act for many people.

import type * as dixit from "./contract.js";
import type { Bookmark, FeedPage, FollowOptions, GameUpdate } from "./following.js";
import * as following from "./following.js";
import { type Call, type ClientOptions, gamePath, Http } from "./http.js";
import { RefusedError } from "./retry.js";
import { Seat, Table } from "./seats.js";

/** A secret that stands for one person. Keep it: it is their only way back to their seat. */
export function newToken(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(18));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Every call throws `RefusedError`, after retrying for `patience` seconds if that may help. */
export class Client {
  readonly #http: Http;

  constructor(url: string, options: ClientOptions = {}) {
    this.#http = new Http(url, options);
  }

  /** Create a game. Its owner has no seat until they `join` with the table's token. */
  async openTable(game: Omit<dixit.CreateGame, "type"> = {}, token = newToken()): Promise<Table> {
    const created = await this.#command("/api/games", { type: "CreateGame", ...game }, token);
    return new Table(this, created.game, token);
  }

  async join(
    game: string,
    name: string,
    { ref, token = newToken() }: { ref?: string; token?: string } = {},
  ): Promise<Seat> {
    const joined = await this.send(game, { type: "JoinGame", name, ref }, token);
    return new Seat(this, joined.game, token);
  }

  /** Send a command, with an id if it has none, so that it counts once however often it is sent. */
  async send(game: string, command: dixit.GameCommand, token: string): Promise<dixit.Accepted> {
    return this.#command(`${gamePath(game)}/commands`, command, token);
  }

  /** The token's view, or a spectator's. */
  async view(
    game: string,
    token?: string,
    waiting: Pick<Call, "patience" | "signal"> = {},
  ): Promise<dixit.View> {
    return this.#http.call(gamePath(game), { token, ...waiting });
  }

  /** Chat, as the token's seat or as a spectator called `name`. */
  async say(game: string, { token, ...said }: dixit.SayRequest): Promise<dixit.ChatMessage> {
    const body = { ...said, id: said.id ?? newToken() };
    return this.#http.call(`${gamePath(game)}/chat`, { token: token ?? undefined, body });
  }

  /** The decks that a new game may use, the default first. */
  async decks(): Promise<dixit.DeckInfo[]> {
    return (await this.#http.call<dixit.Decks>("/api/decks")).decks;
  }

  /** A deck with all its cards and their captions. */
  deck(deck: string): Promise<dixit.Deck> {
    return this.#http.call(deckPath(deck));
  }

  pictureUrl(deck: string, card: string): string {
    return `${this.#http.url}${deckPath(deck)}/cards/${encodeURIComponent(card)}`;
  }

  /**
   * Events with a view that shows at least those, through any outage. It never ends.
   *
   * With `went_back`, the host has lost events that you had, and these begin again at number 1.
   */
  updates(game: string, options?: FollowOptions & { chatAfter?: never }): AsyncGenerator<GameUpdate>;
  updates(game: string, options: FollowOptions): AsyncGenerator<GameUpdate | dixit.ChatMessage>;
  updates(game: string, options: FollowOptions = {}) {
    return following.updates(this.#http, game, options);
  }

  /**
   * New events of all this adapter's games, a page at a time. It needs credentials, and never ends.
   *
   * The bookmark moves past a page when the next is asked for, so no unhandled event lies behind it.
   */
  feed(
    bookmark: Bookmark = {},
    options: { allGames?: boolean; signal?: AbortSignal } = {},
  ): AsyncGenerator<FeedPage> {
    return following.feed(this.#http, bookmark, options);
  }

  async #command(
    path: string,
    given: dixit.CreateGame | dixit.GameCommand,
    token: string,
  ): Promise<dixit.Accepted> {
    const command = { ...given, id: given.id ?? newToken() };
    try {
      return await this.#http.call(path, { token, body: command });
    } catch (error) {
      if (error instanceof RefusedError) error.request = { command, token };
      throw error;
    }
  }
}

function deckPath(deck: string): string {
  return `/api/decks/${encodeURIComponent(deck)}`;
}
