/** @import { Refused } from "../wire.js" */
import { catalogue } from "../catalogue.js";
import { figure, refusalText as inTournaments } from "../tournament/words.js";

/** @type {import("../catalogue.js").Words<typeof import("../strings/club.en.json")>} */
export const t = await catalogue("club");

export { figure };

/** @type {(key: Parameters<typeof t>[0], count: number) => string} */
export const counted = (key, count) => t(key, { count, number: figure(count) });

/** A rating is read like a year, with no separator. */
export const rating = new Intl.NumberFormat(t.locale, { useGrouping: false }).format;
export const signed = new Intl.NumberFormat(t.locale, { signDisplay: "exceptZero" }).format;
export const points = new Intl.NumberFormat(t.locale, { minimumFractionDigits: 2 }).format;

/** @param {string | number} time */
export const day = (time) => new Date(time).toLocaleDateString(t.locale, { dateStyle: "medium" });

/** @param {Refused} refused */
export const refusalText = (refused) =>
  t.maybe(`refused.${refused.detail}`, refused.values) ?? inTournaments(refused);
