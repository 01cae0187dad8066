// Usage: node drive.js dixit-host|boardgame.io URL rush|live GAMES SECONDS
// Seats the games, prints a line, waits for one, plays for at most SECONDS, and prints JSON.
const { once } = require("node:events");
const { setTimeout: sleep } = require("node:timers/promises");
const tables = require("./tables.js");

const LIVE_PACE_MS = 5000;
const [server, url, mode, games, seconds] = process.argv.slice(2);

const isAwaited = ({ view }) => view.phase !== "ended" && view.awaited.includes(view.you);
const step = ({ view }) => `${view.round} ${view.phase}`;

function move(seat) {
  const { phase, hand, table, played } = seat.view;
  const others = table.filter((card) => !played.includes(card));
  seat.send(seat.view, phase === "vote" ? others[Math.floor(Math.random() * others.length)] : hand[0]);
}

// Everyone moves as soon as they may. A move counts when its own seat sees that it was made.
async function rush(all) {
  let moves = 0;
  const play = (seat) =>
    new Promise((over) => {
      let moving = null;
      seat.onView = () => {
        if (moving && (moving !== step(seat) || !isAwaited(seat))) {
          moves++;
          moving = null;
        }
        if (seat.view.phase === "ended") over();
        else if (!moving && isAwaited(seat)) {
          moving = step(seat);
          move(seat);
        }
      };
      seat.onView();
    });
  const began = performance.now();
  const finished = Promise.all(all.flat().map(play)).then(() => true);
  const whole = await Promise.race([finished, sleep(seconds * 1000, false)]);
  return { moves, whole, seconds: (performance.now() - began) / 1000 };
}

// One move a game every five seconds, timed until the last of the other seats has seen it.
async function live(all) {
  const delays = [];
  const began = performance.now();
  const play = async (seats, place) => {
    for (let at = (place / all.length) * LIVE_PACE_MS; at < seconds * 1000; at += LIVE_PACE_MS) {
      await sleep(Math.max(0, began + at - performance.now()));
      const mover = seats.find(isAwaited);
      if (!mover) throw new Error("a game has stalled for five seconds");
      const [before, who, sent] = [step(mover), mover.view.you, performance.now()];
      const sees = (seat) =>
        new Promise((seen) => {
          seat.onView = () => (step(seat) !== before || !seat.view.awaited.includes(who)) && seen();
        });
      const seen = Promise.all(seats.filter((seat) => seat !== mover).map(sees));
      move(mover);
      await seen;
      delays.push(performance.now() - sent);
    }
  };
  await Promise.all(all.map(play));
  delays.sort((a, b) => a - b);
  const share = (part) => delays[Math.ceil(part * delays.length) - 1];
  return { moves: delays.length, seconds: Number(seconds), p50: share(0.5), p99: share(0.99) };
}

async function main() {
  const all = [];
  let left = Number(games);
  const seatMore = async () => {
    while (left-- > 0) all.push(await tables[server](url));
  };
  await Promise.all(Array.from({ length: 8 }, seatMore));
  console.log("seated");
  await once(process.stdin, "data");
  console.log(JSON.stringify(await { rush, live }[mode](all)));
  await once(process.stdin, "end");
  process.exit();
}

main();
