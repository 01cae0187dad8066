// What organisers do for the club as a whole.

/** @import { Child } from "../dom.js" */
/** @import { ClubAccepted, ClubView, Question, QuestionsPage, RatedMember } from "../wire.js" */
import { h } from "../dom.js";
import { nameField, textField } from "../forms.js";
import { notify } from "../notices.js";
import { newSecret } from "../secrets.js";
import { showLink } from "../table/sharing.js";
import { rosterInput, upload } from "../tournament/files.js";
import { bestField, careful, formButton, titleField } from "./asking.js";
import { empty, memberLink, show } from "./frame.js";
import { Listing } from "./listing.js";
import { api, attempt, id, live, look, send } from "./live.js";
import { eveningButtons } from "./planning.js";
import { counted, t } from "./words.js";

/** @type {Listing<QuestionsPage>} */
const questions = new Listing("/questions", 10);

/** @type {(title: string, about: string, ...content: Child[]) => Child} */
const panel = (title, about, ...content) =>
  h("section.panel.stack", null, h("h2", null, title), h("p.muted", null, about), content);

/** @param {Question} question */
function asked({ member: newcomer, maybe }) {
  const { member } = newcomer;
  const same = (/** @type {RatedMember} */ other) => {
    const onclick = () => send({ type: "MergeMembers", member, into: other.member });
    const games = h("span.small", null, `(${counted("games", other.games)})`);
    return h("button", { onclick }, t("question.yes", { name: other.name }), games);
  };
  const onclick = () => send({ type: "ConfirmMember", member });
  return h(
    "li.split",
    { key: member },
    h("strong", null, memberLink(newcomer)),
    h("div.row", null, maybe.map(same), h("button", { onclick }, t("question.no"))),
  );
}

/** @param {File} file */
async function addRoster(file) {
  /** @type {ClubAccepted | undefined} */
  const accepted = await attempt(() => upload(`${api}/roster`, {}, file, live.token));
  if (!accepted) return;
  notify(accepted.added ? counted("roster.added", accepted.added) : t("roster.known"));
  await look(false);
}

function members() {
  const fields = [
    nameField(t("name"), { autocomplete: "off" }),
    textField(t("email"), { name: "email", type: "email", maxlength: 254 }),
    h("p.muted.small", null, t("email.about")),
  ];
  return panel(
    t("members.title"),
    t("members.about"),
    h(
      "div.row",
      null,
      h("label.button.upload", null, h("input", rosterInput(addRoster)), t("roster")),
      formButton(t("add_member"), fields, ({ name, email }) => ({
        type: "AddMembers",
        people: [{ name, emails: email ? [email] : [] }],
      })),
    ),
  );
}

/** @param {ClubView} view */
function seasons({ seasons }) {
  const rows = seasons.map(({ season, name, best }) =>
    h(
      "li.split",
      { key: season },
      h("p", null, h("bdi", null, name), h("span.muted", null, ` · ${counted("best_of", best)}`)),
      formButton(
        t("change_season"),
        [titleField(t("title"), name), bestField(best)],
        (typed) => ({ type: "ChangeSeason", season, name: typed.name, best: Number(typed.best) }),
        t("change"),
      ),
    ),
  );
  const fields = [titleField(t("title")), bestField(seasons[seasons.length - 1].best)];
  const start = formButton(t("start_season"), fields, ({ name, best }) => {
    return { type: "StartSeason", name, best: Number(best) };
  });
  const list = h("ul.results.plain", null, rows.reverse());
  return panel(t("seasons"), t("seasons.about"), list, h("div.row", null, start));
}

/** @param {ClubView} view */
function links(view) {
  const reveal = () =>
    showLink(t("organiser_link"), t("organiser_link.about"), `/c/${id}#token=${live.token}`);
  const replace = async () =>
    (await send({ type: "ReplaceClubOrganiser", token: newSecret() })) && reveal();
  const renew = async () => (await send({ type: "ReplaceClubLink" })) && notify(t("new_link.done"));
  return panel(
    t("links"),
    t("links.about"),
    h(
      "div.row",
      null,
      h("button", { onclick: reveal }, t("organiser_link")),
      formButton(t("rename_club"), titleField(t("club_name"), view.name), ({ name }) => {
        return { type: "RenameClub", name };
      }),
    ),
    h("div.row", null, careful("new_link", renew), careful("new_organiser_link", replace)),
  );
}

show((view) => {
  if (!view.organiser) return empty(t("organise"), t("refused.club_organiser"));
  const rows = view.questions ? (questions.page?.rows ?? []) : [];
  const list = h("ul.results.questions.plain", null, rows.map(asked));
  return [
    rows.length > 0 && panel(t("questions"), t("questions.about"), list, questions.controls(false)),
    h(
      "div.board",
      null,
      members(),
      panel(t("evenings.title"), t("evenings.about"), eveningButtons()),
    ),
    h("div.board", null, seasons(view), links(view)),
  ];
});
