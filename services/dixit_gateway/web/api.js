// Requests to the host. Whatever goes wrong comes back as a refusal.

/** @import { Refused } from "./wire.js" */

const ANSWER_SECONDS = 15;

/**
 * A GET, or a POST if there is a body.
 * @template Answer
 * @param {string} path
 * @param {{token?: string, body?: object | string, seconds?: number}} [options]
 * @returns {Promise<Answer | Refused>}
 */
export async function ask(path, { token, body, seconds = ANSWER_SECONDS } = {}) {
  const isJson = typeof body === "object" && !(body instanceof Blob);
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), seconds * 1000);
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(isJson && { "Content-Type": "application/json" }),
      },
      body: isJson ? JSON.stringify(body) : /** @type {BodyInit} */ (body),
      signal: patience.signal,
    });
    const answer = await response.json();
    if (response.ok || isRefused(answer)) return answer;
  } catch {
    // No network, or a proxy's error page: either way the host was not heard from.
  } finally {
    clearTimeout(timer);
  }
  return { type: "Refused", code: "unreachable", message: "", retry_after: 1 };
}

/**
 * Ask until there is a final answer. A command must have an id, so that it counts only once.
 * @template Answer
 * @param {Parameters<typeof ask>} request
 * @returns {Promise<Answer | Refused>}
 */
export async function insist(...request) {
  for (;;) {
    /** @type {Answer | Refused} */
    const answer = await ask(...request);
    if (!isRefused(answer) || answer.retry_after == null) return answer;
    const seconds = answer.retry_after * (1 + Math.random() / 2);
    await new Promise((wake) => setTimeout(wake, seconds * 1000));
  }
}

/** @type {(answer: unknown) => answer is Refused} */
export const isRefused = (answer) => Object(answer).type === "Refused";
