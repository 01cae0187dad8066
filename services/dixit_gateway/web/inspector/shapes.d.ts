// The parts of dixit_operator's Inspection and Found that the inspector reads.

export type Player = { id: string; name: string; score: number; bot: boolean; away: string | null };
export type Holding = { hand: string[]; played: string[]; voted: string[] };
export type Laid = { card: string; owner?: string; voters: string[] };

export type View = {
  game: string;
  deck: string;
  seed_hash: string;
  phase: "lobby" | "dealing" | "clue" | "submit" | "revealing" | "vote" | "scoring" | "ended";
  paused: string | null;
  round: number;
  storyteller: string | null;
  clue: string | null;
  players: Player[];
  table: string[];
  laid: Record<string, number>;
  awaited: string[];
  winners: string[];
  pile_size: number;
  reveal: {
    round: number;
    storyteller: string;
    clue: string;
    explanation: string | null;
    cards: Laid[];
    awards: { player: string; points: number }[];
  } | null;
};

export type Scene = { view: View; seats: Record<string, Holding> };

export type Moment = {
  number: number;
  time: string;
  type: string;
  text: string;
  secrets: { player: string; name: string; did: string; cards: string[]; explanation?: string }[];
  service: string;
  command: string | null;
  adapter: string | null;
  command_id: string | null;
};

export type Frame = { moment: Moment; scene: Scene };

export type Inspection = {
  frames: Frame[];
  more: boolean;
  open: boolean;
  operator: boolean;
  damage: string | null;
};

export type Found = {
  games: { game: string; state: string; players: string[]; updated: string }[];
  more: boolean;
};

/** Whose secrets the reader is looking at, and how a card is drawn. */
export type Sight = {
  knows: (player: string) => boolean;
  picture: (card: string) => import("../dom.js").Described;
};
