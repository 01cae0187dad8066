/** @import { TableView, TournamentView as View } from "../wire.js" */
import { catalogue } from "../catalogue.js";

/** @type {import("../catalogue.js").Words<typeof import("../strings/room.en.json")>} */
export const r = await catalogue("room");

/** When a table with a box is to stop. @type {(view: View, table: TableView) => string} */
export const lengthOf = ({ setup }, { turns }) =>
  turns ? r("turns", { count: turns }) : r("to_score", { points: setup.target_score ?? 0 });

/** @param {TableView} table */
export const isFlagged = ({ result }) => ["missing", "disputed", "unlikely"].includes(result ?? "");
