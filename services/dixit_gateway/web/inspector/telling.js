// An event as a sentence in the reader's language.

/** @import { Frame } from "../wire.js" */
import { deckName, duration, listOf, t as table } from "../words.js";
import { t } from "./words.js";

/**
 * An event that has no entry is told in the host's own words.
 * @param {Frame} frame
 * @param {Frame} [before] it knows the name of someone who has just left the lobby
 */
export function told({ event, scene: { view }, moment }, before) {
  const players = [...view.players, ...(before?.scene.view.players ?? [])];
  /** @param {string} player */
  const nameOf = (player) => players.find(({ id }) => id === player)?.name ?? player;
  /** @type {Record<string, any>} */
  const fields = event;
  const { type } = event;
  /** @type {import("../catalogue.js").Values} */
  const values = {
    name: nameOf(fields.player ?? fields.voter ?? fields.storyteller ?? ""),
    names: listOf((fields.winners ?? fields.late ?? []).map(nameOf)),
    round: fields.round ?? 0,
    text: fields.clue ?? fields.explanation ?? "",
    count: fields.pile_size ?? fields.table?.length ?? 0,
    rules: table.maybe(`preset.${view.rules.preset}`) ?? view.rules.preset,
    deck: deckName(view.deck_info),
    game: fields.game ?? "",
  };
  if (type === "DeadlineSet") {
    values.time = duration(Math.round((Date.parse(event.at) - Date.parse(event.time)) / 1000));
  }
  if (type === "RoundScored") {
    const gains = view.players.flatMap(({ id, name }) => {
      const won = event.reveal.awards.filter(({ player }) => player === id);
      const count = won.reduce((sum, { points }) => sum + points, 0);
      return count ? t("gain", { name, count }) : [];
    });
    values.names = listOf(gains);
  }
  const cases = [
    values.names && "names",
    fields.bot && "bot",
    fields.reason,
    fields.grace && "grace",
  ];
  const keys = [...cases.filter(Boolean).map((one) => `event.${type}.${one}`), `event.${type}`];
  return keys.map((key) => t.maybe(key, values)).find(Boolean) ?? moment.text;
}
