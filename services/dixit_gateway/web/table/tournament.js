// A table that is part of a tournament.

/** @import { View } from "../wire.js" */
import { h } from "../dom.js";
import { t } from "../words.js";

/**
 * @param {View} view
 * @param {string} [kind]
 */
export function tournamentLink({ tournament, you }, kind) {
  const href = you ? `/t/${tournament}/me` : `/t/${tournament}`;
  return h("a.button", { href, class: kind }, t("tournament.back"));
}
