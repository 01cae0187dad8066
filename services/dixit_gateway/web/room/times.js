// The rounds' set times: choosing them, and showing them.

/** @import { Child } from "../dom.js" */
/** @import { TournamentView as View } from "../wire.js" */
import { h } from "../dom.js";
import { textField } from "../forms.js";
import { roundName, t, timeOfDay } from "../tournament/words.js";
import { r } from "./words.js";

const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
/** @type {Record<string, View["stage"][]>} */
const CLOSING = { none: [], final: ["final"], semifinals: ["semifinal", "final"] };

/** @typedef {{rounds?: any, finish?: any, starts?: any, time_zone?: any}} Timed */

/** @param {Timed} setup */
const roundNames = ({ rounds, finish }) =>
  [...Array(rounds).fill("qualifying"), ...CLOSING[finish]].map((stage, index) =>
    roundName(stage, index + 1),
  );

/** As in a `datetime-local` field. @param {string} time */
const onOwnWall = (time) =>
  new Date(Date.parse(time) - new Date(time).getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16);

/**
 * The host writes each time with its zone's offset, so a browser need not know that zone.
 * @type {(setup: Timed, time: string) => string}
 */
const onTheWall = ({ time_zone }, time) => (time_zone ? time.slice(0, 16) : onOwnWall(time));

/** @param {string} wall */
const shown = (wall) =>
  new Date(`${wall}Z`).toLocaleString(t.locale, {
    ...{ weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" },
    timeZone: "UTC",
  });

/** @type {(setup: Timed, seated?: number) => Child} */
export function timeFields(setup, seated = 0) {
  const zone = setup.time_zone ?? OWN_ZONE;
  const zones = [...new Set([zone, ...Intl.supportedValuesOf("timeZone")])].sort();
  const options = zones.map((value) => h("option", { value }, value.replaceAll("_", " ")));
  const times = roundNames(setup).map((name, index) => {
    const value = setup.starts?.[index] && onTheWall(setup, setup.starts[index]);
    return (
      index >= seated && textField(name, { name: `at${index}`, type: "datetime-local", value })
    );
  });
  return [
    h("p.muted.small", null, r("times.about")),
    h(
      "div.fields.times",
      null,
      times,
      h("label.field", null, r("times.zone"), h("select", { name: "zone", value: zone }, options)),
    ),
  ];
}

/** @type {(setup: Timed, form: Record<string, string>, seated?: number) => Timed} */
export function timesIn(setup, form, seated = 0) {
  const starts = roundNames(setup).map((_, index) => {
    if (index < seated) return setup.starts[index] ?? null;
    return form[`at${index}`] ? `${form[`at${index}`].slice(0, 16)}:00` : null;
  });
  return { starts, time_zone: starts.some(Boolean) ? form.zone : null };
}

/** The times of the rounds to come, as on the organiser's wall and on the reader's. @param {View} view */
export function timetable(view) {
  const rows = roundNames(view.setup).flatMap((name, index) => {
    const start = view.setup.starts[index];
    if (!start || index < view.round) return [];
    const [wall, own] = [onTheWall(view.setup, start), onOwnWall(start)];
    const time = shown(wall);
    const isSameDay = wall.slice(0, 10) === own.slice(0, 10);
    const yours = { time, own: isSameDay ? timeOfDay(start) : shown(own) };
    const text = wall === own ? time : r("times.yours", yours);
    return h("li", null, h("strong", null, name), " ", h("time", { datetime: start }, text));
  });
  if (!rows.length || view.phase === "ended") return null;
  const file = { href: `/api/tournaments/${view.tournament}/rounds.ics`, download: "rounds.ics" };
  const calendar = h("li.calendar", null, h("a", file, r("times.calendar")));
  return h("ul.plain.timetable", { "aria-label": r("times") }, rows, calendar);
}
