// Trying again for as long as the host is away, or says to.

import type { Refused } from "./contract.js";

/** The host said no, or could not be reached for as long as the client was patient. */
export class RefusedError extends Error {
  override name = "RefusedError";
  /** The command as it was sent, with its id, and its token. If `retryable`, send those again. */
  request?: { command: object; token: string | undefined };

  constructor(readonly refused: Refused) {
    super(refused.message);
  }

  get code(): string {
    return this.refused.code;
  }

  get retryable(): boolean {
    return this.refused.retry_after != null;
  }
}

export function refusal(code: string, message: string): RefusedError {
  return new RefusedError({ type: "Refused", code, message });
}

export function outage(message: string): RefusedError {
  return new RefusedError({ type: "Refused", code: "unavailable", message, retry_after: 1 });
}

/** Milliseconds until the next try, or else it throws. Clients must not all return in step. */
export function pauseAfter(error: unknown, failures: number): number {
  if (!(error instanceof RefusedError && error.retryable)) throw error;
  if (error.code === "rate_limited") return 1000 * (error.refused.retry_after ?? 1);
  return 50 + Math.random() * Math.min(1000, 100 * 2 ** failures);
}

export async function retry<T>(
  call: () => Promise<T>,
  seconds: number,
  signal?: AbortSignal,
): Promise<T> {
  const giveUp = performance.now() + 1000 * seconds;
  for (let failures = 0; ; failures++) {
    try {
      return await call();
    } catch (error) {
      const pause = pauseAfter(error, failures);
      if (performance.now() + pause > giveUp) throw error;
      await sleep(pause, signal);
    }
  }
}

export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, milliseconds);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
