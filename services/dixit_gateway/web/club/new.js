// Founding a club.

/** @import { ClubAccepted, Refused } from "../wire.js" */
import { insist, isRefused } from "../api.js";
import { h } from "../dom.js";
import { draw, redraw } from "../drawing.js";
import { submitted, textField } from "../forms.js";
import { clearErrors, notify } from "../notices.js";
import { newSecret } from "../secrets.js";
import { t as tournamentWords } from "../tournament/words.js";
import { bestField, titleField } from "./asking.js";
import { frame } from "./frame.js";
import { refusalText, t } from "./words.js";

const page = { busy: false, needsKey: false };

/** @param {Record<string, string>} fields */
async function create({ name, best, key }) {
  page.busy = true;
  clearErrors();
  const [id, token] = [newSecret(), newSecret()];
  const body = { type: "CreateClub", id, name, best: Number(best), create_key: key || null };
  /** @type {ClubAccepted | Refused} */
  const created = await insist("/api/clubs", { token, body });
  if (!isRefused(created)) return location.assign(`/c/${created.club}/organise#token=${token}`);
  page.needsKey ||= created.code === "key_needed";
  page.busy = false;
  notify(refusalText(created), true);
  redraw();
}

document.title = `${t("new.title")} · Dixit`;
draw(() =>
  frame(
    h("h1", null, t("new.title")),
    h("p.situation", null, t("new.about")),
    h(
      "form.panel.stack.narrow",
      { onsubmit: submitted(create) },
      titleField(t("club_name")),
      bestField(5),
      page.needsKey &&
        textField(tournamentWords("new.key"), { name: "key", type: "password", required: true }),
      h("button.primary", { disabled: page.busy }, t("new.create")),
      h("p.muted.small", null, t("new.private")),
    ),
  ),
);
