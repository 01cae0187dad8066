"""The moves of a round, and the explanation that may follow it."""

from dixit_game.rules.state import Game, SeatState
from dixit_game.rules.text import check_text, is_blank
from dixit_rules.versions import version_of, way_of
from dixit_schemas import events as e
from dixit_schemas.commands import CastVote, Explain, GiveClue, GiveTheme, Move, SubmitCard
from dixit_schemas.ids import CardId
from dixit_schemas.replies import Reason, Refused

Decision = list[e.GameEvent] | Refused

_NOT_IN_HAND = Refused(Reason.NOT_IN_HAND, "That card is not in your hand.")
_DOING = {
    "lobby": "The game has not started.",
    "dealing": "The cards are being dealt.",
    "clue": "The storyteller is thinking of a clue.",
    "submit": "Players are choosing their cards.",
    "revealing": "The cards are being laid out.",
    "vote": "Players are voting.",
    "scoring": "The round is being scored.",
    "ended": "The game is over.",
}


def not_now(game: Game) -> Refused:
    return Refused(Reason.WRONG_PHASE, f"You cannot do that now. {_DOING[game.phase]}")


def make_move(game: Game, seat: SeatState, move: Move, by_bot: bool) -> Decision:
    if game.phase == "lobby":
        return not_now(game)
    if move.round != game.round:
        return Refused(Reason.WRONG_ROUND, f"That move is not for this round, round {game.round}.")
    if seat.id in game.turn.newcomers:
        return Refused(Reason.NOT_DEALT_IN, "You will be dealt in next round.")
    match move:
        case GiveClue() | GiveTheme():
            return _give_clue(game, seat, move, by_bot)
        case SubmitCard():
            return _submit_card(game, seat, move, by_bot)
        case CastVote():
            return _cast_vote(game, seat, move, by_bot)


def choices(game: Game, seat: SeatState) -> tuple[CardId, ...]:
    """The cards that the seat may use now."""
    turn = game.turn
    return way_of(turn.rules).choices(turn, seat.id, seat.hand) if seat.id in turn.awaited else ()


def _give_clue(game: Game, seat: SeatState, move: GiveClue | GiveTheme, by_bot: bool) -> Decision:
    if isinstance(task := way_of(game.rules).to_tell(game.turn, seat.id), Refused):
        return task
    if game.phase != "clue":
        return not_now(game)
    if task.move != type(move).__name__:
        how = "a card" if task.cards else "no card"
        return Refused(Reason.WRONG_MOVE, f"At this table a clue has {how}: send {task.move}.")
    if isinstance(move, GiveTheme):
        return _check_text(game, "clue", move.clue) or [e.ThemeGiven(seat.id, move.clue, by_bot)]
    if move.card not in choices(game, seat):
        return _NOT_IN_HAND
    explanation = None if is_blank(move.explanation or "") else move.explanation
    if refused := _check_text(game, "clue", move.clue):
        return refused
    if explanation and (refused := _check_text(game, "explanation", explanation)):
        return refused
    return [e.ClueGiven(seat.id, move.card, move.clue, explanation, by_bot)]


def _submit_card(game: Game, seat: SeatState, move: SubmitCard, by_bot: bool) -> Decision:
    if game.phase != "submit":
        return not_now(game)
    if isinstance(task := way_of(game.rules).to_play(game.turn, seat.id), Refused):
        return task
    if move.card not in choices(game, seat):
        return _NOT_IN_HAND
    return [e.CardSubmitted(seat.id, move.card, by_bot)]


def _cast_vote(game: Game, seat: SeatState, move: CastVote, by_bot: bool) -> Decision:
    cards = (move.card,) if move.second_card is None else (move.card, move.second_card)
    if game.phase != "vote":
        return not_now(game)
    if isinstance(task := way_of(game.rules).to_vote(game.turn, seat.id), Refused):
        return task
    if move.second_card is not None and not task.optional_cards:
        return Refused(Reason.NO_SECOND_VOTE, "This table has one vote each.")
    if move.card == move.second_card:
        return Refused(Reason.SAME_CARD, "A second vote must be for another card.")
    if task.red_card and move.red_card is None:
        return Refused(Reason.RED_CARD_NEEDED, "As storyteller, mark a red card with your vote.")
    if move.red_card is not None and not task.red_card:
        return Refused(Reason.NO_RED_CARD, "Only a Party's storyteller marks a red card.")
    if any(card not in (*game.turn.table, None) for card in (*cards, move.red_card)):
        return Refused(Reason.NOT_ON_TABLE, "That card is not on the table.")
    if not set(cards).issubset(choices(game, seat)):
        return Refused(Reason.OWN_CARD, "You cannot vote for your own card. Choose another.")
    return [e.VoteCast(seat.id, cards, by_bot, move.red_card)]


def _check_text(game: Game, what: str, text: str) -> Refused | None:
    return check_text(what, text, version_of(game.rules).text_characters)


def explain(game: Game, seat: SeatState, command: Explain) -> Decision:
    reveal = game.reveal
    if reveal is None or reveal.round != command.round:
        return Refused(Reason.WRONG_ROUND, "Only the round that was scored last can be explained.")
    if reveal.storyteller != seat.id:
        return Refused(Reason.NOT_STORYTELLER, "Only that round's storyteller can explain it.")
    if reveal.explanation is not None:
        return Refused(Reason.ALREADY_DONE, "That round has its explanation.")
    return _check_text(game, "explanation", command.explanation) or [
        e.ExplanationGiven(command.round, command.explanation)
    ]
