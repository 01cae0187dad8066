// The dashboard's links and files.

/** @import { Child } from "../dom.js" */
/** @import { TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { notify } from "../notices.js";
import { helpersCard, printCard } from "../room/helpers.js";
import { newSecret } from "../secrets.js";
import { onlyHere, showLink } from "../table/sharing.js";
import { careful } from "./asking.js";
import { download } from "./files.js";
import { api, id, live, send } from "./live.js";
import { refusalText, t } from "./words.js";

/** @param {"links" | "standings"} what */
export function downloads(what) {
  return ["csv", "xlsx", "json"].map((format) => {
    const onclick = async () => {
      const refused = await download(`${api}/${what}.${format}`, live.token);
      if (refused) notify(refusalText(refused), true);
    };
    const label = t(`download.${what}`, { format: format.toUpperCase() });
    return h("button", { onclick, "aria-label": label }, format.toUpperCase());
  });
}

/** @typedef {"entrants" | "sign_up" | "public" | "organiser"} Kind */

/** @type {(kind: Kind, path: string) => void} */
const share = (kind, path) => showLink(t(`links.${kind}`), t(`links.${kind}.text`), path);
const shareOwn = () => share("organiser", `/t/${id}/organise#token=${live.token}`);

async function revoke() {
  const token = newSecret();
  if (!(await send({ type: "ReplaceOrganiser", token }, { becomes: token }))) return;
  shareOwn();
}

/** @param {View} view */
export function handOuts(view) {
  /** @type {(kind: Kind, ...buttons: Child[]) => Child} */
  const card = (kind, ...buttons) =>
    h(
      "section.panel.stack",
      { key: kind },
      h("h2", null, t(`links.${kind}`)),
      h("p.muted", null, t(`links.${kind}.text`)),
      h("div.row", null, buttons),
    );
  const shows = (/** @type {() => void} */ onclick) => h("button", { onclick }, t("link.show"));
  const cards = h(
    "div.hand-outs",
    null,
    card("entrants", downloads("links")),
    view.signing_up &&
      card(
        "sign_up",
        shows(() => share("sign_up", `/t/${id}/join`)),
      ),
    card(
      "public",
      h("a.button", { href: `/t/${id}`, target: "_blank" }, t("open")),
      shows(() => share("public", `/t/${id}`)),
    ),
    card("organiser", shows(shareOwn), view.role === "organiser" && careful("revoke", revoke)),
    helpersCard(view),
    printCard(),
  );
  return [onlyHere(), cards];
}
