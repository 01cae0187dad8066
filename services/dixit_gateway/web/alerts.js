// Saying "your move" to someone who is looking elsewhere.

import { h } from "./dom.js";
import { redraw } from "./drawing.js";
import { checkField } from "./forms.js";
import { prefer, preferences, recall, remember } from "./memory.js";
import { t } from "./words.js";

/** @typedef {{game: string, move: string, text: string}} Call `move` tells it from the game's next */

const IDLE_SECONDS = 30;
// Browsers offer both only over HTTPS or on loopback.
const canNotify = "Notification" in window && "serviceWorker" in navigator;

/** @type {AudioContext | undefined} */
let audio;
let lastTouched = Date.now();
/** @type {Map<string, string>} The move that each game was last seen to wait for. */
let waiting = new Map();

const wantsSound = () => preferences().sound ?? true;
const wantsNotice = () =>
  canNotify && Notification.permission === "granted" && preferences().notification !== false;

/** @param {Call[]} calls every move, at this page's tables, that waits for this person */
export function callPlayer(calls) {
  document.title = calls.length ? t("title.your_move") : t("name");
  const before = waiting;
  waiting = new Map(calls.map(({ game, move }) => [game, move]));
  for (const game of before.keys()) if (!waiting.has(game)) withdrawNotice(game);
  for (const call of calls) if (before.get(call.game) !== call.move) announce(call);
}

/** @param {Call} call */
function announce({ game, move, text }) {
  // Another tab, or this one before a reload, may have said so already.
  if (recall(game).called === move) return;
  remember(game, { called: move });
  const elsewhere = document.hidden || !document.hasFocus();
  if (preferences().vibration) buzz();
  if (wantsSound() && (elsewhere || Date.now() - lastTouched > IDLE_SECONDS * 1000)) chime();
  if (wantsNotice() && elsewhere) showNotice(game, text);
}

/** Phones show a notification only through a service worker. */
async function worker() {
  await navigator.serviceWorker.register("/service-worker.js");
  return navigator.serviceWorker.ready;
}

/** @type {(game: string, body: string) => Promise<void>} */
async function showNotice(game, body) {
  const options = { body, tag: game, renotify: true, lang: t.language, silent: !wantsSound() };
  const shown = { ...options, icon: "/static/art/app-192.png", data: `/g/${game}` };
  await (await worker()).showNotification(t("alert.title"), shown);
}

/** @param {string} game */
async function withdrawNotice(game) {
  if (!wantsNotice()) return;
  for (const notice of await (await worker()).getNotifications({ tag: game })) notice.close();
}

/** @param {boolean} on */
async function chooseNotices(on) {
  prefer({ notification: on });
  if (on && (await Notification.requestPermission()) === "granted") worker();
  redraw();
}

export function alertChoices() {
  const blocked = canNotify && Notification.permission === "denied";
  return [
    checkField(t("menu.sound"), wantsSound(), (on) => {
      prefer({ sound: on });
      if (on) {
        wakeAudio();
        chime();
      }
      redraw();
    }),
    "vibrate" in navigator &&
      checkField(t("menu.vibration"), preferences().vibration ?? false, (on) => {
        prefer({ vibration: on });
        if (on) buzz();
      }),
    canNotify && !blocked && checkField(t("menu.notification"), wantsNotice(), chooseNotices),
    (blocked || wantsNotice()) &&
      h("p.muted.small", null, t(blocked ? "alert.blocked" : "alert.open")),
  ];
}

/** For a slow game, until the player has said yes or no. */
export function noticeOffer() {
  const open = canNotify && Notification.permission === "default";
  return (
    open &&
    preferences().notification !== false &&
    h(
      "p.note.row",
      null,
      t("alert.offer"),
      h("button.primary", { onclick: () => chooseNotices(true) }, t("alert.yes")),
      h("button.quiet", { onclick: () => chooseNotices(false) }, t("alert.no")),
    )
  );
}

function buzz() {
  navigator.vibrate?.([90, 60, 90]);
}

function chime() {
  // Without a tap first there is no sound, and a late one would mislead.
  if (!audio) return;
  const context = audio;
  context.resume();
  [659, 988].forEach((frequency, index) => {
    const start = context.currentTime + index * 0.14;
    const tone = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 0.7);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.7);
  });
}

function touched() {
  lastTouched = Date.now();
}

// Browsers allow sound only from a context that was started by a tap.
function wakeAudio() {
  audio ??= new AudioContext();
  audio.resume();
}

addEventListener("click", () => wantsSound() && wakeAudio(), true);
addEventListener("pointerdown", touched, true);
addEventListener("keydown", touched, true);
