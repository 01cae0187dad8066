// Classic Dixit on boardgame.io, the peer that dixit-host is measured against.
// Usage: node peer-server.js PORT
const { INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

const guessers = (G) => Object.keys(G.hands).filter((seat) => seat !== G.storyteller);

function play(G, seat, card) {
  if (seat in G.played || !G.hands[seat].includes(card)) return false;
  G.hands[seat] = G.hands[seat].filter((kept) => kept !== card);
  G.played[seat] = card;
  return true;
}

function score(G) {
  const voters = guessers(G);
  const votersOf = (owner) => voters.filter((voter) => G.votes[voter] === G.played[owner]);
  const finders = votersOf(G.storyteller);
  const goodClue = finders.length > 0 && finders.length < voters.length;
  for (const seat of goodClue ? [G.storyteller, ...finders] : voters) {
    G.scores[seat] += goodClue ? 3 : 2;
  }
  for (const seat of voters) G.scores[seat] += votersOf(seat).length;
}

function endTurn(G, seats) {
  for (const hand of Object.values(G.hands)) hand.push(...G.pile.splice(-1));
  const over = G.pile.length === 0 || Math.max(...Object.values(G.scores)) >= 30;
  G.phase = over ? "ended" : "clue";
  G.storyteller = String(G.round++ % seats);
  Object.assign(G, { clue: null, played: {}, table: [], votes: {} });
}

const moves = {
  clue({ G, playerID }, card, clue) {
    const mayTell = G.phase === "clue" && playerID === G.storyteller;
    if (!mayTell || !play(G, playerID, card)) return INVALID_MOVE;
    Object.assign(G, { clue, phase: "submit" });
  },
  submit({ G, playerID, random }, card) {
    if (G.phase !== "submit" || !play(G, playerID, card)) return INVALID_MOVE;
    if (guessers(G).every((seat) => seat in G.played)) {
      Object.assign(G, { table: random.Shuffle(Object.values(G.played)), phase: "vote" });
    }
  },
  vote({ G, ctx, playerID }, card) {
    const mayVote = G.phase === "vote" && playerID !== G.storyteller && !(playerID in G.votes);
    if (!mayVote || card === G.played[playerID]) return INVALID_MOVE;
    G.votes[playerID] = card;
    if (guessers(G).every((seat) => seat in G.votes)) {
      score(G);
      endTurn(G, ctx.numPlayers);
    }
  },
};

const dixit = {
  name: "dixit",
  disableUndo: true,
  setup({ ctx, random }) {
    const pile = random.Shuffle(Array.from({ length: 84 }, (_, card) => card));
    const each = (value) => Object.fromEntries(ctx.playOrder.map((seat) => [seat, value()]));
    const start = { round: 1, phase: "clue", storyteller: "0", clue: null };
    const hands = each(() => pile.splice(0, 6));
    return { ...start, pile, hands, scores: each(() => 0), played: {}, table: [], votes: {} };
  },
  playerView({ G, playerID }) {
    const { round, phase, storyteller, clue, table, scores } = G;
    const done = phase === "vote" ? G.votes : G.played;
    const awaited = phase === "clue" ? [storyteller] : guessers(G).filter((s) => !(s in done));
    const own = { you: playerID, hand: G.hands[playerID], played: [G.played[playerID]] };
    return { round, phase, storyteller, clue, table, scores, awaited, ...own };
  },
  turn: { activePlayers: { all: "playing" }, stages: { playing: {} } },
  // Secret moves run on the server alone, and may cross on the way there.
  moves: Object.fromEntries(
    Object.entries(moves).map(([name, move]) => [
      name,
      { move, client: false, redact: true, ignoreStaleStateID: true },
    ]),
  ),
};

const [port] = process.argv.slice(2);
const server = Server({ games: [dixit], origins: [true] });
// boardgame.io has no setting for the address, and would listen on all of them.
const listen = server.app.listen.bind(server.app);
server.app.listen = (number, ready) => listen(number, "127.0.0.1", ready);
server.run(Number(port), () => console.log("ready"));
