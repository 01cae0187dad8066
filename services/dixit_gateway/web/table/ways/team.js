// Team: one partner plays, the other votes, and they share the points.

/** @import { Reveal, View } from "../../wire.js" */
import { t } from "../../words.js";
import { nameOf, sidesOf, yourTask } from "../facts.js";
import { awaited } from "../prompt.js";
import { classicReasons } from "../reveal.js";

/** @type {(view: View, player: string | null) => string | undefined} */
function partnerOf(view, player) {
  const side = sidesOf(view).find((side) => side.some(({ id }) => id === player));
  return side?.find(({ id }) => id !== player)?.id;
}

/** @type {(view: View) => [string, string?] | undefined} */
export function prompt(view) {
  const mate = partnerOf(view, view.you);
  if (!mate || view.you === view.storyteller) return undefined;
  const names = { name: nameOf(view, view.storyteller), partner: nameOf(view, mate) };
  const helping = mate === view.storyteller;
  if (view.phase === "submit" && yourTask(view)) {
    if (helping) return [t("decoy.title", { count: 1 }), t("team.help.text", names)];
    return [t("team.play.title", names), t("team.play.text", names)];
  }
  if (view.phase === "submit" && !view.played.length)
    return [t("team.partner_played", names), t("team.partner_played.text")];
  if (view.phase !== "vote" || view.voted.length) return undefined;
  if (yourTask(view)) return [t("vote.title", names), t("team.vote.text", names)];
  return [helping ? t("team.wait.help", names) : t("team.wait.vote", names), awaited(view)];
}

/** @type {(view: View, reveal: Reveal, player: string) => string[]} */
export function reasons(view, reveal, player) {
  const awards = reveal.awards.filter(({ reason }) => reason !== "partner");
  const played = reveal.cards.some(({ owner }) => owner === player);
  if (!played || player === reveal.storyteller)
    return classicReasons(view, { ...reveal, awards }, player);
  const lines = classicReasons(view, { ...reveal, awards }, player, false);
  return lines.length ? lines : [t("team.why.no_votes")];
}
