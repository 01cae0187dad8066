// Part of a club, asked for again whenever the club has changed. A list shows one page at a time.

/** @import { Refused } from "../wire.js" */
import { ask, isRefused } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { iconButton } from "../icons.js";
import { t as tournamentWords } from "../tournament/words.js";
import { api, live } from "./live.js";
import { figure } from "./words.js";

/** @template {{updating: boolean, total?: number}} Page */
export class Listing {
  offset = 0;
  find = "";
  /** @type {Refused | undefined} */
  refused;
  /** @type {Page | undefined} */
  #page;
  #asked = "";
  #waiting = false;
  #searched = false;

  /**
   * @param {string} path
   * @param {number} limit
   * @param {Record<string, string | number | boolean>} [more]
   */
  constructor(path, limit = 50, more = {}) {
    this.path = path;
    this.limit = limit;
    this.more = more;
  }

  /** What is known now. Drawing it is what keeps it fresh. */
  get page() {
    const { offset, limit, find } = this;
    const fields = Object.entries({ quick: true, offset, limit, find, ...this.more });
    const path = `${api}${this.path}?${new URLSearchParams(fields.map(([k, v]) => [k, `${v}`]))}`;
    const wanted = `${live.view?.number} ${path}`;
    if (!this.#waiting && wanted !== this.#asked) this.#ask(path, wanted);
    return this.#page;
  }

  /** @type {(path: string, wanted: string) => Promise<void>} */
  async #ask(path, wanted) {
    [this.#asked, this.#waiting] = [wanted, true];
    /** @type {Page | Refused} */
    const answer = await ask(path, { token: live.token });
    this.#waiting = false;
    const again = isRefused(answer) ? answer.retry_after : answer.updating && 1;
    this.refused = isRefused(answer) && !again ? answer : undefined;
    if (!isRefused(answer)) {
      this.#page = answer;
      if (this.offset >= (answer.total ?? 0)) this.offset = 0;
    }
    if (again) setTimeout(() => this.#doubt(), again * 1000);
    redraw();
  }

  #doubt() {
    this.#asked = "";
    redraw();
  }

  /** @param {1 | -1} pages */
  #turn(pages) {
    const count = Math.ceil((this.#page?.total ?? 0) / this.limit);
    this.offset = ((this.offset / this.limit + pages + count) % count) * this.limit;
    redraw();
  }

  /** Page buttons once there is more than one page, with a field to look for a name. */
  controls(searchable = true) {
    const [t, total] = [tournamentWords, this.#page?.total ?? 0];
    if (total <= this.limit && !this.#searched) return null;
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      [this.find, this.offset, this.#searched] = [target.value, 0, true];
      redraw();
    };
    // In a form, Enter would send it.
    const onkeydown = (/** @type {KeyboardEvent} */ key) => {
      if (key.key === "Enter") key.preventDefault();
    };
    const search = { type: "search", placeholder: t("find.name"), "aria-label": t("find.name") };
    const [from, to] = [this.offset + 1, Math.min(total, this.offset + this.limit)].map(figure);
    return h(
      "div.pager",
      { key: this.path },
      searchable && h("input", { ...search, maxlength: 40, value: this.find, oninput, onkeydown }),
      total > this.limit && [
        iconButton("previous", t("previous"), () => this.#turn(-1)),
        h("span.muted", null, t("rows", { from, to, total: figure(total) })),
        iconButton("next", t("next"), () => this.#turn(1)),
      ],
      total === 0 && h("span.muted", null, t("nothing_found")),
    );
  }
}
