import { catalogue } from "../catalogue.js";

/** @type {import("../catalogue.js").Words<typeof import("../strings/inspector.en.json")>} */
export const t = await catalogue("inspector");

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat(t.locale).format(names);
