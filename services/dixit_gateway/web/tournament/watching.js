/** @import { Refused, TournamentView as View } from "../wire.js" */
import { ask, isRefused } from "../api.js";

/** @type {(seconds: number) => Promise<void>} */
export const sleep = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));

/**
 * A request from before a phone slept may never be answered.
 * @type {<T>(awaited: Promise<T>) => Promise<T | undefined>}
 */
async function unlessWoken(awaited) {
  const done = new AbortController();
  /** @type {Promise<undefined>} */
  const woken = new Promise((wake) => {
    for (const type of ["online", "visibilitychange"]) {
      addEventListener(type, () => document.hidden || wake(undefined), { signal: done.signal });
    }
  });
  try {
    return await Promise.race([awaited, woken]);
  } finally {
    done.abort();
  }
}

/**
 * Hear the view now and whenever there is news, until the tournament is refused for good.
 * @param {string} tournament
 * @param {() => string | undefined} token
 * @param {(answer: View | Refused, token?: string) => void} hear
 */
export async function watch(tournament, token, hear) {
  let query = "";
  for (;;) {
    const asked = token();
    /** @type {View | Refused | undefined} */
    const answer = await unlessWoken(
      ask(`/api/tournaments/${tournament}${query}`, { token: asked }),
    );
    if (!answer) {
      query = "";
      continue;
    }
    hear(answer, asked);
    if (isRefused(answer)) {
      if (answer.retry_after == null) return;
      await sleep(answer.retry_after * (1 + Math.random()));
      continue;
    }
    // A browser has six connections to a host, so a hidden tab must not sit on one.
    const atOnce = document.hidden || (answer.you?.table && !answer.you.game);
    query = `?after=${atOnce ? 0 : answer.number}`;
    await unlessWoken(sleep(document.hidden ? 4 : atOnce ? 1 + answer.entrants / 500 : 0.3));
  }
}
