"""Leaving, removal, return and substitution."""

import math
from datetime import datetime

from dixit_game.rules.moves import Decision, not_now
from dixit_game.rules.state import Caller, Game, SeatState
from dixit_game.rules.text import free_name
from dixit_rules.versions import version_of, way_of
from dixit_schemas import events as e
from dixit_schemas.commands import AssignSeat, OfferSeat, TakeSeat
from dixit_schemas.ids import Key, key_of
from dixit_schemas.replies import Detail, Reason, Refused, refuse
from dixit_schemas.subjects import BOTS, OPERATOR, TOURNAMENT, WEB

_BOT_PLAYS = Refused(Reason.ALREADY_DONE, "A bot is playing that seat already.")


def leave(seat: SeatState) -> Decision:
    return _BOT_PLAYS if seat.away == "left" else [e.PlayerLeft(seat.id, "left")]


def hand_over(game: Game) -> Decision:
    """An owner who has no seat leaves by passing the table on."""
    if not game.people:
        return refuse(
            Reason.NOT_SEATED,
            "Nobody is here to take over. You can abandon the game.",
            "nobody_to_take_over",
        )
    return [e.OwnerChanged(game.people[0].id)]


def make_owner(game: Game, seat: SeatState) -> Decision:
    if game.tournament:
        return Refused(Reason.FORBIDDEN, "The tournament runs its own tables.")
    if seat.played_by_bot:
        return Refused(Reason.FORBIDDEN, "Only someone who is at the table can own it.")
    return [] if seat.key == game.owner else [e.OwnerChanged(seat.id)]


def take_over(game: Game, seat: SeatState, now: datetime) -> Decision:
    """Only where nothing else would ever move the table on."""
    patience = version_of(game.rules).wait_for_owner_seconds
    owner = game.seat_with(game.owner)
    held_up = game.paused or owner is None or owner.id in game.awaited
    if game.phase == "lobby" or game.deadline or not held_up:
        return refuse(Reason.FORBIDDEN, "The game is not held up by its owner.", "not_held_up")
    if (now - (game.still_since or game.created)).total_seconds() < patience:
        message = f"You can take over once the game has waited {patience // 60} minutes."
        return refuse(Reason.FORBIDDEN, message, "take_over_later", count=patience // 60)
    return make_owner(game, seat)


def come_back(game: Game, seat: SeatState) -> Decision:
    """A rematch seats people before they come, so in a lobby this says that one has."""
    if seat.away is None and game.phase != "lobby":
        return Refused(Reason.ALREADY_DONE, "You are in your seat.")
    return [e.PlayerReturned(seat.id)]


def remove(game: Game, seat: SeatState) -> Decision:
    if game.phase != "lobby" and seat.key is None:
        return _BOT_PLAYS
    if seat.key is not None and seat.key == game.owner:
        return refuse(
            Reason.FORBIDDEN, "The owner cannot be removed, but can leave.", "owner_stays"
        )
    return [e.PlayerLeft(seat.id, "removed")]


def mark_away(game: Game, seat: SeatState) -> Decision:
    if game.phase == "lobby":
        return not_now(game)
    return _BOT_PLAYS if seat.played_by_bot else [e.PlayerLeft(seat.id, "absent")]


def offer(
    game: Game, caller: Caller, seat: SeatState, command: OfferSeat, now: datetime
) -> Decision:
    """A ticket shows the seat's secrets, so an owner cannot make one against a player's will."""
    agreed = caller.adapter in (OPERATOR, TOURNAMENT) or game.seat_of(caller) is seat
    refused = None if agreed else _in_use(game, seat, now) or _knows_the_secret(game, seat)
    return refused or [e.SeatOffered(seat.id, key_of(command.ticket))]


def _in_use(game: Game, seat: SeatState, now: datetime) -> Refused | None:
    """The owner's word that someone is away holds once they have had time to deny it."""
    version = version_of(game.rules)
    if seat.bot or version.offers_seats_in_use:
        return None
    if seat.away is None:
        cure = "remove them" if game.phase == "lobby" else "mark them away"
        message = f"{seat.name} is in that seat. They can offer it, or you can {cure} first."
        return Refused(Reason.SEAT_IN_USE, message)
    if seat.sent_away:
        left = math.ceil(version.keep_seat_seconds - (now - seat.sent_away).total_seconds())
        if left > 0:
            message = f"{seat.name} may still be there. Offer the seat in {left} s."
            return Refused(Reason.SEAT_IN_USE, message)
    return None


def _knows_the_secret(game: Game, seat: SeatState) -> Refused | None:
    """With nobody at the table, the round would never be scored."""
    knows = way_of(game.rules).knows_the_secret(game.turn, seat.id)
    kept = seat.played_by_bot and seat.away != "left" and game.people
    if knows and kept and not version_of(game.rules).offers_seats_in_use:
        message = f"{seat.name} knows this round's secret. The seat is free once that is scored."
        return Refused(Reason.SEAT_IN_USE, message)
    return None


def take(game: Game, key: Key, adapter: str, command: TakeSeat) -> Decision:
    ticket = key_of(command.ticket)
    seat = next((seat for seat in game.seats.values() if seat.ticket == ticket), None)
    if seat is None:
        return Refused(Reason.BAD_TICKET, "That invitation is used or replaced. Ask for a new one.")
    if refused := _knows_the_secret(game, seat):
        return refused
    return _give(game, seat, command.name, key, adapter, command.ref)


def assign(game: Game, caller: Caller, seat: SeatState, command: AssignSeat) -> Decision:
    if caller.adapter not in (OPERATOR, TOURNAMENT):
        return Refused(Reason.FORBIDDEN, "Only the operator assigns seats. Offer it instead.")
    adapter = WEB if seat.adapter == BOTS else seat.adapter
    given = _give(game, seat, command.name, command.key, adapter, seat.ref)
    if seat.away and follows_links(game) and not isinstance(given, Refused):
        return [*given, e.PlayerLeft(seat.id, "absent")]
    return given


def follows_links(game: Game) -> bool:
    """An entrant's new link brings nobody to the table, and ends the old one after the game too."""
    return game.tournament is not None and version_of(game.rules).follows_entrants_links


def _give(
    game: Game, seat: SeatState, typed: str | None, key: Key, adapter: str, ref: str | None
) -> Decision:
    if game.seat_with(key) not in (None, seat):
        return Refused(Reason.ALREADY_SEATED, "One token cannot have two seats at a table.")
    name = seat.name if typed is None else free_name(game, typed, seat.id)
    return name if isinstance(name, Refused) else [e.SeatTaken(seat.id, name, key, adapter, ref)]


def is_deserted(game: Game) -> bool:
    """Whether bots would play on by themselves at a table that had people."""
    had_people = not all(seat.bot for seat in game.seats.values())
    return had_people and not game.people and game.rules.pause_when_deserted


def resume(game: Game, caller: Caller) -> Decision:
    if not game.paused:
        return Refused(Reason.ALREADY_DONE, "The game is not paused.")
    if not is_deserted(game) or version_of(game.rules).resumes_with_nobody:
        return [e.GameResumed()]
    if seat := game.seat_of(caller):
        return [e.PlayerReturned(seat.id), e.GameResumed()]
    message = "Nobody is at the table. A player must come back, or someone take a seat, first."
    return Refused(Reason.PAUSED, message, detail=Detail.DESERTED)


def after_comings_and_goings(before: Game, game: Game) -> list[e.GameEvent]:
    """Ownership stays with someone who is present, and bots never play on by themselves."""
    was, now = before.people, game.people
    if game.phase == "ended" or len(was) == len(now):
        return []
    events: list[e.GameEvent] = []
    if now and game.owner_left and game.owner not in {seat.key for seat in now}:
        events.append(e.OwnerChanged(now[0].id))
    if now and game.paused == "deserted":
        events.append(e.GameResumed())
    if not now and game.phase != "lobby" and game.rules.pause_when_deserted and not game.paused:
        events.append(e.GamePaused("deserted"))
    return events
