"""What to tell a player whose move comes after its wait is over."""

from msgspec.structs import replace

from dixit_game.rules.state import Game, SeatState
from dixit_schemas.commands import CastVote, GiveClue, GiveTheme, Move, SubmitCard
from dixit_schemas.replies import Detail, Reason, Refused

_MOVED_ON = {Reason.WRONG_ROUND, Reason.WRONG_PHASE, Reason.NOT_STORYTELLER, Reason.GAME_OVER}
# The wait, the move's name, and what a deadline makes of it.
_WORDS: dict[type[Move], tuple[str, str, str]] = {
    GiveClue: ("clue", "clue", "the turn has passed"),
    GiveTheme: ("clue", "clue", "the turn has passed"),
    SubmitCard: ("submit", "card", "a card was drawn from your hand"),
    CastVote: ("vote", "vote", "your vote was not counted"),
}


def explained(refused: Refused, game: Game, seat: SeatState | None, move: Move) -> Refused:
    """The code stays, since programs go by it."""
    if seat is None or refused.code not in _MOVED_ON:
        return refused
    wait, name, instead = _WORDS[type(move)]
    if seat.late_for == (move.round, wait):
        return replace(refused, message=f"Time was up, so {instead}.", detail=Detail.TIME_WAS_UP)
    if _counted(game, seat, move):
        message = f"Your {name} counted. There is no need to send it again."
        return replace(refused, message=message, detail=Detail.COUNTED)
    return refused


def _counted(game: Game, seat: SeatState, move: Move) -> bool:
    """Whether the seat made this very move, if its round is this one or the last."""
    reveal = game.reveal
    if reveal and reveal.round == move.round:
        teller, clue = reveal.storyteller, reveal.clue
        played = tuple(laid.card for laid in reveal.cards if laid.owner == seat.id)
        voted = tuple(laid.card for laid in reveal.cards if seat.id in laid.voters)
    elif game.round == move.round:
        teller, clue = game.turn.storyteller, game.turn.clue or ""
        played, voted = game.turn.played.get(seat.id, ()), game.turn.votes.get(seat.id, ())
    else:
        return False
    if isinstance(move, CastVote):
        return move.card in voted
    if isinstance(move, SubmitCard):
        return move.card in played
    same = move.card in played if isinstance(move, GiveClue) else move.clue == clue
    return same and seat.id == teller
