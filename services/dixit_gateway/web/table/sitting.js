// Taking a seat: a free one in the lobby, or one that the owner has offered.

/** @import { View } from "../wire.js" */
import { isRefused } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { fan, SHOWPIECES } from "../fan.js";
import { nameField, submitted } from "../forms.js";
import { prefer, preferences, recall, remember } from "../memory.js";
import { t } from "../words.js";
import { isPending, nameOf, wereYouRemoved } from "./facts.js";
import { send } from "./outbox.js";
import { bigScreen, game, state } from "./state.js";

const usualName = preferences().name;

export function joinForm() {
  const onsubmit = submitted(({ name }) => {
    if (isPending("JoinGame")) return;
    prefer({ name });
    send({ type: "JoinGame", name });
  });
  return h(
    "form.entry",
    { onsubmit },
    nameField(t("your_name"), { value: usualName }),
    h("button.primary", null, t("lobby.join")),
  );
}

/** @param {View} view of a game that is being played */
export function lateInvitation(view) {
  const { late_join, max_players } = view.rules;
  const room = late_join && view.players.length < max_players && !view.last_round_called;
  return (
    room &&
    !view.you &&
    !bigScreen &&
    !wereYouRemoved(view) &&
    h("section.panel.stack.late", null, h("p", null, t("late.invite")), joinForm())
  );
}

/**
 * The seats that this browser's ticket may be for. Not every link says which offer it is.
 * @returns {string[]}
 */
function seatsOffered() {
  const { offer } = recall(game);
  return [...state.offers].flatMap(([seat, number]) => (!offer || number === offer ? seat : []));
}

/**
 * @param {View} view
 * @param {string} ticket
 */
export function offerScreen(view, ticket) {
  const seats = seatsOffered();
  const gone = !seats.length && state.heard >= view.number && !isPending("TakeSeat");
  const title =
    seats.length === 1 ? t("offer.named", { name: nameOf(view, seats[0]) }) : t("offer.title");
  const decline = () => {
    remember(game, { ticket: undefined });
    redraw();
  };
  const onsubmit = submitted(async ({ name }) => {
    if (isPending("TakeSeat")) return;
    const answer = await send({ type: "TakeSeat", ticket, name: name.trim() || undefined });
    if (isRefused(answer) && answer.code === "bad_ticket") decline();
  });
  return h(
    "section.prompt",
    null,
    fan(SHOWPIECES),
    h(
      "div.prompt-words",
      null,
      h("h1", { tabindex: -1 }, gone ? t("offer.gone") : title),
      h("p.muted", null, gone ? t("offer.gone.text") : t("offer.text")),
    ),
    !gone &&
      h(
        "form.entry",
        { onsubmit },
        nameField(t("your_name"), { required: false, placeholder: t("offer.same_name") }),
        h("button.primary", null, t("offer.take")),
      ),
    h("button.quiet.link", { onclick: decline }, t("offer.decline")),
  );
}
