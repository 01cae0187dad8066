// The dashboard's list of entrants, and what an organiser can do about each.

/** @import { EntrantView, LinksPage, Refused, TournamentAccepted, TournamentView as View } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { nameField, textField } from "../forms.js";
import { iconButton } from "../icons.js";
import { clearErrors, notify } from "../notices.js";
import { showLink } from "../table/sharing.js";
import { askFor, careful, commandButton } from "./asking.js";
import { rosterInput, upload } from "./files.js";
import { Listing } from "./listing.js";
import { api, id, live, refresh, send } from "./live.js";
import { counted, refusalText, roundName, t } from "./words.js";

/** @type {Listing<EntrantView>} */
const entrants = new Listing("entrants", 48);
const reason = textField(t("reason"), { name: "reason", required: true, maxlength: 300 });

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
    view.entrants === 0 && h("p.muted", null, t("nobody_yet")),
    h(
      "ul.people.plain",
      null,
      rows?.map((entrant) => person(view, entrant)),
    ),
  ];
}

/** @type {(view: View, entrant: EntrantView) => import("../dom.js").Child} */
function person(view, entrant) {
  const { name, status, table, bot } = entrant;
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
    note && h("span.badge", null, note),
    iconButton("dots", t("manage", { name }), () => manage(view, entrant)),
  );
}

/** @type {(view: View, entrant: EntrantView) => void} */
function manage(view, { name, status, bot, standing }) {
  const running = view.phase !== "ended";
  const points = { name: "points", type: "number", required: true, max: 10000 };
  const penalise = () =>
    askFor(t("penalise"), [textField(t("penalise.points"), points), reason], (fields) => ({
      ...{ type: "Penalise", entrant: name },
      ...{ points: Number(fields.points), reason: fields.reason },
    }));
  const corrections = standing?.games.map(({ round, stage, game_points, no_show }) => {
    const title = t("correct", { round: roundName(stage, round) });
    const box = h("input", { type: "checkbox", name: "no_show", checked: no_show });
    const form = [
      textField(t("correct.points"), { ...points, min: 0, value: game_points }),
      h("label.check", null, box, t("correct.no_show")),
      reason,
    ];
    const onclick = () =>
      askFor(title, form, (fields) => ({
        ...{ type: "CorrectResult", entrant: name, round, no_show: !!fields.no_show },
        ...{ points: Number(fields.points), reason: fields.reason },
      }));
    return h("button", { onclick }, title);
  });
  const checkIn = t(status === "expected" ? "check_in" : "put_back");
  const drop = () => send({ type: "Withdraw", entrant: name });
  const reissue = async () =>
    (await send({ type: "ReissueLink", entrant: name })) && showLinkOf(name);
  openDialog(() => ({
    title: name,
    body: [
      running && status !== "present" && commandButton(checkIn, { type: "CheckIn", entrant: name }),
      !bot && h("button", { onclick: () => showLinkOf(name) }, t("link.show")),
      h("button", { onclick: penalise }, t("penalise")),
      corrections,
      !bot && careful("reissue", reissue, { name }),
      running && status !== "removed" && careful("drop", drop, { name }),
    ],
  }));
}

/** @param {string} name */
async function showLinkOf(name) {
  const query = new URLSearchParams({ find: name, limit: "1" });
  /** @type {LinksPage | Refused} */
  const page = await insist(`${api}/links?${query}`, { token: live.token });
  if (isRefused(page)) return notify(refusalText(page), true);
  const token = page.rows[0]?.token;
  if (!token) return notify(t("link.own", { name }), true);
  showLink(t("link.of", { name }), t("link.of.text"), `/t/${id}/me#token=${token}`);
}

/** @param {File} file */
async function addRoster(file) {
  clearErrors();
  /** @type {TournamentAccepted | Refused} */
  const answer = await upload(`${api}/roster`, {}, file, live.token);
  if (isRefused(answer)) notify(refusalText(answer), true);
  else if (answer.differences) {
    const lines = answer.differences.map((line) => h("p", null, line));
    openDialog(() => ({ title: counted("added", answer.added ?? 0), body: lines }));
  } else notify(counted("added", answer.added ?? 0));
  refresh();
}
