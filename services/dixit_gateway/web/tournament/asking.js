// The organiser's small dialogs.

/** @import { Child } from "../dom.js" */
/** @import { TournamentCommand } from "../wire.js" */
import { closeAllDialogs, confirmFirst, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { submitted } from "../forms.js";
import { newSecret } from "../secrets.js";
import { live, send } from "./live.js";
import { t } from "./words.js";

/**
 * A form that stays open if its command is refused.
 * @param {string} title
 * @param {Child} fields
 * @param {(fields: Record<string, string>) => TournamentCommand} command
 * @param {(fields: Record<string, string>) => void} [then]
 * @param {string} [label] of its button
 */
export function askFor(title, fields, command, then, label = title) {
  // One id for the form, so that it counts once however often it is sent.
  const id = newSecret();
  const onsubmit = submitted(async (values) => {
    if (!(await send({ ...command(values), id }))) return;
    closeAllDialogs();
    then?.(values);
  });
  // A dialog takes the focus as it opens, which is after its content is mounted.
  const onmount = (/** @type {HTMLElement} */ form) =>
    queueMicrotask(() => form.querySelector("input")?.focus());
  openDialog(() => ({
    title,
    body: h(
      "form.stack",
      { onsubmit, onmount },
      fields,
      h("button.primary", { disabled: live.busy }, label),
    ),
  }));
}

/**
 * A button for what cannot be undone.
 * @param {"call_time" | "end" | "stop" | "drop" | "clear" | "reissue" | "revoke"} what
 * @param {() => unknown} act
 * @param {Record<string, string | number>} [values]
 */
export function careful(what, act, values) {
  const question = {
    title: t(`${what}.title`, values),
    text: t(`${what}.text`, values),
    yes: t(what, values),
  };
  const onclick = () =>
    confirmFirst(question, () => {
      closeAllDialogs();
      act();
    });
  return h("button", { onclick, class: what !== "call_time" && "danger" }, t(what, values));
}

/** @type {(label: string, command: TournamentCommand) => Child} */
export function commandButton(label, command) {
  const onclick = async () => (await send(command)) && closeAllDialogs();
  return h("button", { key: label, onclick }, label);
}
