// The host's gateway: one request, one answer.

import type { Refused } from "./contract.js";
import { outage, RefusedError, refusal, retry } from "./retry.js";

const TIMEOUT_MS = 15_000;
const PRESENT_MS = 1000;
const PRINTABLE = /^[!-~]*$/;

export interface ClientOptions {
  /** `NAME:SECRET`, from `dixit-host adapter add`. Never put it in a public page. */
  credentials?: string;
  /** For how many seconds a call is retried; 30 by default. */
  patience?: number;
}

export interface Call {
  token?: string;
  body?: object;
  patience?: number;
  signal?: AbortSignal;
}

export class Http {
  readonly url: string;
  readonly #credentials: string | undefined;
  readonly #patience: number;
  #followers = 0;
  #saying: ReturnType<typeof setInterval> | undefined;

  constructor(url: string, { credentials, patience = 30 }: ClientOptions) {
    if (!/^https?:\/\/[^@]+$/.test(url)) {
      throw new TypeError("Give the gateway's address alone, as in http://localhost:8000.");
    }
    this.url = url.replace(/\/+$/, "");
    this.#credentials = credentials?.trim();
    this.#patience = patience;
    if (!PRINTABLE.test(this.#credentials ?? "")) {
      throw refusal("bad_credentials", "Credentials are NAME:SECRET, with no spaces.");
    }
  }

  get headers(): Record<string, string> | undefined {
    return this.#credentials ? { "Dixit-Adapter": this.#credentials } : undefined;
  }

  call<T>(path: string, call: Call = {}): Promise<T> {
    return retry(() => this.#once<T>(path, call), call.patience ?? this.#patience, call.signal);
  }

  /** Tells the host that the adapter is there, until each caller has called what it got back. */
  stayPresent(): () => void {
    if (this.#followers++ === 0 && this.#credentials) {
      const say = () => this.#once("/api/adapter/present", { body: {} }).catch(() => {});
      this.#saying = setInterval(say, PRESENT_MS);
      say();
    }
    return () => {
      if (--this.#followers === 0) clearInterval(this.#saying);
    };
  }

  async #once<T>(path: string, { token, body }: Call): Promise<T> {
    if (!PRINTABLE.test(token ?? "")) {
      throw refusal("bad_token", "A token is a secret of ASCII characters, with no spaces.");
    }
    const headers = { ...this.headers };
    if (token !== undefined) headers.Authorization = `Bearer ${token}`;
    if (body) headers["Content-Type"] = "application/json";
    let response: Response;
    let text: string;
    try {
      response = await fetch(this.url + path, {
        method: body ? "POST" : "GET",
        headers,
        body: body && JSON.stringify(body),
        // A redirect would take the credentials along.
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      text = await response.text();
    } catch {
      throw outage(`${this.url} cannot be reached.`);
    }
    const answer = parsed(text);
    if (answer?.type === "Refused") throw new RefusedError(answer as Refused);
    if (response.ok && answer) return answer as T;
    // A proxy has answered in the host's place, or this is some other site.
    const { status } = response;
    const said = `${this.url} answered ${status}`;
    if (status === 408 || status === 429 || status >= 500) throw outage(`${said}.`);
    if (status === 413) throw refusal("too_large", `${said}: the request is too big.`);
    throw refusal("not_found", `${said}, not as a Dixit host would. Check the address.`);
  }
}

export function parsed(text: string): { type?: string } | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

/** An id is typed by people, and becomes part of a path. */
export function gamePath(typed: string): string {
  const game = typed.replace(/[-\s]/g, "");
  if (!/^[0-9a-z]{12}$/i.test(game)) {
    throw refusal("no_such_game", "A game's id has 12 letters and digits.");
  }
  return `/api/games/${game}`;
}
