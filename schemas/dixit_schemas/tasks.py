"""Who is awaited, and for what."""

from msgspec import Struct

from dixit_schemas.ids import PlayerId

# Each move, in words that complete "It is waiting for Ann to …".
MOVES = {
    "GiveClue": "give a clue",
    "GiveTheme": "give a clue",
    "SubmitCard": "play a card",
    "CastVote": "vote",
}


class Task(Struct, frozen=True):
    """Each of these players owes the command that `move` names, with this many `cards` in all.

    They may add up to `optional_cards` more. A seat's own view says which cards it may choose.
    With `red_card`, the last of the `cards` goes in that field, and may be the same as the vote.
    """

    move: str
    cards: int
    optional_cards: int = 0
    players: tuple[PlayerId, ...] = ()
    red_card: bool = False
