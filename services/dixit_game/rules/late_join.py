"""Whether a started game can deal in one more."""

from dixit_game.rules.public_events import table_size
from dixit_game.rules.state import Game
from dixit_rules.versions import way_of
from dixit_schemas.replies import Detail, Reason, Refused

_LAST_ROUND = Refused(Reason.ALREADY_STARTED, "This is the last round. You can still watch it.")
_NO_CARDS = Refused(
    Reason.DECK_TOO_SMALL,
    "Too few cards are left to deal you in. You can still watch.",
    detail=Detail.NO_CARDS_LEFT,
)


def check_room(game: Game) -> Refused | None:
    rules, players = game.rules, len(game.seats) + 1
    if game.last_round_called:
        return _LAST_ROUND
    if game.deck.size < way_of(rules).cards_needed(rules, players):
        return _NO_CARDS
    # A deal that takes the last card ends the game.
    if not rules.reshuffle and _cards_after_this_round(game) <= players * rules.hand_for(players):
        return _NO_CARDS
    return None


def _cards_after_this_round(game: Game) -> int:
    """In the pile and in hands."""
    held = sum(len(seat.hand) for seat in game.seats.values())
    if game.phase == "dealing" and not game.dealt:
        return game.pile_size + held if held else game.deck.size
    return game.pile_size + held + len(game.turn.owners) - table_size(game)
