// The lobby's list of seats, which the owner can arrange.

/** @import { Child } from "../dom.js" */
/** @import { Player, View } from "../wire.js" */
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { iconButton } from "../icons.js";
import { t } from "../words.js";
import { remove } from "./directing.js";
import { isPending } from "./facts.js";
import { send } from "./outbox.js";
import { avatar, badges } from "./seats.js";

/** @type {string | undefined} The first of two who will change places. */
let picked;

/** @param {View} view */
export function roster(view) {
  const paired = view.rules.team_size === 2;
  const count = Math.max(view.players.length, view.rules.min_players);
  const moving = view.you_own ? view.players.find(({ id }) => id === picked) : undefined;
  // Partners sit opposite, so the teams follow from the seats.
  const teams = Math.ceil(count / 2);
  const players = view.players.map((seat, at) => ({
    ...seat,
    team: paired ? (at % teams) + 1 : null,
  }));
  /** @type {(label: string, places: number[]) => Child} */
  const list = (label, places) =>
    h(
      "ul.roster.plain",
      { "aria-label": label },
      places.map((at) => (players[at] ? row({ ...view, players }, players[at], moving) : vacant())),
    );
  const team = (/** @type {number} */ at) => {
    const label = t("team.number", { number: at + 1 });
    return h("div.team", null, h("h3.eyebrow", null, label), list(label, [at, at + teams]));
  };
  return paired ? h("div.teams", null, upTo(teams).map(team)) : list(t("players"), upTo(count));
}

/** @param {number} count */
const upTo = (count) => [...Array(count).keys()];

const vacant = () =>
  h("li.vacant", null, h("span.avatar"), h("span.muted", null, t("lobby.vacant")));

/** @type {(view: View, player: Player, moving?: Player) => Child} */
function row(view, player, moving) {
  const { id, name } = player;
  return h(
    "li",
    { key: id, class: id === moving?.id && "picked" },
    avatar(view, id),
    h("div.row", null, h("bdi.whose", null, name), badges(view, player)),
    view.you_own &&
      h(
        "div.seat-tools",
        null,
        id !== view.you &&
          iconButton("close", t("direct.remove.name", { name }), () => remove(player)),
        view.players.length > 1 &&
          iconButton("swap", t("lobby.swap", { name }), () => swap(view, id, moving?.id)),
      ),
    id === moving?.id && h("p.small", { role: "status" }, t("lobby.swap.text", { name })),
  );
}

/** @type {(view: View, one: string, other?: string) => void} */
function swap(view, one, other) {
  if (isPending("ArrangeSeats")) return;
  picked = other ? undefined : one;
  if (other && other !== one) {
    const players = view.players.map(({ id }) => ({ [one]: other, [other]: one })[id] ?? id);
    send({ type: "ArrangeSeats", players });
  }
  redraw();
}
