// The rules, told through one example round.

/** @import { Child } from "./dom.js" */
/** @import { Rules } from "./wire.js" */
import { closeDialog, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { art } from "./fan.js";
import { t } from "./words.js";

const TOLD = "hedgehog-balloon";
const TABLE = /** @type {const} */ (["thaw-kiss", TOLD, "diver-waltz", "ghost-suitor"]);
const VOTES = [1, 2, 0, 0];

/** @param {Rules} [rules] the table's, to add what is particular to them */
export function showHowToPlay(rules) {
  openDialog(() => ({
    title: t("how.title"),
    props: { class: "wide" },
    body: [
      steps(),
      h("h3", null, t("how.points")),
      h(
        "dl.scoring",
        null,
        points("+3", t("how.points.some")),
        points("+2", t("how.points.all")),
        points("+1", t("how.points.decoy")),
      ),
      h(
        "ul.particulars",
        null,
        (rules ? particulars(rules) : [t("how.end")]).map((line) => h("li", null, line)),
      ),
      h("button.primary", { onclick: () => closeDialog() }, t("how.done")),
    ],
  }));
}

export function steps() {
  const votes = (/** @type {number} */ count) => count > 0 && t("how.votes", { count });
  return h(
    "ol.steps.plain",
    null,
    step("tell", [example(TOLD), h("q.bubble", null, t("how.example"))]),
    step(
      "match",
      TABLE.filter((name) => name !== TOLD).map((name) => example(name)),
    ),
    step(
      "vote",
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
  ].filter(Boolean);
}

/** @type {(name: "tell" | "match" | "vote", scene: Child) => Child} */
const step = (name, scene) =>
  h(
    "li",
    null,
    h("div.scene", null, scene),
    h("h3", null, t(`how.${name}`)),
    h("p.muted", null, t(`how.${name}.text`)),
  );

/** @type {(name: (typeof TABLE)[number], label?: Child) => Child} */
const example = (name, label) =>
  h(
    "div.example",
    { class: name === TOLD && "told" },
    h("img.picture", { src: art(name), alt: t(`art.${name}`) }),
    label && h("span", null, label),
  );

/** @type {(worth: string, text: string) => Child} */
const points = (worth, text) => h("div", null, h("dt", null, worth), h("dd", null, text));
