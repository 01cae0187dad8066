// Text that is being written. It outlasts its dialog, a refusal and a refresh.

import { redraw } from "../drawing.js";
import { TEXT_CHARACTERS } from "../forms.js";
import { recall, remember } from "../memory.js";
import { game } from "./state.js";

/** @type {Record<string, string> | undefined} This tab's, so that another's typing stays there. */
let drafts;

/** @param {string} name */
export function draft(name) {
  drafts ??= recall(game).drafts ?? {};
  return drafts[name] ?? "";
}

/**
 * @param {string} name
 * @param {string} text
 */
export function setDraft(name, text) {
  drafts = { ...drafts, [name]: text };
  remember(game, { drafts });
  redraw();
}

/**
 * The props that tie an input to a draft.
 * @param {string} name
 */
export function drafted(name) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    setDraft(name, target.value);
  return { value: draft(name), oninput, maxlength: TEXT_CHARACTERS };
}
