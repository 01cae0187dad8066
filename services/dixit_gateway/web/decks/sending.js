// Pictures go to the host one at a time, and each is sent again until the host has answered.

/** @import { CaptionsRead, Refused, Uploaded } from "../wire.js" */
/** @import { Picked, Piece } from "./files.js" */
import { ask, isRefused } from "../api.js";
import { redraw } from "../drawing.js";
import { refusalText, t } from "../words.js";
import { clearDraft, deckToken, draft, saveDraft } from "./draft.js";
import { piecesOf } from "./files.js";

const MOST_CARDS = 2000;
const MOST_BYTES = 200 * 2 ** 20;
// For the host's work, and then for a slow connection.
const [PATIENCE_SECONDS, BYTES_A_SECOND] = [90, 50_000];
const STOPS = ["over_quota", "no_room_for_pictures", "no_uploads"];

export const sending = {
  /** @type {Piece[]} */
  queue: [],
  done: 0,
  running: false,
  /** Why it waits, or has stopped. */
  problem: "",
};

/** @type {(piece: Piece) => string} */
const markOf = ({ path, body }) => `${body?.size} ${path}`;

/**
 * @param {Picked[]} files
 * @param {string[]} suffixes
 */
export async function addFiles(files, suffixes) {
  // Files that are chosen again after a reload go on where they stopped.
  const sent = new Set(sending.queue.length ? [] : draft.sent);
  for (const file of files) {
    const pieces = await piecesOf(file, suffixes);
    sending.queue.push(...pieces.filter((piece) => !sent.has(markOf(piece))));
  }
  draft.name ||= files.length === 1 ? (files[0].path.match(/^(.{1,40})\.zip$/i)?.[1] ?? "") : "";
  await sendQueue();
}

export function startAgain() {
  sending.queue = [];
  sending.problem = "";
  clearDraft();
}

export async function sendQueue() {
  if (sending.running) return;
  sending.running = true;
  sending.problem = "";
  while (sending.queue.length) {
    draft.unsent = sending.queue.length;
    saveDraft();
    const piece = sending.queue.find(({ captions }) => !captions) ?? sending.queue[0];
    const answer = await send(piece);
    if (!sending.queue.includes(piece)) continue;
    sending.queue = sending.queue.filter((other) => other !== piece);
    sending.problem = "";
    if (isRefused(answer) && (answer.retry_after || STOPS.includes(answer.detail ?? ""))) {
      // At the back, so that one file cannot hold up the rest.
      sending.queue.push(piece);
      if (answer.code !== "rate_limited")
        sending.problem = answer.retry_after ? t("decks.waiting") : refusalText(answer);
      if (!answer.retry_after) break;
      redraw();
      await new Promise((wake) => setTimeout(wake, 1000 * Number(answer.retry_after)));
    } else {
      take(piece, answer);
    }
  }
  sending.running = false;
  if (!sending.queue.length) [sending.done, draft.unsent, draft.sent] = [0, 0, []];
  saveDraft();
}

/** @type {(detail: string) => Refused} */
const unsent = (detail) => ({ type: "Refused", code: "malformed", message: "", detail });

/** @type {(piece: Piece) => Promise<Uploaded | CaptionsRead | Refused>} */
async function send({ name, body, captions }) {
  if (body && body.size > MOST_BYTES) return unsent("too_large");
  if (body?.size && !captions && draft.cards.length >= MOST_CARDS) return unsent("too_many");
  // Read first, since `fetch` would take a file that has gone for a host that has.
  const bytes = await body?.arrayBuffer().catch(() => undefined);
  if (!bytes) return unsent("damaged");
  const token = deckToken();
  if (captions) {
    const data = btoa(Array.from(new Uint8Array(bytes), (n) => String.fromCharCode(n)).join(""));
    const pictures = draft.cards.map(({ file }) => file);
    return ask("/api/uploads/captions", { token, body: { file: name, data, pictures } });
  }
  const seconds = PATIENCE_SECONDS + bytes.byteLength / BYTES_A_SECOND;
  const path = `/api/uploads?file=${encodeURIComponent(name)}`;
  return ask(path, { token, body: new Blob([bytes]), seconds });
}

/** @type {(piece: Piece, answer: Uploaded | CaptionsRead | Refused) => void} */
function take(piece, answer) {
  sending.done++;
  draft.sent.push(markOf(piece));
  if (isRefused(answer)) {
    const { detail, code, message } = answer;
    draft.skipped.push({ file: piece.path, detail: detail ?? code, message });
    return;
  }
  draft.skipped.push(...answer.skipped);
  if (answer.type === "CaptionsRead") {
    for (const { id, ...words } of answer.cards)
      Object.assign(draft.cards.find(({ file }) => file === id) ?? {}, words);
    return;
  }
  for (const { file, card, source } of answer.cards) {
    draft.time = Date.now();
    if (draft.cards.some(({ turns }) => turns[0] === card))
      draft.skipped.push({ file, detail: "same", message: "" });
    else draft.cards.push({ file, source, turns: [card], turn: 0 });
  }
}
