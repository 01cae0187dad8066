"""The public twin of each event: same number, same name, and no field for a secret.

Reasons are plain strings here, because a later release may add to them. A field that may be
`UNSET` is always sent, and missing only from events that an adapter stored from release 0.1.
"""

from datetime import datetime
from typing import Generic, TypeAlias, TypeVar

from msgspec import UNSET, Struct, UnsetType

from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import CardId, GameId, PlayerId
from dixit_schemas.rules import Rules
from dixit_schemas.scores import Reveal
from dixit_schemas.tasks import Task

# All that is awaited after an event.
Tasks: TypeAlias = tuple[Task, ...] | UnsetType


class PublicEvent(Struct, frozen=True, tag=True):
    number: int
    time: datetime


class GameCreated(PublicEvent, frozen=True):
    """The table is open. `seed_hash` commits the host to every shuffle."""

    game: GameId
    rules: Rules
    deck: DeckInfo
    seed_hash: str
    tournament: str | None
    language: str = "en"


class RulesChanged(PublicEvent, frozen=True):
    """The owner chose other rules, another deck or another language."""

    rules: Rules
    deck: DeckInfo
    language: str = "en"


class PlayerJoined(PublicEvent, frozen=True):
    """Someone took the next seat. In a started game they wait for the next deal, with `score`."""

    player: PlayerId
    name: str
    bot: bool
    owner: bool
    score: int = 0


class PlayerLeft(PublicEvent, frozen=True):
    """`left`, `removed` or `absent`. In the lobby the seat goes; later a bot plays it."""

    player: PlayerId
    reason: str
    name: str = ""


class PlayerReturned(PublicEvent, frozen=True):
    """A player took their seat back from the bot."""

    player: PlayerId


class SeatOffered(PublicEvent, frozen=True):
    """A ticket was made for this seat."""

    player: PlayerId


class SeatTaken(PublicEvent, frozen=True):
    """The seat has a new token, and perhaps a new person."""

    player: PlayerId
    name: str
    owner: bool


class SeatsArranged(PublicEvent, frozen=True):
    """The owner put the lobby's seats in this order."""

    players: tuple[PlayerId, ...]


class OwnerChanged(PublicEvent, frozen=True):
    """This player now owns the table."""

    player: PlayerId


class GameStarted(PublicEvent, frozen=True):
    """The lobby is closed. `teams` is empty where each plays alone."""

    storyteller: PlayerId
    teams: dict[PlayerId, int] = {}


class PileShuffled(PublicEvent, frozen=True):
    """The deck, or later the discards, went under the pile."""

    pile_size: int


class CardsDealt(PublicEvent, frozen=True):
    """Hands were filled: ask for a seat's view to see its cards."""

    pile_size: int
    table_size: int | UnsetType = UNSET
    rounds_left: int | UnsetType | None = UNSET


class HandsPassed(PublicEvent, frozen=True):
    """Party: every hand went to the next seat."""


class RoundStarted(PublicEvent, frozen=True):
    """A clue is awaited."""

    round: int
    storyteller: PlayerId
    tasks: Tasks = UNSET


class ClueGiven(PublicEvent, frozen=True):
    """Decoys are awaited."""

    round: int
    storyteller: PlayerId
    clue: str
    tasks: Tasks = UNSET


class ThemeGiven(PublicEvent, frozen=True):
    """Party: a clue with no card. A card is awaited from everyone, the storyteller too."""

    round: int
    storyteller: PlayerId
    clue: str
    tasks: tuple[Task, ...]


class CardSubmitted(PublicEvent, frozen=True):
    """A player chose a decoy. `done` is false while they owe another."""

    round: int
    player: PlayerId
    done: bool
    tasks: Tasks = UNSET


class CardDrawn(PublicEvent, frozen=True):
    """A decoy was drawn from a late player's hand."""

    round: int
    player: PlayerId


class CardsRevealed(PublicEvent, frozen=True):
    """The table, whose first card is number 1. Votes are awaited."""

    round: int
    table: tuple[CardId, ...]
    tasks: Tasks = UNSET


class VoteCast(PublicEvent, frozen=True):
    """Who has voted, not for what."""

    round: int
    voter: PlayerId
    tasks: Tasks = UNSET


class RoundScored(PublicEvent, frozen=True):
    """Every card's owner and voters, every point's reason, and the new totals."""

    round: int
    reveal: Reveal
    totals: dict[PlayerId, int]


class ExplanationGiven(PublicEvent, frozen=True):
    """The storyteller explained a round after it was scored."""

    round: int
    explanation: str


class DeadlineSet(PublicEvent, frozen=True):
    """The present wait ends at this time. `grace` marks extra time after an outage."""

    phase: str
    at: datetime
    grace: bool


class DeadlinePassed(PublicEvent, frozen=True):
    """The wait is over without these players. `forced` means that the owner ended it."""

    phase: str
    late: tuple[PlayerId, ...]
    forced: bool


class TurnPassed(PublicEvent, frozen=True):
    """The storyteller was late, and this one tells the same round instead."""

    round: int
    storyteller: PlayerId
    tasks: Tasks = UNSET


class GamePaused(PublicEvent, frozen=True):
    """By the `owner`, or because the table is `deserted`."""

    reason: str


class GameResumed(PublicEvent, frozen=True):
    """Moves are taken again."""


class LastRoundCalled(PublicEvent, frozen=True):
    """The game ends after the present turn."""


class GameEnded(PublicEvent, frozen=True):
    """`target_score`, `last_card`, `last_turn`, `called`, `abandoned` or `expired`.

    The seed lets anyone check the shuffles. A fork has none to show.
    """

    reason: str
    winners: tuple[PlayerId, ...]
    seed: str | None


class RematchCreated(PublicEvent, frozen=True):
    """The same people have seats, under the same tokens, in this new lobby."""

    game: GameId


class GameForked(PublicEvent, frozen=True):
    """From here on this game is an operator's copy of another."""


class NothingChanged(PublicEvent, frozen=True):
    """A command was accepted and had nothing to change, such as joining twice."""


Move = ClueGiven | ThemeGiven | CardSubmitted | VoteCast


def mover(event: Move) -> PlayerId:
    if isinstance(event, CardSubmitted):
        return event.player
    return event.voter if isinstance(event, VoteCast) else event.storyteller


KnownEvent = (
    GameCreated
    | RulesChanged
    | PlayerJoined
    | PlayerLeft
    | PlayerReturned
    | SeatOffered
    | SeatTaken
    | SeatsArranged
    | OwnerChanged
    | GameStarted
    | PileShuffled
    | CardsDealt
    | HandsPassed
    | RoundStarted
    | ClueGiven
    | ThemeGiven
    | CardSubmitted
    | CardDrawn
    | CardsRevealed
    | VoteCast
    | RoundScored
    | ExplanationGiven
    | DeadlineSet
    | DeadlinePassed
    | TurnPassed
    | GamePaused
    | GameResumed
    | LastRoundCalled
    | GameEnded
    | RematchCreated
    | GameForked
    | NothingChanged
)


class UnknownEvent(Struct, frozen=True):
    """How a reader sees an event from a later release: it still has its place in the order."""

    type: str
    number: int
    time: datetime


E = TypeVar("E")


class EventPage(Struct, Generic[E], frozen=True, tag=True, omit_defaults=True):
    """Consecutive events, from history or the feed. `latest` is the game's last number so far.

    `ref` and `seat_refs` are the reading adapter's own references. In history, `on_feed` is false
    if that adapter neither created nor joined the game, so that it must ask for more.

    `stamp` names the history up to the page's end, and `follows` the history before its start. If
    that is not the `stamp` you hold, the game has gone back, as after a restore: read it again from
    event 1. The feed socket does that for you, and sets `went_back` on the first page.

    Stamps survive upgrades, backups, archiving and import.
    """

    game: GameId
    events: tuple[E, ...]
    latest: int
    ref: str | None = None
    seat_refs: dict[PlayerId, str] | None = None
    on_feed: bool = True
    follows: str | None = None
    stamp: str | None = None
    went_back: bool = False
