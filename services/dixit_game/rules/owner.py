"""What the owner of a table can do."""

from datetime import datetime

from dixit_game.rules import lobby, seats
from dixit_game.rules.deadlines import end_wait, present_wait
from dixit_game.rules.moves import Decision, not_now
from dixit_game.rules.state import Caller, Game
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.decks import DeckInfo
from dixit_schemas.replies import Reason, Refused

PAUSED = Refused(Reason.PAUSED, "The game is paused. Its owner can resume it.")


def direct(
    game: Game, caller: Caller, command: c.OwnerCommand, now: datetime, deck: DeckInfo
) -> Decision:
    match command:
        case c.StartGame():
            return lobby.start(game)
        case c.AddBot(name):
            return lobby.add_bot(game, name)
        case c.ArrangeSeats(players):
            return lobby.arrange(game, players)
        case c.ChangeRules():
            return lobby.change_rules(game, command, deck)
        case c.AbandonGame():
            return [e.GameEnded("abandoned", ())]
        case c.RemovePlayer() | c.MarkAway() | c.OfferSeat() | c.AssignSeat() | c.HandOver():
            return _about_seat(game, caller, command, now)
        case _ if game.phase == "lobby":
            return not_now(game)
        case c.PauseGame():
            already = Refused(Reason.ALREADY_DONE, "The game is paused already.")
            return already if game.paused == "owner" else [e.GamePaused("owner")]
        case c.ResumeGame():
            return seats.resume(game, caller)
        case c.CallLastRound():
            already = Refused(Reason.ALREADY_DONE, "This is the last round already.")
            return already if game.last_round_called else [e.LastRoundCalled()]
        case c.EndWait():
            return _end_wait(game, command, now)
        case _:
            raise AssertionError(command)


def _about_seat(
    game: Game,
    caller: Caller,
    command: c.RemovePlayer | c.MarkAway | c.OfferSeat | c.AssignSeat | c.HandOver,
    now: datetime,
) -> Decision:
    seat = game.seats.get(command.player)
    if seat is None:
        return Refused(Reason.NO_SUCH_PLAYER, "This table has no such player.")
    match command:
        case c.RemovePlayer():
            return seats.remove(game, seat)
        case c.MarkAway():
            return seats.mark_away(game, seat)
        case c.OfferSeat():
            return seats.offer(game, caller, seat, command, now)
        case c.HandOver():
            return seats.make_owner(game, seat)
        case c.AssignSeat():
            return seats.assign(game, caller, seat, command)


def _end_wait(game: Game, command: c.EndWait, now: datetime) -> Decision:
    if game.paused:
        return PAUSED
    if command.round not in (None, game.round):
        return Refused(Reason.WRONG_ROUND, f"That wait is over: this is round {game.round}.")
    if command.storyteller not in (None, game.turn.storyteller):
        return Refused(Reason.WRONG_PHASE, "That wait is over: the turn has passed on.")
    wait = present_wait(game)
    if wait is None or command.phase not in (None, game.phase):
        return not_now(game)
    return end_wait(game, wait[0], now, forced=True)


def pause_for_a_fork(game: Game) -> list[e.GameEvent]:
    """A lobby waits for its owner anyway."""
    return [] if game.phase == "lobby" or game.paused == "owner" else [e.GamePaused("owner")]
