"""What is kept of a game. None of it is secret: a round is here only once it has been scored."""

from datetime import datetime

from msgspec import Struct

from dixit_schemas.ids import CardId, DeckId, GameId, PlayerId


class Row(Struct, frozen=True, array_like=True):
    """Its fields are the columns of an exported table."""


class GameRow(Row, frozen=True):
    state: str
    ending: str | None
    paused: str | None
    created: datetime
    started: datetime | None
    ended: datetime | None
    updated: datetime
    deadline: datetime | None
    preset: str
    language: str
    deck: DeckId
    players: int
    rounds: int
    events: int
    adapter: str
    tournament: str | None
    fork_of: GameId | None


class PlayerRow(Row, frozen=True):
    """A seat, under the name of whoever had it last."""

    player: PlayerId
    name: str
    bot: bool
    adapter: str
    away: str | None
    team: int | None
    score: int
    winner: bool


class RoundRow(Row, frozen=True):
    """Party has no `card` to find."""

    round: int
    scored: datetime
    storyteller: PlayerId
    clue: str
    explanation: str | None
    by_bot: bool
    card: CardId | None
    voters: int
    finders: int | None


class VoteRow(Row, frozen=True):
    """`owner` played the `card`. A voter with two votes has two rows."""

    round: int
    time: datetime
    voter: PlayerId
    card: CardId
    owner: PlayerId
    found: bool | None
    by_bot: bool


class TimingRow(Row, frozen=True):
    """One wait, less any pause. It is for `players`, or for the service that ended it."""

    round: int
    phase: str
    waited_for: str
    ended: datetime
    seconds: float
    timed_out: bool


class Clue(Struct, frozen=True):
    round: int
    text: str


class Play(Struct):
    rounds: list[RoundRow] = []
    votes: list[VoteRow] = []
    timings: list[TimingRow] = []


class Listing(Struct, frozen=True):
    """`former` are the names of those who left the lobby or handed a seat over."""

    game: GameRow
    players: list[PlayerRow]
    former: list[str]
    clues: list[Clue]
