// The dashboard's cards for helpers' links and for printing.

/** @import { TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { nameField } from "../forms.js";
import { iconButton } from "../icons.js";
import { newSecret } from "../secrets.js";
import { showLink } from "../table/sharing.js";
import { askFor } from "../tournament/asking.js";
import { id, send } from "../tournament/live.js";
import { t } from "../tournament/words.js";
import { r } from "./words.js";

const PAGES = { scorekeeper: "score", "co-organiser": "organise" };

/** @typedef {keyof typeof PAGES} Role */

function addHelper() {
  const token = newSecret();
  const roles = Object.keys(PAGES).map((value) => h("option", { value }, r.maybe(`role.${value}`)));
  askFor(
    r("helpers.add"),
    [
      nameField(t("name"), { autocomplete: "off" }),
      h("label.field", null, r("helpers.role"), h("select", { name: "role" }, roles)),
    ],
    ({ name, role }) => ({ type: "AddHelper", name, role: /** @type {Role} */ (role), token }),
    ({ name, role }) => {
      const path = `/t/${id}/${PAGES[/** @type {Role} */ (role)]}#token=${token}`;
      showLink(t("link.of", { name }), r("helpers.link"), path);
    },
  );
}

/** @param {View} view */
export function helpersCard({ helpers, role }) {
  const rows = helpers.map(({ name, role }) =>
    h(
      "li",
      { key: name },
      h("bdi", null, name),
      h("span.badge", null, r.maybe(`role.${role}`)),
      iconButton("close", r("helpers.remove", { name }), () =>
        send({ type: "RemoveHelper", name }),
      ),
    ),
  );
  return (
    role === "organiser" &&
    h(
      "section.panel.stack",
      null,
      h("h2", null, r("helpers")),
      h("div", null, h("p.muted", null, r("helpers.text")), h("ul.plain.helpers", null, rows)),
      h("div.row", null, h("button", { onclick: addHelper }, r("helpers.add"))),
    )
  );
}

export const printCard = () =>
  h(
    "section.panel.stack",
    null,
    h("h2", null, r("print")),
    h("p.muted", null, r("print.text")),
    h("div.row", null, h("a.button", { href: `/t/${id}/print`, target: "_blank" }, r("print"))),
  );
