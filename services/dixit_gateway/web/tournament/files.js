/** @import { Refused } from "../wire.js" */
import { isRefused } from "../api.js";

/** @type {Refused} */
const UNREACHABLE = { type: "Refused", code: "unreachable", message: "", retry_after: 1 };

/** @type {(path: string, token?: string, options?: RequestInit) => Promise<Response | Refused>} */
async function request(path, token, options) {
  try {
    const headers = { ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { headers, ...options });
    return response.ok ? response : await response.json();
  } catch {
    return UNREACHABLE;
  }
}

/**
 * @template Answer
 * @param {string} path
 * @param {Record<string, string>} query
 * @param {File} [file]
 * @param {string} [token]
 * @returns {Promise<Answer | Refused>}
 */
export async function upload(path, query, file, token) {
  const search = new URLSearchParams({ ...query, ...(file && { filename: file.name }) });
  const answer = await request(`${path}?${search}`, token, { method: "POST", body: file });
  return isRefused(answer) ? answer : answer.json();
}

/** A plain link could not carry the token. @type {(path: string, token?: string) => Promise<Refused | void>} */
export async function download(path, token) {
  const answer = await request(path, token);
  if (isRefused(answer)) return answer;
  const href = URL.createObjectURL(await answer.blob());
  const name = path.split("?")[0].split("/").at(-1);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Props for a file input. The same file can be chosen again once it has been mended.
 * @param {(file: File) => void} take
 */
export function rosterInput(take) {
  const onchange = async (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const file = target.files?.[0];
    if (file) take(new File([await file.slice(0, 10_000_001).arrayBuffer()], file.name));
    target.value = "";
  };
  return { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xlsm,.xlsb,.xls,.ods", onchange };
}
