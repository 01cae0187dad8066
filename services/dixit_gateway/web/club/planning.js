// Giving a club an evening: a new tournament of its members, or one that exists.

/** @import { AttendeesPage, EntrantsPage, MembersPage, RatedMember } from "../wire.js" */
/** @import { Refused, TournamentAccepted, TournamentCommand } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { checkField, submitted, textField } from "../forms.js";
import { newSecret } from "../secrets.js";
import { setupFields } from "../tournament/setup.js";
import { keep, kept } from "../tournament/tokens.js";
import { t as tournamentWords } from "../tournament/words.js";
import { formButton, titleField } from "./asking.js";
import { Listing } from "./listing.js";
import { api, attempt, id, live } from "./live.js";
import { keepEvening } from "./tokens.js";
import { counted, day, t } from "./words.js";

// So many names fit in one command, however long they are.
const NAMES_A_COMMAND = 250;

/** @type {(path: string, token: string | undefined, command: object) => Promise<any>} */
const post = (path, token, command) =>
  insist(path, { token, body: { id: newSecret(), ...command } });

/** @type {(id: string, token: string, command: TournamentCommand) => Promise<unknown>} */
const direct = (id, token, command) => post(`/api/tournaments/${id}/commands`, token, command);

/**
 * Spread the best rated over the first round's tables, and say how many.
 * @type {(tournament: string, token: string) => Promise<number | Refused>}
 */
export async function seed(tournament, token) {
  /** @type {[AttendeesPage | Refused, EntrantsPage | Refused]} */
  const [rated, entered] = /** @type {any} */ (
    await Promise.all([
      insist(`${api}/evenings/${tournament}`, { token: live.token }),
      insist(`/api/tournaments/${tournament}/entrants`, { token }),
    ])
  );
  if (isRefused(rated)) return rated;
  if (isRefused(entered)) return entered;
  const names = new Set(entered.rows.map((row) => row.name));
  const seeds = rated.rows.filter((row) => row.games && names.has(row.entrant));
  const entrants = seeds.slice(0, NAMES_A_COMMAND).map((row) => row.entrant);
  const answer = await direct(tournament, token, { type: "SeedEntrants", entrants });
  return isRefused(answer) ? answer : entrants.length;
}

function newEvening() {
  /** @type {import("../tournament/setup.js").Fields} */
  const setup = {
    ...{ in_person: true, sign_up: false, preset: "classic" },
    ...{ rounds: 3, table_size: 5, finish: "none", round_seconds: 45 * 60 },
  };
  /** @type {Listing<MembersPage>} */
  const members = new Listing("/members", 60, { by_name: true });
  /** @type {Map<string, string>} */
  const chosen = new Map();
  const form = { token: newSecret(), tournament: "", seeded: true, needsKey: false };

  /** Sent again after a refusal, it goes on with the same tournament. */
  async function open(/** @type {Record<string, string>} */ { name, key }) {
    if (!form.tournament) {
      const command = { type: "CreateTournament", name, setup, create_key: key || null };
      /** @type {TournamentAccepted | Refused} */
      const created = await post("/api/tournaments", form.token, command);
      form.needsKey ||= isRefused(created) && created.code === "key_needed";
      if (isRefused(created)) return created;
      form.tournament = created.tournament;
    }
    const { tournament, token: organiser } = form;
    keep(tournament, "organiser", organiser);
    const adding = { type: "AddEvening", tournament, organiser };
    let answer = await post(`${api}/commands`, live.token, adding);
    const waiting = Array.from(chosen, ([member, name]) => ({ name, member }));
    while (waiting.length && !isRefused(answer)) {
      const entrants = waiting.splice(0, NAMES_A_COMMAND);
      answer = await direct(tournament, organiser, {
        type: "AddEntrants",
        entrants,
        skip_known: true,
      });
    }
    if (form.seeded && !isRefused(answer)) answer = await seed(tournament, organiser);
    if (isRefused(answer)) return answer;
    keepEvening(id, tournament);
    location.assign(`/t/${tournament}/organise#token=${organiser}`);
  }

  /** @type {(rows: RatedMember[], on: boolean) => void} */
  function tick(rows, on) {
    for (const { member, name } of rows) on ? chosen.set(member, name) : chosen.delete(member);
    redraw();
  }

  /** @param {typeof setup} changes */
  function change(changes) {
    Object.assign(setup, changes);
    redraw();
  }

  const title = day(Date.now());
  openDialog(() => {
    const rows = members.page?.rows ?? [];
    const all = rows.every((row) => chosen.has(row.member));
    const boxes = rows.map((row) => {
      const checked = chosen.has(row.member);
      const box = h("input", { type: "checkbox", checked, onchange: () => tick([row], !checked) });
      // Neighbours in a list are ticked one straight after the other.
      return h(
        "li",
        { key: row.member },
        h("label.check.repeats", null, box, h("bdi", null, row.name)),
      );
    });
    const body = h(
      "form.stack",
      { onsubmit: submitted((fields) => live.busy || attempt(() => open(fields))) },
      titleField(t("title"), title),
      h(
        "div.fields",
        null,
        setupFields(setup, change, "rounds", "table_size", "finish", "round_seconds"),
      ),
      h(
        "div",
        null,
        checkField(t("plan.in_person"), !!setup.in_person, (on) => change({ in_person: on })),
        checkField(t("plan.sign_up"), !!setup.sign_up, (on) => change({ sign_up: on })),
        checkField(t("plan.seeded"), form.seeded, (on) => Object.assign(form, { seeded: on })),
      ),
      rows.length + chosen.size + members.find.length > 0 && [
        h(
          "div.split",
          null,
          h("h3", null, counted("plan.coming", chosen.size)),
          checkField(t("plan.all"), all, (on) => tick(rows, on)),
        ),
        members.controls(),
        h("ul.coming.plain", null, boxes),
      ],
      form.needsKey &&
        textField(tournamentWords("new.key"), { name: "key", type: "password", required: true }),
      h("button.primary", { disabled: live.busy }, t("plan.create")),
      h("p.muted.small", null, t("plan.about")),
    );
    return { title: t("plan"), body, props: { class: "wide" } };
  });
}

/** @type {(fields: Record<string, string>) => import("../wire.js").ClubCommand} */
function adding({ link }) {
  const tournament = (link.match(/\/t\/([\w-]+)/)?.[1] ?? link.trim()).slice(0, 100);
  const organiser = link.match(/#token=(\S{22,512})/)?.[1] ?? kept(tournament, "organiser") ?? null;
  return { type: "AddEvening", tournament, organiser };
}

export function eveningButtons() {
  const link = textField(t("add_evening.link"), { name: "link", required: true, dir: "ltr" });
  return h(
    "div.row",
    null,
    h("button.primary", { onclick: newEvening }, t("plan")),
    formButton(t("add_evening"), [h("p", null, t("add_evening.about")), link], adding),
  );
}
