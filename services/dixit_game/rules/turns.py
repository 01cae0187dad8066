"""Whose turn is next, and when the game is over."""

from dixit_game.rules.state import Game
from dixit_schemas import events as e


def next_round(game: Game) -> e.GameEvent:
    """What follows a deal."""
    if game.turns == 0:
        return e.RoundStarted(1, game.turn.storyteller)
    return _ending(game) or e.RoundStarted(game.round + 1, game.turn.after(game.turn.storyteller))


def pass_turn(game: Game) -> e.GameEvent:
    """What follows a storyteller's missed deadline."""
    return _ending(game) or e.TurnPassed(game.turn.after(game.turn.storyteller))


def _ending(game: Game) -> e.GameEnded | None:
    rules = game.rules
    best = max(seat.score for seat in game.seats.values())
    # Going by the next seat keeps turns equal for the others when one has joined late.
    next_up = game.seats[game.turn.after(game.turn.storyteller)]
    reason: e.Ending
    if rules.target_score is not None and best >= rules.target_score:
        reason = "target_score"
    elif not rules.reshuffle and game.pile_size == 0:
        reason = "last_card"
    elif rules.turns_each is not None and next_up.turns >= rules.turns_each:
        reason = "last_turn"
    elif game.last_round_called:
        reason = "called"
    else:
        return None
    winners = (seat.id for seat in game.seats.values() if seat.score == best and not seat.new)
    return e.GameEnded(reason, tuple(winners))
