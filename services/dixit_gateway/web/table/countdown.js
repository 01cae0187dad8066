/** @import { View } from "../wire.js" */
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { remaining, t } from "../words.js";
import { state } from "./state.js";

const HURRY_SECONDS = 10;

/**
 * By the host's clock, since a phone's may be minutes out.
 * @param {View} view
 */
export function countdown(view) {
  if (!view.deadline || view.phase === "lobby") return null;
  const left = Date.parse(view.deadline) - Date.now() - state.clockAhead;
  const seconds = Math.max(0, Math.ceil(left / 1000));
  return h(
    "span.countdown",
    { role: "timer", class: seconds <= HURRY_SECONDS && "hurry" },
    icon("clock"),
    t("time_left", { time: remaining(seconds) }),
  );
}
