"""What a round was worth, and why."""

from enum import StrEnum

from msgspec import Struct

from dixit_schemas.ids import CardId, PlayerId


class Why(StrEnum):
    """The reasons for points that this release gives. Later ones may add others."""

    GOOD_CLUE = "good_clue"
    FOUND_CARD = "found_card"
    EVERYONE_FOUND = "everyone_found"
    NOBODY_FOUND = "nobody_found"
    DECOY_VOTES = "decoy_votes"
    SINGLE_VOTE = "single_vote"
    SAME_VOTE = "same_vote"
    LONE_VOTE = "lone_vote"
    RED_CARD = "red_card"
    PARTNER = "partner"


class Award(Struct, frozen=True):
    """Points for one player, for one reason. A player's awards add up to what they gained.

    In Party, 0 has its reason too. In Team, `partner` is all that the partner earned.
    """

    player: PlayerId
    points: int
    reason: str


class TableCard(Struct, frozen=True):
    """A card on the table, once its secrets are out."""

    card: CardId
    owner: PlayerId
    voters: tuple[PlayerId, ...]


class Reveal(Struct, frozen=True):
    """A scored round. `stand_ins` are people's seats for which a bot moved in it.

    `red_card` is the one that a Party's storyteller marked.
    """

    round: int
    storyteller: PlayerId
    clue: str
    explanation: str | None
    cards: tuple[TableCard, ...]
    awards: tuple[Award, ...]
    stand_ins: tuple[PlayerId, ...]
    red_card: CardId | None = None
