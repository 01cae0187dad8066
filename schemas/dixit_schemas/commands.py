"""What callers ask a game to do."""

from typing import Annotated

from msgspec import Meta, Struct

from dixit_schemas import limits
from dixit_schemas.ids import CardId, Key, PlayerId
from dixit_schemas.languages import Language
from dixit_schemas.rules import RuleChoices

# These two are checked by the rules, whose refusals a player can act on.
Text = Annotated[str, Meta(extra_json_schema={"maxLength": limits.TEXT_CHARACTERS})]
Name = Annotated[str, Meta(extra_json_schema={"maxLength": limits.NAME_CHARACTERS})]

Secret = Annotated[str, Meta(min_length=limits.SHORTEST_TOKEN, max_length=limits.LONGEST_TOKEN)]
CommandId = Annotated[str, Meta(min_length=1, max_length=limits.COMMAND_ID_CHARACTERS)]
Ref = Annotated[
    str,
    Meta(
        max_length=limits.REF_CHARACTERS,
        description="The adapter's own reference, such as a channel or a user. Only it sees this.",
    ),
]
Mixture = Annotated[
    tuple[Annotated[str, Meta(max_length=100)], ...],
    Meta(
        min_length=1,
        max_length=limits.MIXED_DECKS,
        description="Names or ids of decks to mix, instead of `deck`.",
    ),
]
DeckToken = Annotated[
    Secret, Meta(description="The token that uploaded the decks, if it is not the caller's.")
]


class Command(
    Struct, frozen=True, tag=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    """Sent again with the same `id` and token, an accepted command gets its first answer."""

    id: CommandId | None = None


class CreateGame(Command, frozen=True):
    """Open a table. The creator owns it, and has no seat until they join.

    `create_key` is the secret that a host may ask of those who create games. `language` is that of
    what the whole table reads, such as a forum's posts; pages follow each reader's own.
    """

    rules: RuleChoices | None = None
    deck: Annotated[str, Meta(max_length=100, description="A deck's name or id.")] | None = None
    ref: Ref | None = None
    create_key: Annotated[str, Meta(max_length=limits.LONGEST_TOKEN)] | None = None
    language: Language = "en"
    decks: Mixture | None = None
    deck_token: DeckToken | None = None


class AssignedSeat(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A seat at a tournament table. With no key, a bot holds it."""

    name: Name
    key: Key | None = None
    adapter: str | None = None
    ref: Ref | None = None


class CreateTable(Command, frozen=True):
    """Tournament service only: seat these entrants and start. The id must be unguessable."""

    tournament: str
    seats: tuple[AssignedSeat, ...]
    rules: RuleChoices | None = None
    deck: str | None = None
    adapter: str | None = None
    ref: Ref | None = None


class JoinGame(Command, frozen=True):
    """Take the next seat in the lobby or, with `late_join`, in a started game."""

    name: Name
    ref: Ref | None = None


class LeaveGame(Command, frozen=True):
    """Give up a seat in the lobby, or let a bot play it in a started game."""


class ReturnToGame(Command, frozen=True):
    """Take one's seat back from the bot that stood in. Making a move does this too."""


class TakeSeat(Command, frozen=True):
    """Take the seat that was offered with this ticket, under a new name or the seat's own."""

    ticket: Secret
    name: Name | None = None
    ref: Ref | None = None


class GiveClue(Command, frozen=True):
    """The storyteller's card and clue. The explanation is secret until the round is scored."""

    round: int
    card: CardId
    clue: Text
    explanation: Text | None = None


class GiveTheme(Command, frozen=True):
    """Party: the storyteller's clue, given with no card and before they see their hand."""

    round: int
    clue: Text


class SubmitCard(Command, frozen=True):
    """A card from the hand. With three players it is sent twice."""

    round: int
    card: CardId


class CastVote(Command, frozen=True):
    """A secret vote, and a second one where the rules allow it.

    A Party's storyteller must also name the `red_card`.
    """

    round: int
    card: CardId
    second_card: CardId | None = None
    red_card: CardId | None = None


class Explain(Command, frozen=True):
    """The storyteller's explanation of the round that was scored last."""

    round: int
    explanation: Text


class Rematch(Command, frozen=True):
    """After the end: open a new lobby with the same people, tokens and rules."""


class ChangeRules(Command, frozen=True):
    """Owner, in the lobby: replace the rules, the deck or the language."""

    rules: RuleChoices | None = None
    deck: Annotated[str, Meta(max_length=100)] | None = None
    language: Language | None = None
    decks: Mixture | None = None
    deck_token: DeckToken | None = None


class AddBot(Command, frozen=True):
    """Owner: give the next seat to a bot, whenever a person could take it."""

    name: Name | None = None


class ArrangeSeats(Command, frozen=True):
    """Owner, in the lobby: seat everyone in this order. In teams, partners sit opposite."""

    players: tuple[PlayerId, ...]


class StartGame(Command, frozen=True):
    """Owner: close the lobby and deal."""


class RemovePlayer(Command, frozen=True):
    """Owner: send a player away for good. In a started game a bot plays their seat."""

    player: PlayerId


class MarkAway(Command, frozen=True):
    """Owner: let a bot play a seat until its player returns."""

    player: PlayerId


class OfferSeat(Command, frozen=True):
    """Let whoever brings this ticket take the seat, once. The sender makes the ticket up.

    A player can offer their own seat, and the owner one that a bot plays.
    """

    player: PlayerId
    ticket: Secret


class AssignSeat(Command, frozen=True):
    """Operator or tournament service: give a seat to the token that has this key."""

    player: PlayerId
    key: Annotated[Key, Meta(pattern="^[0-9a-f]{64}$")]
    name: Name | None = None


class HandOver(Command, frozen=True):
    """Owner: make this player the owner.

    A player can name themselves once a game with no deadline has long waited for its owner.
    """

    player: PlayerId


class PauseGame(Command, frozen=True):
    """Owner: stop the clock and the moves."""


class ResumeGame(Command, frozen=True):
    """Owner: go on, with the present wait's full time.

    If everyone is away, this takes the owner's seat back, and is refused if they have none.
    """


class EndWait(Command, frozen=True):
    """Owner: act as if the deadline had passed.

    Send the fields, so that a late request does not end the next wait.
    """

    round: int | None = None
    phase: str | None = None
    storyteller: PlayerId | None = None


class CallLastRound(Command, frozen=True):
    """Owner: finish the present turn, then end the game."""


class AbandonGame(Command, frozen=True):
    """Owner: end the game now, with no winner."""


Move = GiveClue | GiveTheme | SubmitCard | CastVote
OwnerCommand = (
    ChangeRules
    | AddBot
    | ArrangeSeats
    | StartGame
    | RemovePlayer
    | MarkAway
    | OfferSeat
    | AssignSeat
    | HandOver
    | PauseGame
    | ResumeGame
    | EndWait
    | CallLastRound
    | AbandonGame
)
GameCommand = (
    JoinGame | LeaveGame | ReturnToGame | TakeSeat | Move | Explain | Rematch | OwnerCommand
)
