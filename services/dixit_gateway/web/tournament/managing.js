// What an organiser can do about one entrant.

/** @import { Child } from "../dom.js" */
/** @import { EntrantView, Link, LinksPage, PlayedGame, Refused, TournamentView as View } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { closeAllDialogs, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { nameField, textField } from "../forms.js";
import { notify } from "../notices.js";
import { needsButton } from "../room/people.js";
import { showLink } from "../table/sharing.js";
import { askFor, careful } from "./asking.js";
import { api, id, live, send } from "./live.js";
import { figure, refusalText, roundName, t } from "./words.js";

const reason = textField(t("reason"), { name: "reason", required: true, maxlength: 300 });
const POINTS = { name: "points", type: "number", required: true, max: 10000 };

/** @type {(view: View, entrant: EntrantView) => void} */
export function manage(view, entrant) {
  const { name, status, bot, standing, disqualified, same_address } = entrant;
  const running = view.phase !== "ended";
  /** @type {(label: string, onclick: () => unknown) => Child} */
  const button = (label, onclick) => h("button", { onclick }, label);
  const drop = () => send({ type: "Withdraw", entrant: name });
  const clear = () => send({ type: "ClearSignUps", entrant: name });
  const reissue = async () =>
    (await send({ type: "ReissueLink", entrant: name })) && showLinkOf(name);
  const later = { name, count: same_address - 1, number: figure(same_address - 1) };
  const ruling = disqualified ? "reinstate" : "disqualify";
  openDialog(() => ({
    title: name,
    body: [
      running &&
        status !== "present" &&
        !disqualified &&
        button(t(status === "expected" ? "check_in" : "put_back"), () => checkIn(name)),
      !bot && button(t("link.show"), () => showLinkOf(name)),
      button(t("edit"), () => edit(entrant)),
      running && !bot && needsButton(entrant),
      button(t("penalise"), () => penalise(name)),
      standing?.games.map((game) => button(correctionTitle(game), () => correct(name, game))),
      !bot && careful("reissue", reissue, { name }),
      running && status !== "removed" && careful("drop", drop, { name }),
      running && same_address > 1 && careful("clear", clear, later),
      h(
        "button",
        { onclick: () => rule(name, ruling), class: !disqualified && "danger" },
        t(ruling),
      ),
    ],
  }));
}

/** @param {string} name */
async function checkIn(name) {
  if (!(await send({ type: "CheckIn", entrant: name }))) return;
  closeAllDialogs();
  const next = live.view?.next_stage;
  if (next !== "qualifying") notify(t(next ? "put_back.closing" : "put_back.none", { name }));
}

/** @param {EntrantView} entrant */
async function edit({ name, bot }) {
  const link = bot ? { details: {} } : await linkOf(name);
  if (!link) return;
  const details = Object.entries(link.details);
  const fields = details.map(([heading, value], n) => textField(heading, { name: `d${n}`, value }));
  askFor(
    t("edit"),
    [nameField(t("name"), { value: name, autocomplete: "off" }), fields],
    (form) => {
      const filled = details
        .map(([heading], n) => [heading, form[`d${n}`]])
        .filter(([, text]) => text);
      const changed = bot ? null : Object.fromEntries(filled);
      return { type: "EditEntrant", entrant: name, name: form.name, details: changed };
    },
  );
}

/** @param {string} entrant */
function penalise(entrant) {
  const field = textField(t("penalise.points"), { ...POINTS, min: -POINTS.max, step: 0.01 });
  askFor(t("penalise"), [field, reason], ({ points, reason }) => {
    return { type: "Penalise", entrant, points: Number(points), reason };
  });
}

/** @param {PlayedGame} game */
const correctionTitle = ({ stage, round }) => t("correct", { round: roundName(stage, round) });

/** Points and a no-show rule each other out. @type {(entrant: string, game: PlayedGame) => void} */
function correct(entrant, game) {
  /** @type {(event: {target: HTMLInputElement}) => void} */
  const oninput = ({ target }) => {
    const { points, no_show } = /** @type {any} */ (target.form).elements;
    if (target === points) no_show.checked = false;
    else if (no_show.checked) points.value = 0;
  };
  const box = h("input", { type: "checkbox", name: "no_show", checked: game.no_show, oninput });
  const form = [
    textField(t("correct.points"), { ...POINTS, min: 0, value: game.game_points, oninput }),
    h("label.check", null, box, t("correct.no_show")),
    reason,
  ];
  askFor(correctionTitle(game), form, ({ points, no_show, reason }) => {
    const result = { points: Number(points), no_show: !!no_show };
    return { type: "CorrectResult", entrant, round: game.round, ...result, reason };
  });
}

/** @type {(entrant: string, ruling: "disqualify" | "reinstate") => void} */
function rule(entrant, ruling) {
  const type = ruling === "disqualify" ? "Disqualify" : "Reinstate";
  const text = h("p", null, t(`${ruling}.text`, { name: entrant }));
  askFor(t(ruling), [text, reason], ({ reason }) => ({ type, entrant, reason }));
}

/** @type {(name: string) => Promise<Link | undefined>} */
async function linkOf(name) {
  const query = new URLSearchParams({ find: name, limit: "1" });
  /** @type {LinksPage | Refused} */
  const page = await insist(`${api}/links?${query}`, { token: live.token });
  if (!isRefused(page)) return page.rows[0];
  notify(refusalText(page), true);
}

/** @param {string} name */
export async function showLinkOf(name) {
  const link = await linkOf(name);
  if (!link) return;
  if (!link.token) return notify(t("link.own", { name }), true);
  showLink(t("link.of", { name }), t("link.of.text"), `/t/${id}/me#token=${link.token}`);
}
