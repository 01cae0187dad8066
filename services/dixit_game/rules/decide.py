"""The two questions that the service asks: what does this command do, and is anything due?"""

from datetime import datetime, timedelta

from dixit_game.rules import lobby, moves, owner, seats
from dixit_game.rules.deadlines import watch_clock
from dixit_game.rules.fold import evolve, evolve_all
from dixit_game.rules.late_moves import explained
from dixit_game.rules.moves import Decision
from dixit_game.rules.state import Caller, Game, SeatState
from dixit_game.rules.text import same_name
from dixit_game.rules.turns import next_round
from dixit_rules.versions import version_of
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import derived_id
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.subjects import BOTS

_COMING_OR_GOING = e.PlayerJoined | e.PlayerLeft | e.PlayerReturned | e.SeatTaken
_OVER = Refused(Reason.GAME_OVER, "This game is over.")
_NOT_SEATED = Refused(Reason.NOT_SEATED, "You have no seat at this table.")


def decide(
    game: Game, caller: Caller, command: c.GameCommand, now: datetime, deck: DeckInfo | None = None
) -> Decision:
    """No events means that all is as the caller wants it. `deck` is one that the command names."""
    if caller.key in game.removed:
        return Refused(Reason.REMOVED, "The owner removed you from this table. You can watch.")
    if caller.adapter == BOTS and not isinstance(command, c.Move):
        return Refused(Reason.FORBIDDEN, "Bots only make moves.")
    if game.ended and not _is_afterword(game, command, now - game.ended):
        events: Decision = _OVER
    else:
        events = _decide(game, caller, command, now, deck or game.deck)
    if isinstance(events, Refused) and isinstance(command, c.Move):
        return explained(events, game, game.seat_of(caller), command)
    if isinstance(events, Refused) or isinstance(command, c.EndWait):
        return events
    if events and isinstance(events[0], _COMING_OR_GOING):
        return events + seats.after_comings_and_goings(game, evolve_all(game, events, now))
    return events


def due(game: Game, now: datetime, back_since: datetime) -> list[e.GameEvent]:
    """What the host of the table does unasked: begin rounds, end the game, keep the time."""
    if game.phase == "dealing" and game.dealt:
        events = [next_round(game)]
        to_look = game.rules.reveal_seconds if game.reveal else 0
    elif events := watch_clock(game, now, back_since):
        to_look = 0
    else:
        return []
    return events + watch_clock(evolve_all(game, events, now), now, back_since, to_look)


def _is_afterword(game: Game, command: c.GameCommand, since_end: timedelta) -> bool:
    in_time = since_end.total_seconds() <= version_of(game.rules).afterword_seconds
    if isinstance(command, c.AssignSeat):
        return in_time and seats.follows_links(game)
    return in_time and isinstance(command, c.Explain | c.Rematch)


def _decide(
    game: Game, caller: Caller, command: c.GameCommand, now: datetime, deck: DeckInfo
) -> Decision:
    seat = game.seat_of(caller)
    if isinstance(command, c.Move):
        return _move(game, seat, command, caller.adapter == BOTS, now) if seat else _NOT_SEATED
    match command:
        case c.JoinGame() | c.TakeSeat() if caller.key is None:
            return Refused(Reason.BAD_TOKEN, "Taking a seat needs a token.")
        case c.JoinGame(name, ref):
            if seat and same_name(seat.name, name):
                return seats.come_back(game, seat) if seat.away else []
            return lobby.join(game, name, caller.key, caller.adapter, ref)
        case c.TakeSeat():
            assert caller.key is not None
            return seats.take(game, caller.key, caller.adapter, command)
        case c.LeaveGame():
            if seat:
                return seats.leave(seat)
            return seats.hand_over(game) if caller.key and caller.key == game.owner else _NOT_SEATED
        case c.ReturnToGame():
            return seats.come_back(game, seat) if seat else _NOT_SEATED
        case c.Explain():
            return moves.explain(game, seat, command) if seat else _NOT_SEATED
        case c.Rematch():
            return _rematch(game) if seat or (caller.key and game.is_owner(caller)) else _NOT_SEATED
        case c.OfferSeat(player) if seat and seat.id == player:
            return seats.offer(game, caller, seat, command, now)
        case c.HandOver(player) if seat and seat.id == player and not game.is_owner(caller):
            return seats.take_over(game, seat, now)
        case _ if game.is_owner(caller):
            return owner.direct(game, caller, command, now, deck)
        case _:
            return Refused(Reason.NOT_OWNER, "Only the table's owner can do that.")


def _move(game: Game, seat: SeatState, move: c.Move, by_bot: bool, now: datetime) -> Decision:
    """A person who makes a move is back, and so a deserted table is deserted no longer."""
    returns = seat.away is not None and not by_bot
    if game.paused and not (returns and game.paused == "deserted"):
        return owner.PAUSED
    if not returns:
        return moves.make_move(game, seat, move, by_bot)
    back = e.PlayerReturned(seat.id)
    moved = moves.make_move(evolve(game, back, now), seat, move, by_bot)
    return moved if isinstance(moved, Refused) else [back, *moved]


def _rematch(game: Game) -> Decision:
    if game.phase != "ended":
        return moves.not_now(game)
    if game.round == 0:
        return Refused(Reason.GAME_OVER, "This game never started. Create a new one.")
    if game.tournament:
        return Refused(Reason.FORBIDDEN, "The tournament seats its own tables.")
    return [] if game.rematch else [e.RematchCreated(derived_id("rematch", game.id, game.seed))]
