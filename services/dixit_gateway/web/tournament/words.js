/** @import { Refused, TournamentView as View } from "../wire.js" */
import { catalogue } from "../catalogue.js";
import { refusalText as atAnyTable, t as tableWords } from "../words.js";

/** @type {import("../catalogue.js").Words<typeof import("../strings/tournament.en.json")>} */
export const t = await catalogue("tournament");

/** As many decimals as the host gives, so that no figure is rounded twice. */
export const figure = new Intl.NumberFormat(t.locale, { maximumFractionDigits: 2 }).format;
const ordinals = new Intl.PluralRules(t.locale, { type: "ordinal" });

/** @type {(key: Parameters<typeof t>[0], count: number) => string} */
export const counted = (key, count) => t(key, { count, number: figure(count) });

/** @param {number} place */
export function ordinal(place) {
  const values = { number: place };
  return t.maybe(`ordinal.${ordinals.select(place)}`, values) ?? t("ordinal.other", values);
}

/** @param {Refused} refused */
export function refusalText(refused) {
  const { code, detail, values = {} } = refused;
  const text =
    t.maybe(`refused.${detail}`, values) ??
    tableWords.maybe(`refused.${detail}`, values) ??
    t.maybe(`refused.${code}`, values) ??
    atAnyTable(refused);
  return "row" in values ? t("in_row", { row: values.row, text }) : text;
}

/** @type {(stage: View["stage"], round: number) => string} */
export const roundName = (stage, round) => t(`round.${stage ?? "qualifying"}`, { round });

/** @param {string} time */
export const timeOfDay = (time) =>
  new Date(time).toLocaleTimeString(t.locale, { timeStyle: "short" });

/** What decided between two who were level. @param {string | null} by */
export const tieBreak = (by) => t.maybe(`tie_break.${by}`);

/** @param {string[]} names */
export const alphabetical = (names) => names.toSorted(new Intl.Collator(t.locale).compare);

/** The stage of a round that has been or will be played. @type {(view: View, round: number) => View["stage"]} */
export function stageOf(view, round) {
  if (round === view.round) return view.stage;
  if (round === view.draw?.round) return view.draw.stage;
  if (round <= view.setup.rounds) return "qualifying";
  return round === view.rounds ? "final" : "semifinal";
}

/** @param {View} view */
export function situation(view) {
  const round = roundName(view.stage, view.round);
  if (view.paused_at) return t("phase.paused");
  if (view.draw) return t("phase.seating", { round: roundName(view.draw.stage, view.draw.round) });
  if (view.phase === "entry") return counted("phase.entry", view.entrants);
  if (view.phase !== "playing") return t.maybe(`phase.${view.phase}`, { round }) ?? view.phase;
  const count = view.tables_playing;
  return t("phase.playing", { round, count, number: figure(count) });
}
