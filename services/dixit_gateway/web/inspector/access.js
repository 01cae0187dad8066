// Asking the gateway, with the operator's token if this tab has been given it.

import { h } from "../dom.js";
import { languageSwitch } from "../language-switch.js";
import { refusalText } from "../words.js";
import { t } from "./words.js";

const KEPT = "dixit-operator-token";

export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Take the token from a link that `dixit-host token` printed, and out of the address bar. */
export function acceptLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const token = link.get("token");
  if (!token) return;
  keep(token);
  link.delete("token");
  history.replaceState(
    null,
    "",
    `${location.pathname}${location.search}#${link}`.replace(/#$/, ""),
  );
}

/** @param {string} token */
function keep(token) {
  // Anything else could not go into a header, and is not the token anyway.
  sessionStorage.setItem(KEPT, token.trim().replace(/[^!-~]/g, "?"));
}

/** @param {string} path */
export async function ask(path) {
  const token = sessionStorage.getItem(KEPT);
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  let response;
  let body;
  try {
    response = await fetch(path, { headers });
    body = await response.json();
  } catch {
    throw new Refusal("unavailable", t("unreachable"));
  }
  if (!response.ok) throw new Refusal(body.code, refusalText(body));
  return body;
}

/** @param {() => void} then */
export function unlockForm(then) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    keep(String(new FormData(event.target).get("token")));
    then();
  };
  const field = { name: "token", type: "password", required: true, autocomplete: "off" };
  return h(
    "form.stack",
    { onsubmit },
    h(
      "div.row.unlock",
      null,
      h("label.field", null, t("token"), h("input", field)),
      h("button.primary", null, t("unlock")),
    ),
    sessionStorage.getItem(KEPT) && h("p.error", { role: "alert" }, t("wrongToken")),
    h("p.muted.small", null, t("tokenHint"), " ", h("code", null, "dixit-host token")),
  );
}

/** @param {boolean} operator */
export function masthead(operator) {
  const lock = () => {
    sessionStorage.removeItem(KEPT);
    location.reload();
  };
  return h(
    "header.row.masthead",
    null,
    h("a.brand", { href: "/" }, "Dixit"),
    h("a.section", { href: "/inspect" }, t("title")),
    languageSwitch(),
    operator && h("button.quiet", { type: "button", onclick: lock }, t("lock")),
  );
}
