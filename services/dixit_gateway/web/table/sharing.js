// Links for other devices: as text to copy, and as a QR code.

/** @import { Refused } from "../wire.js" */
import { ask, insist, isRefused } from "../api.js";
import { openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { notify } from "../notices.js";
import { t } from "../words.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/;
const SERVE_THE_NETWORK = "dixit-host up --host";
const QUIET_ZONE = 4;

/** @type {Map<string, unknown>} */
const answers = new Map();

/**
 * The host's answer once it has come, undefined until then, and null while it cannot be had.
 * @template Answer
 * @param {string} path
 * @param {string} [body]
 */
export function answerTo(path, body) {
  const key = `${path} ${body}`;
  if (!answers.has(key)) {
    answers.set(key, undefined);
    const take = (/** @type {Answer | Refused} */ answer) => {
      answers.set(key, isRefused(answer) ? null : answer);
      redraw();
      return answers.get(key);
    };
    ask(path, { body })
      .then(take)
      .then((had) => had ?? insist(path, { body }).then(take));
  }
  return /** @type {Answer | null | undefined} */ (answers.get(key));
}

/** A warning, if no link to this host works on another device. */
export function onlyHere() {
  /** @type {{url: string | null} | null | undefined} */
  const site = answerTo("/site");
  if (site?.url !== null || !LOOPBACK.test(location.hostname)) return null;
  return h(
    "div.note.stack",
    null,
    h("p", null, t("share.only_here")),
    h("pre", null, SERVE_THE_NETWORK),
  );
}

/** @param {string} path */
export function shareable(path) {
  /** @type {{url: string | null} | null | undefined} */
  const site = answerTo("/site");
  if (site === undefined) return null;
  const link = (site?.url ?? location.origin).replace(/\/$/, "") + path;
  const select = (/** @type {{target: HTMLInputElement}} */ { target }) => target.select();
  return h(
    "div.share.stack",
    null,
    onlyHere() || qrCode(link),
    h("p.address", null, link.replace(/^https?:\/\//, "").replace(path, "")),
    h(
      "div.entry",
      null,
      h("input", { readonly: true, value: link, "aria-label": t("share.link"), onfocus: select }),
      h("button", { onclick: copy }, t("share.copy")),
    ),
  );
}

/**
 * @param {string} title
 * @param {string} text
 * @param {string} path
 */
export function showLink(title, text, path) {
  openDialog(() => ({ title, body: [h("p", null, text), shareable(path)] }));
}

/** @param {string} link */
function qrCode(link) {
  /** @type {{size: number, path: string} | null | undefined} */
  const code = answerTo("/qr", link);
  return code === null ? null : qrDrawing(code);
}

/** @param {{size: number, path: string}} [code] */
export function qrDrawing(code) {
  const side = (code?.size ?? 0) + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  const props = { viewBox, role: "img", "aria-label": t("share.qr") };
  return h("svg.qr", props, code && h("path", { d: code.path }));
}

/** @param {{currentTarget: HTMLElement}} event */
function copy({ currentTarget: button }) {
  /** @type {HTMLInputElement} */ (button.previousElementSibling).select();
  // The one way that also works over plain HTTP, where there is no `navigator.clipboard`.
  const copied = document.execCommand("copy");
  if (copied) button.focus();
  notify(copied ? t("share.copied") : t("share.copy_yourself"));
}
