// What each way of playing shows differently from classic.

/** @import { Child } from "../dom.js" */
/** @import { Reveal, TableCard, View } from "../wire.js" */
import * as party from "./ways/party.js";
import * as team from "./ways/team.js";

/**
 * Whatever is left out, or gives undefined, is shown as in classic.
 * @typedef {object} Way
 * @property {(view: View, second: boolean) => [string, string?] | undefined} [prompt]
 * @property {(view: View) => Child} [aside] below the prompt
 * @property {(view: View, card: string) => Child} [vote] the buttons beside an enlarged card
 * @property {(view: View, reveal: Reveal) => string} [outcome]
 * @property {(reveal: Reveal, shown: TableCard) => Highlight} [highlight]
 * @property {(view: View, reveal: Reveal, player: string) => string[]} [reasons]
 */
/** @typedef {{tone: string, label: Child} | false} Highlight */

/** @param {View} view */
export function wayOf(view) {
  /** @type {Record<string, Way>} */
  const ways = { party, team };
  return ways[view.rules.preset] ?? {};
}
