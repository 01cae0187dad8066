// The settings for sign-up and set times.

/** @import { Child } from "../dom.js" */
/** @import { TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { textField } from "../forms.js";
import { askFor } from "../tournament/asking.js";
import { setupFields } from "../tournament/setup.js";
import { timeFields, timesIn } from "./times.js";
import { r } from "./words.js";

/** @type {(setup: Record<string, any>, change: (changes: Record<string, any>) => void) => Child} */
export function admissionFields(setup, change) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    target.reportValidity() && change({ cap: Number(target.value) || null });
  const cap = { type: "number", min: 3, max: 10000, value: setup.cap, onchange };
  return (
    setup.sign_up &&
    h(
      "div",
      null,
      h("div.fields", null, textField(r("cap"), cap)),
      setup.cap && setupFields(setup, change, "waiting_list"),
      setupFields(setup, change, "approval"),
    )
  );
}

/** @param {View} view */
export function timesButton({ setup, round }) {
  const onclick = () =>
    askFor(r("times"), timeFields(setup, round), (form) => ({
      type: "ChangeSetup",
      ...timesIn(setup, form, round),
    }));
  return h("button", { onclick }, r("times"));
}
