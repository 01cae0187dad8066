// The whole NATS contract that a player needs: ask, retry, follow. See docs/contract.md.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, errors, type NatsConnection } from "@nats-io/transport-node";
import type * as dixit from "./contract.js";

const SILENCE_MS = 10_000;

export class RefusedError extends Error {
  constructor(readonly refused: dixit.Refused) {
    super(`${refused.message} (${refused.code})`);
  }
}

export class Host {
  private constructor(
    private readonly nats: NatsConnection,
    private readonly adapter: string,
  ) {}

  /** `url` is `nats://NAME:SECRET@ADDRESS`, as `dixit-host adapter add` prints it. */
  static async connect(url: string): Promise<Host> {
    const { host: servers, username: user, password: pass } = new URL(url);
    return new Host(await connect({ servers, user, pass, maxReconnectAttempts: -1 }), user);
  }

  // The id is made once, outside the retries, so that a command never counts twice.
  create(token: string, rules?: dixit.RuleChoices): Promise<dixit.Accepted> {
    const command: dixit.CreateGame = { type: "CreateGame", id: randomUUID(), rules };
    return this.ask("create", { command, token } satisfies dixit.CreateRequest);
  }

  send(game: string, token: string, command: dixit.GameCommand): Promise<dixit.Accepted> {
    const request: dixit.CommandRequest = { command: { id: randomUUID(), ...command }, token };
    return this.ask(`command.${game}`, request);
  }

  view(game: string, token: string): Promise<dixit.View> {
    return this.ask(`view.${game}`, { token } satisfies dixit.ViewRequest);
  }

  history(game: string, after: number): Promise<dixit.EventPage> {
    return this.ask(`events.${game}`, { after } satisfies dixit.EventsRequest);
  }

  /**
   * Every event, once and in order, in batches. Ignore types you do not know.
   *
   * If the host loses events, as in a restore, they begin again at `GameCreated`. A batch is empty
   * after a silence: look at the view then, since the host may have lost your last move.
   */
  async *events(game: string): AsyncGenerator<dixit.KnownEvent[]> {
    let after = 0;
    let stamp: string | null | undefined;
    const heard: dixit.EventPage[] = [];
    let wake = () => {};
    // Subscribe before reading the history, so that nothing falls between the two.
    const feed = this.nats.subscribe(`dixit.feed.${this.adapter}.events.${game}`, {
      callback: (error, message) => {
        if (!error) heard.push(message.json());
        wake();
      },
    });
    try {
      for (let behind = true; ; ) {
        if (!behind && heard.length === 0) {
          await new Promise<void>((resolve) => {
            wake = resolve;
            setTimeout(resolve, SILENCE_MS).unref();
          });
        }
        let page = heard.shift();
        if (page && page.stamp === stamp) continue;
        // After a page that does not fit, or a silence, only the history can say what happened.
        if (!page || page.follows !== stamp) page = await this.history(game, after);
        if (page.follows !== stamp) page = await this.history(game, 0);
        after = page.events.at(-1)?.number ?? after;
        stamp = page.stamp;
        behind = after < page.latest;
        yield page.events as dixit.KnownEvent[];
      }
    } finally {
      feed.unsubscribe();
    }
  }

  close(): Promise<void> {
    return this.nats.close();
  }

  private async ask<T>(what: string, request: object): Promise<T> {
    const subject = `dixit.api.${this.adapter}.${what}`;
    const body = JSON.stringify(request);
    for (;;) {
      let reply: { type: string };
      try {
        reply = (await this.nats.request(subject, body, { timeout: 5000 })).json();
      } catch (error) {
        if (!isOutage(error)) throw error;
        console.error(`No answer on ${subject}. Trying again.`);
        await sleep(1000);
        continue;
      }
      if (reply.type !== "Refused") return reply as T;
      const refused = reply as dixit.Refused;
      if (refused.retry_after == null) throw new RefusedError(refused);
      await sleep(refused.retry_after * 1000);
    }
  }
}

function isOutage(error: unknown): boolean {
  if (error instanceof errors.RequestError) {
    return !(error.cause instanceof errors.PermissionViolationError);
  }
  return error instanceof errors.TimeoutError;
}
