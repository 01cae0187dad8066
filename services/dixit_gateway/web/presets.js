// The presets on offer, as pages must know them before one is chosen.

import { t } from "./words.js";

const TO_THIRTY = { target_score: 30, turns_each: null };
const ONE_TURN_EACH = { target_score: null, turns_each: 1 };

export const PRESETS = {
  classic: { seats: [4, 5, 6], length: TO_THIRTY },
  modern: { seats: [3, 4, 5, 6, 7, 8], length: TO_THIRTY },
  odyssey: { seats: [3, 4, 5, 6, 7, 8, 9, 10, 11, 12], length: TO_THIRTY },
  party: { seats: [6, 7, 8, 9, 10, 11, 12], length: ONE_TURN_EACH },
  team: { seats: [6, 8, 10, 12], length: ONE_TURN_EACH, pairs: true },
};
/** @typedef {keyof typeof PRESETS} Preset */
export const PRESET_NAMES = /** @type {Preset[]} */ (Object.keys(PRESETS));

/** @param {number} count the players at the table */
export function whatWouldWork(count) {
  const fitting = PRESET_NAMES.filter((name) => PRESETS[name].seats.includes(count));
  const either = new Intl.ListFormat(t.language, { type: "disjunction" });
  const presets = either.format(fitting.map((name) => t(`preset.${name}`)));
  return fitting.length > 0 && t("lobby.would_work", { count, presets });
}
