// The dashboard's list of entrants.

/** @import { EntrantView, Refused, TournamentAccepted, TournamentView as View } from "../wire.js" */
import { isRefused } from "../api.js";
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { checkField, nameField } from "../forms.js";
import { iconButton } from "../icons.js";
import { clearErrors, notify } from "../notices.js";
import { needsBadges, waitingRoom } from "../room/people.js";
import { askFor, commandButton } from "./asking.js";
import { rosterInput, upload } from "./files.js";
import { Listing } from "./listing.js";
import { api, live, refresh } from "./live.js";
import { manage, showLinkOf } from "./managing.js";
import { counted, refusalText, t } from "./words.js";

/** @type {Listing<EntrantView>} */
const entrants = new Listing("entrants", 48, { by_name: "true" });

/** @param {View} view */
export function people(view) {
  const rows = entrants.page?.rows;
  const addOne = () =>
    askFor(
      t("add"),
      nameField(t("name"), { autocomplete: "off" }),
      ({ name }) => ({ type: "AddEntrants", entrants: [{ name }] }),
      ({ name }) => showLinkOf(name),
    );
  const bot = { name: t("bot_name", { number: (entrants.page?.total ?? 0) + 1 }), bot: true };
  return [
    waitingRoom(view),
    h(
      "div.split",
      null,
      view.next_stage === "qualifying" &&
        h(
          "div.row",
          null,
          h("button", { onclick: addOne }, t("add")),
          h("label.button.upload", null, h("input", rosterInput(addRoster)), t("add.roster")),
          !entrants.find && commandButton(t("add.bot"), { type: "AddEntrants", entrants: [bot] }),
        ),
      entrants.controls(),
    ),
    view.signing_up && orderChoice(),
    view.entrants === 0 && h("p.muted", null, t("nobody_yet")),
    h(
      "ul.people.plain",
      null,
      rows?.map((entrant) => person(view, entrant)),
    ),
  ];
}

/** The order of entry shows where a flood of sign-ups began. */
function orderChoice() {
  const choose = (/** @type {boolean} */ asEntered) => {
    [entrants.more, entrants.offset] = [{ by_name: String(!asEntered) }, 0];
    redraw();
  };
  return checkField(t("as_entered"), entrants.more.by_name === "false", choose);
}

/** @type {(view: View, entrant: EntrantView) => import("../dom.js").Child} */
function person(view, entrant) {
  const { name, status, table, bot, disqualified, claims } = entrant;
  const plain = status === "present" && !view.setup.check_in;
  const note = table
    ? t("table", { table })
    : bot && plain
      ? t("bot")
      : !plain && t.maybe(`status.${status}`);
  return h(
    "li",
    { key: name, class: status },
    h("bdi", null, name),
    note && h("span.badge", null, disqualified ? t("out.disqualified") : note),
    needsBadges(entrant),
    claims > 1 && h("span.badge", null, counted("claims", claims)),
    iconButton("dots", t("manage", { name }), () => manage(view, entrant)),
  );
}

/** @param {File} file */
async function addRoster(file) {
  clearErrors();
  /** @type {TournamentAccepted | Refused} */
  const answer = await upload(`${api}/roster`, {}, file, live.token);
  if (isRefused(answer)) notify(refusalText(answer), true);
  else if (answer.notes) {
    const lines = answer.notes.map(({ detail, values, message }) =>
      h("p", null, t.maybe(`note.${detail}`, values) ?? message),
    );
    openDialog(() => ({ title: counted("added", answer.added ?? 0), body: lines }));
  } else notify(counted("added", answer.added ?? 0));
  refresh();
}
