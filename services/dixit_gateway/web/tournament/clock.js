/** @import { Child } from "../dom.js" */
/** @import { TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { remaining } from "../words.js";
import { t } from "./words.js";

/**
 * What is left of the round, or of the break.
 * @type {(view: View, hostsTime: number) => Child}
 */
export function clock(view, hostsTime) {
  const until = view.round_ends_at ?? view.next_round_at;
  if (view.time_called) return h("p.round-clock", null, icon("clock"), t("time_is_up"));
  if (!until) return null;
  const left = Date.parse(until) - (view.paused_at ? Date.parse(view.paused_at) : hostsTime);
  const time = remaining(Math.max(0, Math.round(left / 1000)));
  const text = t(view.round_ends_at ? "time_left" : "next_in", { time });
  return h("p.round-clock", { role: "timer" }, icon("clock"), text);
}
