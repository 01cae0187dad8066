// Five seats, each on a WebSocket of its own, at either server.
// A seat has `view`, `send(phase, card)`, and calls its `onView` after every change.
const { randomUUID } = require("node:crypto");
const { io } = require("socket.io-client");
const WebSocket = require("ws");

const SEATS = [0, 1, 2, 3, 4];
const CLUE = "Alice in Wonderland";

function seated(connect) {
  return new Promise((ready) => {
    const seat = { view: null, onView: () => ready(seat) };
    seat.send = connect((view) => {
      seat.view = view;
      if (view.phase !== "dealing") seat.onView();
    });
  });
}

async function post(url, token, command) {
  const request = { method: "POST", headers: { authorization: `Bearer ${token}` } };
  const reply = await (await fetch(url, { ...request, body: JSON.stringify(command) })).json();
  if (reply.type !== "Accepted") throw new Error(reply.message);
  return reply;
}

async function dixitHost(url) {
  const tokens = SEATS.map(() => randomUUID());
  const { game } = await post(`${url}/api/games`, tokens[0], { type: "CreateGame" });
  const table = `${url}/api/games/${game}`;
  for (const n of SEATS) await post(`${table}/commands`, tokens[n], { type: "JoinGame", name: `P${n}` });
  await post(`${table}/commands`, tokens[0], { type: "StartGame" });

  const types = { clue: "GiveClue", submit: "SubmitCard", vote: "CastVote" };
  const connect = (token) => (show) => {
    const socket = new WebSocket(`${table.replace("http", "ws")}/socket`);
    let view;
    socket.on("open", () => socket.send(JSON.stringify({ type: "Hello", token, changes: true })));
    socket.on("message", (data) => {
      const message = JSON.parse(data);
      if (message.events) show((view = message.view ?? { ...view, ...message.fields }));
      else if (message.reply?.type !== "Accepted") throw new Error(String(data));
    });
    return ({ phase, round }, card) => {
      const command = { type: types[phase], id: randomUUID(), round, card };
      if (phase === "clue") command.clue = CLUE;
      socket.send(JSON.stringify({ type: "Send", command }));
    };
  };
  return Promise.all(tokens.map((token) => seated(connect(token))));
}

async function boardgameIo(url) {
  const match = randomUUID();
  const connect = (playerID) => (show) => {
    const socket = io(`${url}/dixit`, { transports: ["websocket"], forceNew: true });
    let stateID;
    const take = (state) => {
      stateID = state._stateID;
      show(state.G);
    };
    socket.on("connect", () => socket.emit("sync", match, playerID, undefined, SEATS.length));
    socket.on("sync", (_, { state }) => take(state));
    socket.on("update", (_, state) => take(state));
    return ({ phase }, card) => {
      const payload = { type: phase, args: phase === "clue" ? [card, CLUE] : [card], playerID };
      socket.emit("update", { type: "MAKE_MOVE", payload }, stateID, match, playerID);
    };
  };
  // The first sync creates the match, so they must not race.
  const seats = [];
  for (const n of SEATS) seats.push(await seated(connect(String(n))));
  return seats;
}

module.exports = { "dixit-host": dixitHost, "boardgame.io": boardgameIo };
