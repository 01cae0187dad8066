// Saying "your move" to someone who is looking elsewhere.

/** @import { View } from "../wire.js" */
import { checkField } from "../forms.js";
import { prefer, preferences } from "../memory.js";
import { t } from "../words.js";
import { isYourMove, yourSeat } from "./facts.js";

/** @type {AudioContext | undefined} */
let audio;
let lastCall = "";

/** @param {View} view */
export function callPlayer(view) {
  const due = isYourMove(view) && !yourSeat(view)?.away;
  document.title = due ? t("title.your_move") : t("name");
  const call = `${view.round} ${view.phase}`;
  if (!due || call === lastCall) return;
  lastCall = call;
  if (preferences().sound) chime();
  if (preferences().vibration) buzz();
}

export function alertChoices() {
  const { sound = false, vibration = false } = preferences();
  return [
    checkField(t("menu.sound"), sound, (on) => {
      prefer({ sound: on });
      if (on) chime();
    }),
    "vibrate" in navigator &&
      checkField(t("menu.vibration"), vibration, (on) => {
        prefer({ vibration: on });
        if (on) buzz();
      }),
  ];
}

function buzz() {
  navigator.vibrate?.([90, 60, 90]);
}

function wakeAudio() {
  audio ??= new AudioContext();
  audio.resume();
  return audio;
}

function chime() {
  const context = wakeAudio();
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

// Browsers allow sound only from a context that was started by a tap.
addEventListener("click", () => preferences().sound && wakeAudio());
