/** @import { Refused, View } from "../wire.js" */
import { ask, isRefused } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { gameIn, submitted, textField } from "../forms.js";
import { refusalText, t } from "../words.js";

let problem = "";

/** @param {Record<string, string>} fields a code as it was heard, or a whole link */
async function join({ code }) {
  const typed = gameIn(code);
  const secret = code.match(/#(\S+)/)?.[1];
  /** @type {View | Refused} */
  const view = await ask(`/api/games/${typed || "-"}`);
  problem = isRefused(view) ? refusalText(view) : "";
  if (!isRefused(view)) location.assign(`/g/${view.game}${secret ? `#${secret}` : ""}`);
  redraw();
}

export function joinForm() {
  return h(
    "form.stack.joining",
    { onsubmit: submitted(join) },
    h(
      "div.entry",
      null,
      textField(t("home.code"), {
        name: "code",
        required: true,
        placeholder: t("home.code.example"),
        autocapitalize: "characters",
        spellcheck: "false",
      }),
      h("button", null, t("home.join")),
    ),
    problem && h("p.error", { role: "alert" }, problem),
  );
}
