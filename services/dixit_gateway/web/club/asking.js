// The organiser's small dialogs.

/** @import { Child } from "../dom.js" */
/** @import { ClubCommand, MembersPage, RatedMember } from "../wire.js" */
import { closeAllDialogs, confirmFirst, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { submitted, textField } from "../forms.js";
import { Listing } from "./listing.js";
import { live, send } from "./live.js";
import { counted, t } from "./words.js";

/**
 * A button for a form, which stays open if its command is refused.
 * @param {string} title
 * @param {Child} fields
 * @param {(fields: Record<string, string>) => ClubCommand} command
 * @param {string} [label]
 */
export function formButton(title, fields, command, label = title) {
  const onsubmit = submitted(async (values) => {
    if (!live.busy && (await send(command(values)))) closeAllDialogs();
  });
  const onmount = (/** @type {HTMLElement} */ form) => form.querySelector("input")?.focus();
  const save = () => h("button.primary", { disabled: live.busy }, t("save"));
  const onclick = () =>
    openDialog(() => ({ title, body: h("form.stack", { onsubmit, onmount }, fields, save()) }));
  return h("button", { onclick }, label);
}

/** @type {(label: string, value?: string) => Child} */
export const titleField = (label, value = "") =>
  textField(label, { name: "name", required: true, maxlength: 80, value });

/** @param {number} value */
export const bestField = (value) =>
  textField(t("best"), { name: "best", type: "number", required: true, min: 1, max: 100, value });

/**
 * A button that asks first.
 * @param {"remove_member" | "remove_evening" | "new_link" | "new_organiser_link"} what
 * @param {() => unknown} act
 * @param {Record<string, string>} [values]
 */
export function careful(what, act, values) {
  const question = { title: t(what), text: t(`${what}.text`, values), yes: t(what) };
  return h("button.danger", { onclick: () => confirmFirst(question, act) }, t(what));
}

/**
 * Choose one of the members.
 * @param {{title: string, text: string, but: string, more?: Child}} question
 * @param {(member: RatedMember) => unknown} choose
 */
export function pickMember({ title, text, but, more }, choose) {
  /** @type {Listing<MembersPage>} */
  const members = new Listing("/members", 8, { by_name: true });
  /** @param {RatedMember} row */
  const option = (row) =>
    h(
      "button.split",
      { key: row.member, onclick: () => choose(row) },
      h("bdi", null, row.name),
      h("span.muted.small", null, counted("games", row.games)),
    );
  openDialog(() => {
    const options = members.page?.rows.filter((row) => row.member !== but).map(option);
    return {
      title,
      body: [h("p", null, text), members.controls(), h("div.stack.options", null, options), more],
    };
  });
}
