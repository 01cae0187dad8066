// The rules, told through one example round.

/** @import { Child } from "./dom.js" */
/** @import { Rules } from "./wire.js" */
import { closeDialog, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { art } from "./fan.js";
import { t } from "./words.js";

/** @typedef {"tell" | "party.tell" | `${"" | "party." | "team."}${"match" | "vote"}`} Step */

const TOLD = "hedgehog-balloon";
const TABLE = /** @type {const} */ (["thaw-kiss", TOLD, "diver-waltz", "ghost-suitor"]);
const VOTES = [1, 2, 0, 0];

/** @type {Record<string, () => Child>} */
const GUIDES = { party, team };

/** @param {Rules} [rules] the table's, to add what is particular to them */
export function showHowToPlay(rules) {
  openDialog(() => ({
    title: t("how.title"),
    props: { class: "wide" },
    body: [
      (GUIDES[rules?.preset ?? ""] ?? classic)(),
      h(
        "ul.particulars",
        null,
        (rules ? particulars(rules) : [t("how.end")]).map((line) => h("li", null, line)),
      ),
      h("button.primary", { onclick: () => closeDialog() }, t("how.done")),
    ],
  }));
}

function classic() {
  return [
    steps(),
    scoring(
      points("+3", t("how.points.some")),
      points("+2", t("how.points.all")),
      points("+1", t("how.points.decoy")),
    ),
  ];
}

function party() {
  const back = h("div.example", null, h("img.picture", { src: "/static/art/back.svg", alt: "" }));
  const [crowd, red, lone, none] = TABLE;
  return [
    h(
      "ol.steps.plain",
      null,
      step("party.tell", [back, h("q.bubble", null, t("how.example"))]),
      step(
        "party.match",
        TABLE.map((name) => example(name, false, false)),
      ),
      step("party.vote", [
        example(crowd, votes(3), "told"),
        example(red, t("party.red"), "red"),
        example(lone, votes(1), false),
        example(none, false, false),
      ]),
    ),
    scoring(
      points("2–5", t("how.party.points.same")),
      points("0", t("how.party.points.lone")),
      points("0", t("how.party.points.red")),
    ),
    h("p", null, t("how.party.pass")),
  ];
}

function team() {
  return [
    h("p", null, t("how.team")),
    steps("team."),
    scoring(
      points("+3", t("how.team.points.some")),
      points("+2", t("how.team.points.all")),
      points("+1", t("how.team.points.decoy")),
    ),
  ];
}

/** @param {"" | "team."} [way] whose words go with the pictures */
export function steps(way = "") {
  return h(
    "ol.steps.plain",
    null,
    step("tell", [example(TOLD), h("q.bubble", null, t("how.example"))]),
    step(
      `${way}match`,
      TABLE.filter((name) => name !== TOLD).map((name) => example(name)),
    ),
    step(
      `${way}vote`,
      TABLE.map((name, index) => example(name, votes(VOTES[index]))),
    ),
  );
}

/**
 * What these rules add to the common ones.
 * @param {Rules} rules
 */
function particulars(rules) {
  return [
    rules.target_score && t("how.target", { count: rules.target_score }),
    rules.turns_each && t("how.turns", { count: rules.turns_each }),
    !rules.reshuffle && t("how.last_card"),
    rules.min_players <= 3 && rules.decoys_for_three > 1 && t("how.three"),
    rules.second_vote_from && t("how.second_vote", { count: rules.second_vote_from }),
    rules.max_decoy_bonus && t("how.cap", { count: rules.max_decoy_bonus }),
    rules.late_join && t("late.how"),
  ].filter(Boolean);
}

/** @type {(count: number) => Child} */
const votes = (count) => count > 0 && t("how.votes", { count });

/** @type {(name: Step, scene: Child) => Child} */
const step = (name, scene) =>
  h(
    "li",
    null,
    h("div.scene", null, scene),
    h("h3", null, t(`how.${name}`)),
    h("p.muted", null, t(`how.${name}.text`)),
  );

/** @type {(name: (typeof TABLE)[number], label?: Child, tone?: string | false) => Child} */
const example = (name, label, tone = name === TOLD && "told") =>
  h(
    "div.example",
    { class: tone },
    h("img.picture", { src: art(name), alt: t(`art.${name}`) }),
    label && h("span", null, label),
  );

/** @type {(...lines: Child[]) => Child} */
const scoring = (...lines) => [h("h3", null, t("how.points")), h("dl.scoring", null, lines)];

/** @type {(worth: string, text: string) => Child} */
const points = (worth, text) => h("div", null, h("dt", null, worth), h("dd", null, text));
