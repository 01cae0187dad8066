// The dialog in which an owner makes a deck of their own pictures.

/** @import { Allowance, DeckInfo, DeckMade, DraftCard, Refused } from "../wire.js" */
/** @import { Drafted } from "./draft.js" */
import { ask, insist, isRefused } from "../api.js";
import { confirmFirst, openDialog } from "../dialogs.js";
import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { NAME_CHARACTERS, submitted, textField } from "../forms.js";
import { icon, iconButton } from "../icons.js";
import { notify } from "../notices.js";
import { refusalText, t } from "../words.js";
import { cardOf, deckToken, draft, saveDraft } from "./draft.js";
import { droppedFiles } from "./files.js";
import { addFiles, sending, sendQueue, startAgain } from "./sending.js";

const CAPTION_CHARACTERS = 500;

/** @type {Set<Drafted>} */
const turning = new Set();
let saving = false;

/**
 * @param {Allowance} allowance
 * @param {(deck: DeckInfo) => void} use
 */
export function openMaker(allowance, use) {
  const ondrop = async (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    if (event.dataTransfer) addFiles(await droppedFiles(event.dataTransfer), allowance.suffixes);
  };
  const ondragover = (/** @type {DragEvent} */ event) => event.preventDefault();
  const finish = async () => {
    const made = await save();
    if (!made) return;
    close();
    use(made);
  };
  const close = openDialog(() => ({
    title: t("decks.make"),
    props: { class: "wide maker", ondrop, ondragover },
    body: [
      chooser(allowance),
      progress(),
      skipped(),
      draft.cards.length > 0 && [
        h(
          "ul.plain.drafted",
          null,
          draft.cards.map((card) => drafted(allowance, card)),
        ),
        h("button.quiet.danger", { onclick: () => discard(allowance) }, t("decks.discard")),
        naming(finish),
      ],
    ],
  }));
}

/** @param {Allowance} allowance */
function discard(allowance) {
  const title = t("decks.discard");
  confirmFirst({ title, text: t("decks.discard.text"), yes: title }, () => {
    startAgain();
    ask(`/api/decks/${allowance.draft}/delete`, { token: deckToken(), body: {} });
  });
}

/** @param {Allowance} allowance */
function chooser({ suffixes }) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const files = Array.from(target.files ?? [], (file) => ({ path: file.name, file }));
    target.value = "";
    addFiles(files, suffixes);
  };
  const accept = ["image/*", ...suffixes, ".zip", ".csv", ".xlsx"].join();
  return h(
    "div.stack.dropping",
    null,
    h(
      "label.button",
      { class: !draft.cards.length && "primary" },
      h("input.unseen", { type: "file", multiple: true, accept, onchange }),
      icon("plus"),
      t("decks.choose"),
    ),
    h("p.muted.small.for-mice", null, t("decks.drop")),
    !draft.cards.length && h("p.muted.small", null, t("decks.private")),
  );
}

function progress() {
  const { queue, done, running, problem } = sending;
  const total = done + queue.length;
  const text = t("decks.progress", { done, total });
  return h(
    "div.stack.sending",
    null,
    queue.length > 0 && [
      h("progress", { max: total, value: done, "aria-label": text }),
      h("p.small", null, text),
    ],
    problem && h("p.note.small", { role: "status" }, problem),
    queue.length > 0 && !running && h("button", { onclick: sendQueue }, t("decks.go_on")),
    !queue.length &&
      draft.unsent > 0 &&
      h("p.note.small", null, t("decks.unsent", { number: draft.unsent })),
  );
}

function skipped() {
  return (
    draft.skipped.length > 0 &&
    h(
      "details.skipped.small",
      { open: true },
      h("summary", null, t("decks.skipped", { number: draft.skipped.length })),
      h(
        "ul.plain",
        { tabindex: 0 },
        draft.skipped.map(({ file, detail, message }) =>
          h(
            "li",
            null,
            h("bdi.whose", null, file),
            " ",
            h("span.muted", null, t.maybe(`decks.skipped.${detail}`) ?? message),
          ),
        ),
      ),
    )
  );
}

/**
 * @param {Allowance} allowance
 * @param {Drafted} card
 */
function drafted(allowance, card) {
  const name = card.file;
  const src = `/api/uploads/${allowance.draft}/${cardOf(card)}`;
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    card.caption = target.value;
    saveDraft();
  };
  const remove = () => {
    draft.cards = draft.cards.filter((other) => other !== card);
    saveDraft();
  };
  return h(
    "li",
    { key: card.turns[0], "aria-busy": turning.has(card) },
    h("img.picture", { loading: "lazy", src, alt: name, onerror: tryAgain }),
    h(
      "div.tools",
      null,
      iconButton("turn", t("decks.turn", { name }), () => turn(card)),
      iconButton("close", t("decks.remove", { name }), remove),
    ),
    h("input", {
      "aria-label": t("decks.caption.for", { name }),
      placeholder: t("decks.caption"),
      maxlength: CAPTION_CHARACTERS,
      dir: "auto",
      value: card.caption ?? "",
      oninput,
    }),
  );
}

/** @param {{target: HTMLImageElement}} event */
function tryAgain({ target }) {
  setTimeout(() => target.isConnected && target.setAttribute("src", target.src), 3000);
}

/** @param {Drafted} card */
async function turn(card) {
  if (turning.has(card)) return;
  const next = (card.turn + 1) % 4;
  if (!card.turns[next]) {
    turning.add(card);
    redraw();
    const body = { source: card.source, degrees: 90 * next };
    /** @type {DraftCard | Refused} */
    const answer = await insist("/api/uploads/turn", { token: deckToken(), body });
    turning.delete(card);
    if (isRefused(answer)) return notify(refusalText(answer), true);
    card.turns[next] = answer.card;
  }
  card.turn = next;
  saveDraft();
}

/** @param {() => void} finish */
function naming(finish) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    draft.name = target.value;
    saveDraft();
  };
  const props = { required: true, maxlength: NAME_CHARACTERS, value: draft.name, oninput };
  const busy = saving || sending.running || turning.size > 0;
  return h(
    "form.entry.naming",
    { onsubmit: submitted(() => busy || finish()) },
    textField(t("decks.name"), props),
    h("button.primary", { "aria-disabled": busy }, t("decks.use", { count: draft.cards.length })),
  );
}

async function save() {
  saving = true;
  redraw();
  const cards = draft.cards.map((card) => {
    const { caption, themes, clues } = card;
    return { id: cardOf(card), caption, themes, clues };
  });
  const body = { name: draft.name, cards };
  /** @type {DeckMade | Refused} */
  const answer = await insist("/api/uploads/deck", { token: deckToken(), body });
  saving = false;
  if (isRefused(answer)) return void notify(refusalText(answer), true);
  startAgain();
  return answer.info;
}
