/** @import { Props } from "./dom.js" */
import { h } from "./dom.js";

// Twice the host's limits, since a browser counts an emoji as two. The host refuses what is over.
export const NAME_CHARACTERS = 2 * 40;
export const TEXT_CHARACTERS = 2 * 2000;

/**
 * A listener for a form's `onsubmit`, which gets the fields by name.
 * @param {(fields: Record<string, string>) => unknown} act
 */
export function submitted(act) {
  return (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const data = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
    act(Object.fromEntries(Array.from(data, ([name, value]) => [name, String(value)])));
  };
}

/**
 * @param {string} label
 * @param {Props} props
 */
export function textField(label, props) {
  return h("label.field", null, label, h("input", { autocomplete: "off", dir: "auto", ...props }));
}

/**
 * @param {string} label
 * @param {Props} [props]
 */
export function nameField(label, props) {
  const common = { name: "name", required: true, maxlength: NAME_CHARACTERS };
  return textField(label, { ...common, autocomplete: "nickname", ...props });
}

/**
 * @param {string} label
 * @param {string} value
 * @param {[value: string, text: string][]} options
 * @param {(value: string) => void} choose
 */
export function selectField(label, value, options, choose) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => choose(target.value);
  const drawn = options.map(([key, text]) => h("option", { key, value: key }, text));
  return h("label.field", null, label, h("select", { value, onchange }, drawn));
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} choose
 */
export function checkField(label, checked, choose) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => choose(target.checked);
  return h("label.check", null, h("input", { type: "checkbox", checked, onchange }), label);
}

/**
 * The game in a code as it was heard, or in any of its links, whatever was pasted with it.
 * @param {string} text
 */
export function gameIn(text) {
  const linked = text.match(/\/(?:g|inspect|games)\/([\w-]+)/)?.[1];
  return (linked ?? text.split("#")[0]).replace(/[^a-z0-9]/gi, "");
}
