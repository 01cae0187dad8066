// Every event, with the service that wrote it and the command that it answered.

import { h } from "../dom.js";
import { told } from "./telling.js";
import { t } from "./words.js";

// The longest games have 20,000 events, which is too many to draw as a slider moves.
const PAGE = 300;

const clock = new Intl.DateTimeFormat(t.locale, { timeStyle: "medium", hourCycle: "h23" });

/**
 * @param {import("../wire.js").Frame[]} frames
 * @param {number} at
 * @param {import("./stage.js").Sight} sight
 * @param {(number: number) => void} go
 */
export function timeline(frames, at, sight, go) {
  const first = Math.max(Math.floor(at / PAGE) - 1, 0) * PAGE;
  return h(
    "section.panel.timeline",
    null,
    h("h2", null, t("timeline")),
    h(
      "ol.plain",
      null,
      frames
        .slice(first, first + 3 * PAGE)
        .map((frame, index) =>
          entry(frame.moment, told(frame, frames[first + index - 1]), at, sight, go),
        ),
    ),
  );
}

/** Bring the present event into the timeline's view, without moving the page. */
export function reveal() {
  const list = document.querySelector(".timeline ol");
  const present = list?.querySelector("[aria-current]");
  if (!list || !present) return;
  const [outer, inner] = [list.getBoundingClientRect(), present.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    list.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}

/**
 * @param {import("../wire.js").Moment} moment
 * @param {string} text
 * @param {number} at
 * @param {import("./stage.js").Sight} sight
 * @param {(number: number) => void} go
 */
function entry(moment, text, at, sight, go) {
  const { number, command, adapter } = moment;
  // A public record does not say which adapter it was.
  const named = adapter && adapter !== "adapter";
  // What was yet to come was not yet known.
  const secrets = moment.secrets.filter(({ player }) => number <= at && sight.knows(player));
  return h(
    "li",
    { key: number, class: moment.type === "RoundStarted" && "opens" },
    h(
      "button.repeats",
      {
        type: "button",
        class: number > at && "later",
        tabindex: number === at ? 0 : -1,
        "aria-current": number === at ? "step" : null,
        onclick: () => go(number),
      },
      h("span.count", null, number),
      h(
        "span.what",
        null,
        h("span.text", null, text),
        h(
          "span.source",
          null,
          h("span.service", { "data-service": moment.service }, moment.service),
          command && h("span", null, named ? t("asked", { command, adapter }) : command),
          h("time", { datetime: moment.time }, clock.format(new Date(moment.time))),
        ),
        number === at && moment.command_id && h("code.source", null, moment.command_id),
        secrets.map(({ explanation }) => explanation && h("q.source", null, explanation)),
      ),
      secrets.length === 1 &&
        h("span.thumbs", null, secrets[0].cards.slice(0, 2).map(sight.picture)),
    ),
  );
}
