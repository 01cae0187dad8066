// The parts of the host's messages that these pages read. /api/openapi.json has the whole.

export interface Rules {
  preset: string;
  min_players: number;
  max_players: number;
  decoys_for_three: number;
  reshuffle: boolean;
  max_decoy_bonus: number | null;
  second_vote_from: number | null;
  target_score: number | null;
  turns_each: number | null;
  random_first_storyteller: boolean;
  clue_seconds: number | null;
  submit_seconds: number | null;
  vote_seconds: number | null;
  lobby_seconds: number;
}

export interface DeckInfo {
  id: string;
  name: string;
  size: number;
  captioned: boolean;
}

export interface Player {
  id: string;
  name: string;
  score: number;
  bot: boolean;
  away: string | null;
}

export interface TableCard {
  card: string;
  owner: string;
  voters: string[];
}

export interface Reveal {
  round: number;
  storyteller: string;
  clue: string;
  explanation: string | null;
  cards: TableCard[];
  awards: { player: string; points: number; reason: string }[];
  stand_ins: string[];
}

export interface Task {
  move: string;
  cards: number;
  optional_cards: number;
  players: string[];
}

export interface View {
  game: string;
  number: number;
  rules: Rules;
  deck: string;
  deck_info: DeckInfo;
  seed_hash: string;
  seed: string | null;
  tournament: string | null;
  phase: string;
  paused: string | null;
  players: Player[];
  owner: string | null;
  round: number;
  storyteller: string | null;
  clue: string | null;
  table: string[];
  table_size: number;
  laid: Record<string, number>;
  awaited: string[];
  tasks: Task[];
  deadline: string | null;
  rounds_left: number | null;
  last_round_called: boolean;
  reveal: Reveal | null;
  ending: string | null;
  winners: string[];
  rematch: string | null;
  you: string | null;
  you_own: boolean;
  hand: string[];
  played: string[];
  voted: string[];
  choices: string[];
}

/** Which fields an event has depends on its type, and a later host may add types. */
export interface GameEvent {
  type: string;
  number: number;
  time: string;
  player?: string;
  storyteller?: string;
  reason?: string;
  phase?: string;
  late?: string[];
  round?: number;
  reveal?: Reveal;
  explanation?: string;
}

export interface Update {
  type: "Update";
  events: GameEvent[];
  stamp?: string | null;
  went_back?: boolean;
  view: View;
}

export interface ChatMessage {
  type: "ChatMessage";
  number: number;
  time: string;
  player: string | null;
  name: string;
  text: string;
}

export interface Accepted {
  type: "Accepted";
  game: string;
  number: number;
  rematch?: string;
}

export interface Refused {
  type: "Refused";
  code: string;
  message: string;
  retry_after?: number;
  detail?: string;
}

export interface Command {
  type: string;
  id?: string;
  [field: string]: unknown;
}
