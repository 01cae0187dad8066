// One table's points: the form for typing them, and a list for reading them.

/** @import { Child } from "../dom.js" */
/** @import { SeatView, TableView } from "../wire.js" */
import { h } from "../dom.js";
import { live } from "../tournament/live.js";
import { t } from "../tournament/words.js";
import { r } from "./words.js";

/** In seat order. Null is a no-show. @typedef {(number | null)[]} Points */

const NO_SHOW = "-";
// Phones with Arabic, Persian or Japanese keyboards type digits of their own.
const DIGITS = "[0-9\u0660-\u0669\u06f0-\u06f9\uff10-\uff19]";

/** @param {string} typed */
const figureIn = (typed) =>
  Number(Array.from(typed.trim(), (digit) => digit.charCodeAt(0) % 16).join(""));

/** @type {(table: TableView) => Points} */
export const resultOf = ({ seats }) => seats.map((seat) => (seat.no_show ? null : seat.points));

/** @type {(seats: SeatView[], points: Points) => Record<string, number | null>} */
export const byName = (seats, points) =>
  Object.fromEntries(seats.map(({ name }, seat) => [name, points[seat]]));

/** @type {(table: TableView) => Points[]} */
export const versionsOf = (table) => [
  ...table.reports.map((report) => report.points),
  ...(table.state === "finished" ? [resultOf(table)] : []),
];

/** Figures on which the `versions` differ stand out. @type {(seats: SeatView[], points: Points, versions: Points[]) => Child} */
export function pointsList(seats, points, versions) {
  const rows = seats.map(({ name }, seat) => {
    const differs = versions.some((version) => version[seat] !== points[seat]);
    const figure = h(differs ? "mark" : "strong", null, points[seat] ?? t("no_show"));
    return h("li", null, h("bdi", null, name), figure);
  });
  return h("ol.plain.tally", null, rows);
}

/** @param {Element} inside */
const fieldsOf = (inside) =>
  /** @type {HTMLInputElement[]} */ ([
    ...(inside.closest("form")?.querySelectorAll(".figure") ?? []),
  ]);

/** Enter goes on to the next player, and sends only from the last. @param {KeyboardEvent} event */
function onkeydown(event) {
  const field = /** @type {HTMLInputElement} */ (event.target);
  const fields = fieldsOf(field);
  const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = step && fields[fields.indexOf(field) + step];
  if (!next) return;
  event.preventDefault();
  if (event.key !== "Enter" || field.reportValidity()) next.focus();
}

/** @type {(name: string, given: number | null | undefined, isLast: boolean) => Child} */
function row(name, given, isLast) {
  /** @type {(event: {target: HTMLInputElement}) => void} */
  const oninput = ({ target }) => {
    const [box, field] = target.closest("li")?.querySelectorAll("input") ?? [];
    if (target === box) field.value = box.checked ? NO_SHOW : "";
    else box.checked = field.value.trim() === NO_SHOW;
  };
  const box = { type: "checkbox", checked: given === null, oninput, tabindex: -1 };
  return h(
    "li",
    { key: name },
    h("bdi", null, name),
    h(
      "label.check.small.muted",
      null,
      h("input", { ...box, "aria-label": r("points.absent", { name }) }),
      t("no_show"),
    ),
    h("input.figure", {
      "aria-label": r("points.of", { name }),
      title: r("points.format"),
      value: given === null ? NO_SHOW : given,
      pattern: `\\s*(${DIGITS}{1,4}|${NO_SHOW})\\s*`,
      inputmode: "numeric",
      enterkeyhint: isLast ? "send" : "next",
      autocomplete: "off",
      required: true,
      // The next slip's digits must not land in this one while it is being sent.
      readonly: live.busy,
      onfocus: (/** @type {{target: HTMLInputElement}} */ { target }) => target.select(),
      oninput,
      onkeydown,
    }),
  );
}

/**
 * @param {SeatView[]} seats
 * @param {Points} given what the fields begin with
 * @param {string} label
 * @param {(points: Points) => unknown} send
 */
export function pointsForm(seats, given, label, send) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (live.busy) return;
    const fields = fieldsOf(/** @type {Element} */ (event.target));
    send(fields.map(({ value }) => (value.trim() === NO_SHOW ? null : figureIn(value))));
  };
  const rows = seats.map(({ name }, seat) => row(name, given[seat], seat === seats.length - 1));
  // A dialog takes the focus as it opens, which is after its content is mounted.
  const onmount = (/** @type {Element} */ form) => queueMicrotask(() => fieldsOf(form)[0].focus());
  return h(
    "form.stack",
    { key: String(given), onsubmit, onmount },
    h("ol.plain.tally", null, rows),
    h("button.primary", { "aria-disabled": live.busy }, label),
  );
}
