// The parts of the host's messages that the tournament pages read.

export type Stage = "qualifying" | "semifinal" | "final";
export type Setup = Record<string, string | number | boolean | null>;
export type Command = { type: string; [field: string]: unknown };

export interface Accepted {
  tournament: string;
  added?: number;
  differences?: string[];
}

export interface PlayedGame {
  round: number;
  stage: Stage;
  place: number;
  placement_points: number;
  game_points: number;
  stand_in_points: number;
  no_show: boolean;
  corrected: boolean;
}

export interface Standing {
  rank: number;
  entrant: string;
  name: string;
  points: number;
  share: number;
  opponents: number;
  reached: Stage;
  games: PlayedGame[];
  bye_rounds: number[];
  penalty: number;
  playing: boolean;
}

export interface Entrant {
  name: string;
  status: "expected" | "present" | "withdrawn" | "removed";
  bot: boolean;
  table: number | null;
  game: string | null;
  bye: boolean;
  standing: Standing | null;
}

export interface Ruling {
  kind: "penalty" | "correction";
  name: string;
  points: number;
  reason: string;
  round: number | null;
}

export interface View {
  number: number;
  time: string;
  name: string;
  setup: Setup;
  phase: "entry" | "playing" | "break" | "ended";
  paused_at: string | null;
  round: number;
  rounds: number;
  stage: Stage | null;
  next_stage: Stage | null;
  entrants: number;
  present: number;
  signing_up: boolean;
  tables: number;
  tables_playing: number;
  round_ends_at: string | null;
  time_called: boolean;
  next_round_at: string | null;
  obstacle: string | null;
  announcements: { time: string; text: string }[];
  champion: string | null;
  organiser: boolean;
  you: Entrant | null;
  rulings: Ruling[];
}

export interface Seat {
  player: string;
  name: string;
  points: number;
  stand_in_points: number;
  no_show: boolean;
  away: boolean;
  awaited: boolean;
}

export interface Table {
  table: number;
  game: string | null;
  state: "opening" | "playing" | "paused" | "finished";
  seats: Seat[];
  turn: number;
  turns_done: number;
  turns: number | null;
  phase: string | null;
  since: string | null;
  deadline: string | null;
  last_turn: boolean;
  trouble: string | null;
}

export interface Page<Row> {
  total: number;
  rows: Row[];
  round?: number;
  byes?: string[];
}

export interface Preview {
  entrants: number;
  rounds: {
    stage: Stage;
    tables: { count: number; size: number; tellings: number }[];
    byes: number;
    minutes: number;
  }[];
  minutes: number;
  repeats: number | null;
  first_tables: string[][];
}
