// The lobby's choice of rules, deadlines and deck. Each change is sent as it is made.

/** @import { Language } from "../language-switch.js" */
/** @import { RuleChoices, Rules, View } from "../wire.js" */
import { isRefused } from "../api.js";
import { h } from "../dom.js";
import { checkField, selectField } from "../forms.js";
import { LANGUAGES, languageName } from "../language-switch.js";
import { notify } from "../notices.js";
import { PRESET_NAMES, PRESETS, whatWouldWork } from "../presets.js";
import { duration, t } from "../words.js";
import { deckPicker, deckText } from "./deck-picker.js";
import { send } from "./outbox.js";
import { state } from "./state.js";

const WAITS = /** @type {const} */ (["clue_seconds", "submit_seconds", "vote_seconds"]);
const [MINUTE, HOUR, DAY, WEEK] = [60, 3600, 86400, 604800];
const TIMES = [0, 15, 30, 45, MINUTE, 90, 2 * MINUTE, 3 * MINUTE, 5 * MINUTE, 10 * MINUTE]
  .concat([30 * MINUTE, HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY])
  .concat([WEEK, 2 * WEEK, 4 * WEEK]);
/** Each of these is written as the values that it stands for, with 0 for none. */
const PACES = {
  "0 0 0": t("pace.none"),
  "90 45 45": t("pace.lively"),
  "180 120 120": t("pace.relaxed"),
  [`${DAY} ${DAY} ${DAY}`]: t("pace.daily"),
  [`${WEEK} ${WEEK} ${WEEK}`]: t("pace.weekly"),
};
const LENGTHS = ["10 0", "15 0", "20 0", "30 0", "50 0", "0 1", "0 2", "0 3"];

/** @typedef {ReturnType<typeof choicesIn>} Choices */

/** @param {Rules} rules */
export function choicesIn(rules) {
  const { preset, target_score, turns_each, random_first_storyteller, late_join } = rules;
  const { clue_seconds, submit_seconds, vote_seconds, lobby_seconds } = rules;
  const waits = { clue_seconds, submit_seconds, vote_seconds, lobby_seconds };
  return { preset, target_score, turns_each, random_first_storyteller, late_join, ...waits };
}

/** @type {(values: (number | null)[]) => string} */
const written = (values) => values.map((value) => value ?? 0).join(" ");
/** @type {(text: string) => (number | null)[]} */
const read = (text) => text.split(" ").map((value) => Number(value) || null);

/** @type {(seconds: number | null) => string} */
const timeText = (seconds) => (seconds ? duration(seconds) : t("pace.none"));

/** @param {(number | null)[]} length */
function lengthText([points, turns]) {
  return [
    points && t("length.points", { count: points }),
    turns && t("length.turns", { count: turns }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {View} view */
export function rulesPanel(view) {
  const content = view.you_own ? form(view) : summary(view);
  return h("section.panel.stack.rules", null, h("h2", null, t("rules")), content);
}

/** @param {View} view */
function summary({ rules, deck_info }) {
  const timed = WAITS.some((wait) => rules[wait]);
  const lines = [
    [t.maybe(`preset.${rules.preset}`) ?? rules.preset, t.maybe(`preset.${rules.preset}.text`)],
    [t("rules.length"), lengthText([rules.target_score, rules.turns_each])],
    ...(timed
      ? WAITS.map((wait) => [t(`rules.${wait}`), timeText(rules[wait])])
      : [[t("rules.pace"), t("pace.none")]]),
    [t("rules.deck"), deckText(deck_info)],
    ...(rules.late_join ? [[t("late.rule"), t("late.how")]] : []),
  ];
  return h(
    "dl.stack",
    null,
    lines.map(([name, text]) =>
      h("div", null, h("dt.whose", null, name), h("dd.muted", null, text)),
    ),
  );
}

/** @param {View} view */
function form(view) {
  // A change still on its way counts, so that the next builds on it and a refusal undoes it.
  const sent = state.pending
    .map(({ command }) => command)
    .filter((command) => command.type === "ChangeRules")
    .filter((command) => command.rules)
    .at(-1);
  const chosen = /** @type {Choices} */ (sent?.rules ?? choicesIn(view.rules));
  /** @type {(changes: Partial<Choices>) => ReturnType<typeof send>} */
  const change = (changes) =>
    send({ type: "ChangeRules", rules: /** @type {RuleChoices} */ ({ ...chosen, ...changes }) });

  const length = written([chosen.target_score, chosen.turns_each]);
  /** @param {import("../presets.js").Preset} preset */
  const choose = async (preset) => {
    // A length that the owner chose stays. One that came with a preset goes with it.
    const usual = PRESETS[/** @type {typeof preset} */ (chosen.preset)]?.length;
    const own = length !== written([usual?.target_score, usual?.turns_each]);
    const late_join = chosen.late_join && !("pairs" in PRESETS[preset]);
    const answer = await change({ preset, late_join, ...(!own && PRESETS[preset].length) });
    const crowded = isRefused(answer) && answer.code === "too_many_players";
    if (crowded) notify(whatWouldWork(view.players.length) || "");
  };
  const pace = written(WAITS.map((wait) => chosen[wait]));
  return [
    h(
      "fieldset.presets",
      null,
      h("legend.unseen", null, t("rules.edition")),
      PRESET_NAMES.map((preset) => presetOption(preset, chosen.preset, () => choose(preset))),
    ),
    selectField(
      t("rules.length"),
      length,
      [...new Set([...LENGTHS, length])].map((each) => [each, lengthText(read(each))]),
      (value) => {
        const [target_score, turns_each] = read(value);
        change({ target_score, turns_each });
      },
    ),
    selectField(
      t("rules.pace"),
      pace,
      Object.entries({ ...PACES, [pace]: PACES[pace] ?? t("pace.custom") }),
      (value) => {
        const [clue_seconds, submit_seconds, vote_seconds] = read(value);
        change({ clue_seconds, submit_seconds, vote_seconds });
      },
    ),
    deckPicker(view),
    view.rules.team_size !== 2 &&
      checkField(t("late.rule"), Boolean(chosen.late_join), (on) => change({ late_join: on })),
    h(
      "details",
      null,
      h("summary", null, t("rules.more")),
      h(
        "div.stack",
        null,
        WAITS.map((wait) =>
          waitField(wait, chosen[wait], (seconds) => change({ [wait]: seconds })),
        ),
        selectField(
          t("rules.language"),
          view.language ?? "en",
          LANGUAGES.map((tag) => [tag, languageName(tag)]),
          (language) =>
            send({
              type: "ChangeRules",
              rules: /** @type {RuleChoices} */ (chosen),
              language: /** @type {Language} */ (language),
            }),
        ),
        checkField(t("rules.random_first"), chosen.random_first_storyteller, (on) =>
          change({ random_first_storyteller: on }),
        ),
      ),
    ),
  ];
}

/**
 * @param {import("../presets.js").Preset} preset
 * @param {string} chosen
 * @param {() => void} onchange
 */
function presetOption(preset, chosen, onchange) {
  return h(
    "label.check",
    { class: preset === chosen && "selected" },
    h("input", { type: "radio", name: "preset", checked: preset === chosen, onchange }),
    h(
      "span",
      null,
      h("span.whose", null, t(`preset.${preset}`)),
      h("span.muted.small", null, t(`preset.${preset}.text`)),
    ),
  );
}

/**
 * @param {(typeof WAITS)[number]} wait
 * @param {number | null} seconds
 * @param {(seconds: number | null) => void} choose
 */
function waitField(wait, seconds, choose) {
  const times = [...new Set([...TIMES, seconds ?? 0])].sort((one, other) => one - other);
  return selectField(
    t(`rules.${wait}`),
    String(seconds ?? 0),
    times.map((time) => [String(time), timeText(time)]),
    (value) => choose(Number(value) || null),
  );
}
