// Asking the search, with the filters that the address holds.

/** @import { Child } from "../dom.js" */
import { h } from "../dom.js";
import { ask, Refusal } from "./access.js";
import { t } from "./words.js";

const TYPING_MILLISECONDS = 250;
const RETRY_MILLISECONDS = 2000;

export const filter = new URLSearchParams(location.search);

let asked = 0;
let typing = 0;

/**
 * `show` gets each answer, until the search has caught up or is asked again.
 * @param {"games" | "stats"} what
 * @param {(answer: any) => void} show
 */
export async function search(what, show) {
  const mine = ++asked;
  const query = new URLSearchParams(filter);
  query.set("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
  query.set("offset", String(-new Date().getTimezoneOffset()));
  while (mine === asked) {
    const answer = await ask(`/inspect/data/${what}?${query}`).catch((refusal) => refusal);
    if (mine !== asked) return;
    show(answer);
    if (answer.code === "unavailable")
      await new Promise((on) => setTimeout(on, RETRY_MILLISECONDS));
    else if (answer.type !== "Behind") return;
  }
}

/**
 * What stands in for an answer, if there is none yet.
 * @param {any} answer
 */
export function meanwhile(answer) {
  if (answer instanceof Refusal) return h("p.error", { role: "alert" }, answer.message);
  if (answer.type !== "Behind") return null;
  return h("label.field.muted", null, t("catchingUp"), h("progress", { value: answer.done }));
}

/**
 * A field for one filter: a list if there are `options`, and else an input of that type.
 * @param {() => void} changed
 * @param {string} name
 * @param {string} label
 * @param {string | [value: string, label: string][]} [kind]
 * @returns {Child}
 */
export function field(changed, name, label, kind = "search") {
  /** @param {Event & {target: HTMLInputElement}} event */
  const oninput = ({ target }) => {
    if (target.value) filter.set(name, target.value);
    else filter.delete(name);
    clearTimeout(typing);
    typing = setTimeout(() => {
      history.replaceState(null, "", `?${filter}`);
      changed();
    }, TYPING_MILLISECONDS);
  };
  const props = { name, value: filter.get(name) ?? "", oninput };
  const control =
    typeof kind === "string"
      ? h("input", { ...props, type: kind, autocomplete: "off", spellcheck: "false" })
      : h(
          "select",
          props,
          kind.map(([value, text]) => h("option", { value }, text)),
        );
  return h("label.field", { key: name }, label, control);
}
