"""A game as one seat, or a spectator, may see it."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import CardId, DeckId, GameId, PlayerId
from dixit_schemas.rules import Rules
from dixit_schemas.scores import Reveal
from dixit_schemas.tasks import Task

Phase = Literal["lobby", "dealing", "clue", "submit", "revealing", "vote", "scoring", "ended"]


class Player(Struct, frozen=True):
    """A seat. `bot` is a bot's own; `away` says why a bot stands in for its person.

    Partners have the same `team`, from 1, once the game has started, and `score` is the team's.
    One who joined late is `waiting` until they are dealt in.
    """

    id: PlayerId
    name: str
    score: int = 0
    bot: bool = False
    away: str | None = None
    team: int | None = None
    waiting: bool = False


class View(Struct, frozen=True, tag=True, kw_only=True):
    """The game after event `number`. The fields from `you` on belong to the caller alone.

    `tasks` says what the `awaited` must do, and `choices` which cards the caller may use for it;
    it is empty unless the caller is awaited. `laid` counts the cards that each has played this
    round, of `table_size` in all.
    """

    game: GameId
    number: int
    rules: Rules
    deck: DeckId
    deck_info: DeckInfo
    seed_hash: str
    tournament: str | None = None
    language: str = "en"
    phase: Phase = "lobby"
    paused: str | None = None
    players: tuple[Player, ...] = ()
    owner: PlayerId | None = None
    round: int = 0
    storyteller: PlayerId | None = None
    clue: str | None = None
    table: tuple[CardId, ...] = ()
    table_size: int = 0
    laid: dict[PlayerId, int] = {}
    awaited: tuple[PlayerId, ...] = ()
    tasks: tuple[Task, ...] = ()
    deadline: datetime | None = None
    pile_size: int = 0
    rounds_left: int | None = None
    last_round_called: bool = False
    reveal: Reveal | None = None
    ending: str | None = None
    winners: tuple[PlayerId, ...] = ()
    seed: str | None = None
    rematch: GameId | None = None

    you: PlayerId | None = None
    you_own: bool = False
    hand: tuple[CardId, ...] = ()
    played: tuple[CardId, ...] = ()
    voted: tuple[CardId, ...] = ()
    red_card: CardId | None = None
    choices: tuple[CardId, ...] = ()
    ref: str | None = None
    seat_refs: dict[PlayerId, str] = {}

    @property
    def task(self) -> Task | None:
        """What the game awaits from the caller's seat."""
        return next((task for task in self.tasks if self.you in task.players), None)
