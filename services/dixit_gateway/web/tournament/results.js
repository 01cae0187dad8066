// A table's result, in the same order and words on every page.

/** @import { SeatView, TableView } from "../wire.js" */
import { counted, t } from "./words.js";

/** @param {TableView} table */
export const byPlace = ({ seats }) => seats.toSorted((a, b) => (a.place ?? 0) - (b.place ?? 0));

/** @param {TableView} table */
export const hasNoResult = ({ state, seats }) =>
  state === "finished" && seats.every((seat) => seat.place === null);

/** @param {Pick<SeatView, "no_show" | "corrected"> & Partial<SeatView>} seat */
export function marks({ no_show, corrected, disqualified }) {
  const all = [no_show && t("no_show"), corrected && t("corrected")];
  return [...all, disqualified && t("out.disqualified")].filter((mark) => typeof mark === "string");
}

/** @param {{stand_in_points: number}} score */
export const stoodIn = ({ stand_in_points }) =>
  stand_in_points > 0 ? [counted("stood_in", stand_in_points)] : [];
