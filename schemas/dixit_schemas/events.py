"""The events in a game's log. They hold its secrets: adapters get the twins in `public`."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import CardId, GameId, Key, PlayerId
from dixit_schemas.rules import Rules
from dixit_schemas.scores import Award

Wait = Literal["lobby", "clue", "submit", "vote"]
Away = Literal["left", "removed", "absent"]
Pause = Literal["owner", "deserted"]
Ending = Literal["target_score", "last_card", "last_turn", "called", "abandoned", "expired"]


class Event(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class GameCreated(Event, frozen=True):
    """A rematch keeps out those who were `removed` from the game before.

    It deals last the cards that its players have `seen`.
    `erasures` counts the times that the log was written again without someone.
    """

    rules: Rules
    deck: DeckInfo
    seed: str
    owner: Key | None
    adapter: str
    ref: str | None = None
    tournament: str | None = None
    removed: tuple[Key, ...] = ()
    language: str = "en"
    seen: tuple[CardId, ...] = ()
    erasures: int = 0


class RulesChanged(Event, frozen=True):
    rules: Rules
    deck: DeckInfo
    language: str = "en"


class PlayerJoined(Event, frozen=True):
    """A seat with no key is a bot's."""

    player: PlayerId
    name: str
    key: Key | None
    adapter: str
    ref: str | None = None


class PlayerLeft(Event, frozen=True):
    """In the lobby the seat goes. In a started game it stays, and a bot plays it."""

    player: PlayerId
    reason: Away


class PlayerReturned(Event, frozen=True):
    player: PlayerId


class SeatOffered(Event, frozen=True):
    player: PlayerId
    ticket: Key


class SeatTaken(Event, frozen=True):
    player: PlayerId
    name: str
    key: Key
    adapter: str
    ref: str | None = None


class SeatsArranged(Event, frozen=True):
    players: tuple[PlayerId, ...]


class OwnerChanged(Event, frozen=True):
    player: PlayerId


class GameStarted(Event, frozen=True):
    storyteller: PlayerId


class PileShuffled(Event, frozen=True):
    """These cards go under the pile in this order: the whole deck, or later the discards."""

    cards: tuple[CardId, ...]


class CardsDealt(Event, frozen=True):
    """The cards that each player drew, from the top of the pile."""

    cards: dict[PlayerId, tuple[CardId, ...]]


class HandsPassed(Event, frozen=True):
    """Every hand goes to the next seat."""


class RoundStarted(Event, frozen=True):
    round: int
    storyteller: PlayerId


class ClueGiven(Event, frozen=True):
    storyteller: PlayerId
    card: CardId
    clue: str
    explanation: str | None = None
    by_bot: bool = False


class ThemeGiven(Event, frozen=True):
    """A clue with no card."""

    storyteller: PlayerId
    clue: str
    by_bot: bool = False


class CardSubmitted(Event, frozen=True):
    player: PlayerId
    card: CardId
    by_bot: bool = False


class CardDrawn(Event, frozen=True):
    """A decoy that the deck service drew from a late player's hand."""

    player: PlayerId
    card: CardId


class CardsRevealed(Event, frozen=True):
    table: tuple[CardId, ...]


class VoteCast(Event, frozen=True):
    voter: PlayerId
    cards: tuple[CardId, ...]
    by_bot: bool = False
    red_card: CardId | None = None


class RoundScored(Event, frozen=True):
    round: int
    awards: tuple[Award, ...]
    totals: dict[PlayerId, int]


class ExplanationGiven(Event, frozen=True):
    round: int
    explanation: str


class DeadlineSet(Event, frozen=True):
    """`grace` marks the extra time that follows an outage.

    `moved` marks the same moment as before, by a clock that has been set back.
    """

    phase: Wait
    at: datetime
    grace: bool = False
    moved: bool = False


class DeadlinePassed(Event, frozen=True):
    """`forced` means that the owner ended the wait."""

    phase: Wait
    late: tuple[PlayerId, ...]
    forced: bool = False


class TurnPassed(Event, frozen=True):
    """The storyteller was late, and this one tells the same round instead."""

    storyteller: PlayerId


class GamePaused(Event, frozen=True):
    reason: Pause


class GameResumed(Event, frozen=True):
    pass


class LastRoundCalled(Event, frozen=True):
    pass


class GameEnded(Event, frozen=True):
    reason: Ending
    winners: tuple[PlayerId, ...]


class RematchCreated(Event, frozen=True):
    game: GameId


class GameForked(Event, frozen=True):
    """From here on this is an operator's copy of `origin`, with keys of its own."""

    origin: GameId
    owner: Key
    keys: dict[PlayerId, Key]


class NothingChanged(Event, frozen=True):
    """A command found all as it wanted. The commit is the receipt that answers a retry."""


Move = ClueGiven | ThemeGiven | CardSubmitted | VoteCast
# What only the deck service writes.
Dealing = PileShuffled | CardsDealt | HandsPassed | CardDrawn | CardsRevealed

GameEvent = (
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
