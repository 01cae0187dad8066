// The fields of a setup, for a new tournament and for changing one.

import { checkField, selectField } from "../forms.js";
import { PRESETS } from "../presets.js";
import { duration } from "../words.js";
import { t } from "./words.js";

/** @typedef {Record<string, any>} Fields */

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
const MOVE_TIMES = [null, 30, 45, 60, 90, 120, 180, 300, HOUR, 12 * HOUR, DAY, 2 * DAY];
const range = (/** @type {number} */ from, /** @type {number} */ to) =>
  Array.from({ length: to - from + 1 }, (_, index) => from + index);

/** @type {Record<string, [number, number]>} */
export const SEATS = {};
for (const [name, preset] of Object.entries(PRESETS)) {
  if (!("pairs" in preset)) SEATS[name] = [Math.min(...preset.seats), Math.max(...preset.seats)];
}

/** @type {Record<string, (string | number | null)[]>} */
const CHOICES = {
  format: ["mixer", "swiss"],
  rounds: range(1, 30),
  finish: ["final", "semifinals", "none"],
  preset: Object.keys(SEATS),
  turns_each: [null, ...range(1, 4)],
  clue_seconds: MOVE_TIMES,
  submit_seconds: MOVE_TIMES,
  vote_seconds: MOVE_TIMES,
  round_seconds: [
    null,
    ...[15, 20, 30, 40, 45, 60, 90].map((n) => n * MINUTE),
    DAY,
    7 * DAY,
    14 * DAY,
  ],
  break_seconds: [30, ...[1, 2, 5, 10, 15, 30, 60].map((n) => n * MINUTE), DAY],
  placement: ["linear", "top_heavy", "winner"],
  bye: ["average", "par", "nothing"],
};

/**
 * @param {Fields} setup
 * @param {(changes: Fields) => void} change
 * @param {string[]} names
 */
export function setupFields(setup, change, ...names) {
  return names.map((name) => {
    const [label, value] = [t.maybe(`setup.${name}`) ?? name, setup[name]];
    if (typeof value === "boolean") return checkField(label, value, (on) => change({ [name]: on }));
    const offered = name === "table_size" ? range(...SEATS[String(setup.preset)]) : CHOICES[name];
    // The command line may have set a value that is not on offer.
    const choices = offered.includes(value) ? offered : [value, ...offered];
    return selectField(
      label,
      String(value),
      choices.map((choice) => [String(choice), choiceText(name, choice)]),
      (chosen) => change({ [name]: choices.find((choice) => String(choice) === chosen) ?? null }),
    );
  });
}

/** @type {(name: string, choice: string | number | null) => string} */
function choiceText(name, choice) {
  if (!name.endsWith("_seconds")) return t.maybe(`setup.${name}.${choice}`) ?? String(choice);
  return choice === null ? t("no_limit") : duration(Number(choice));
}
