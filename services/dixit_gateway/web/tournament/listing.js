// A list that may have thousands of rows: one page of it, kept fresh while it is shown.

/** @import { Refused, TablesPage } from "../wire.js" */
import { ask, isRefused } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { iconButton } from "../icons.js";
import { api, live } from "./live.js";
import { figure, t } from "./words.js";

/**
 * @template Row
 * @typedef {{total: number, rows: Row[]} & Partial<Pick<TablesPage, "round" | "byes">>} Page
 */

/** @template Row */
export class Listing {
  offset = 0;
  find = "";
  freshSeconds = 2;
  /** @type {Page<Row> | undefined} */
  #page;
  #asked = { query: "", at: 0, answered: true };

  /**
   * @param {"standings" | "tables" | "entrants" | "links" | "history"} what
   * @param {number} limit
   * @param {Record<string, string>} [more]
   */
  constructor(what, limit, more = {}) {
    this.what = what;
    this.limit = limit;
    this.more = more;
    addEventListener("refresh", () => {
      this.#asked.query = "";
    });
  }

  /** What is known now. Drawing it is what keeps it fresh. */
  get page() {
    const { offset, limit, find } = this;
    const fields = { offset, limit, find, at_least: live.view?.number ?? 0, ...this.more };
    const query = String(new URLSearchParams(Object.entries(fields).map(([k, v]) => [k, `${v}`])));
    const old = Date.now() - this.#asked.at > this.freshSeconds * 1000 && !document.hidden;
    if (this.#asked.answered && (old || query !== this.#asked.query)) this.#ask(query);
    return this.#page && { ...this.#page, rows: this.#page.rows.slice(0, limit) };
  }

  /** @param {string} query */
  async #ask(query) {
    this.#asked = { query, at: Date.now(), answered: false };
    /** @type {Page<Row> | Refused} */
    const answer = await ask(`${api}/${this.what}?${query}`, { token: live.token });
    this.#asked.answered = true;
    if (!isRefused(answer)) {
      this.#page = answer;
      if (this.offset >= answer.total) this.offset = 0;
    }
    redraw();
  }

  /** @param {1 | -1} pages */
  turn(pages) {
    const total = this.#page?.total ?? 0;
    const last = Math.max(0, Math.ceil(total / this.limit) - 1) * this.limit;
    const next = this.offset + pages * this.limit;
    this.offset = next >= total ? 0 : next >= 0 ? next : this.offset ? 0 : last;
    redraw();
  }

  /** A search field and page buttons, once there is more than one page. */
  controls() {
    const total = this.#page?.total ?? 0;
    if (total <= this.limit && !this.find && !this.#searched) return null;
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      [this.find, this.offset, this.#searched] = [target.value, 0, true];
      redraw();
    };
    const label = t(this.what === "tables" ? "find.table" : "find.name");
    const [from, to] = [this.offset + 1, Math.min(total, this.offset + this.limit)].map(figure);
    const search = { type: "search", placeholder: label, "aria-label": label, maxlength: 40 };
    return h(
      "div.pager",
      { key: this.what },
      h("input", { ...search, value: this.find, oninput }),
      total > this.limit && [
        iconButton("previous", t("previous"), () => this.turn(-1)),
        h("span.muted", null, t("rows", { from, to, total: figure(total) })),
        iconButton("next", t("next"), () => this.turn(1)),
      ],
      total === 0 && h("span.muted", null, t("nothing_found")),
    );
  }

  #searched = false;
}
