"""Faults to plant in the services, to show that the checkers can fail. Never host with one."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any
from unittest.mock import patch

from msgspec.structs import replace

from dixit_bus.cluster.gateways import Gateways
from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.stream import Stream
from dixit_bus.runtime import commands
from dixit_bus.runtime.alarms import Alarms
from dixit_bus.runtime.game_runtime import GameRuntime
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.store.log import Log
from dixit_deck import service as deck_service
from dixit_game.referee import Referee
from dixit_game.rules import record, views
from dixit_schemas import events as e

Plant = Callable[[], AbstractContextManager[Any]]


def _instead(owner: Any, name: str, faulty: Callable[..., Any]) -> Plant:
    """`faulty` is given the true function, and then its arguments."""
    true = getattr(owner, name)
    return lambda: patch.object(owner, name, lambda *given, **named: faulty(true, *given, **named))


async def _nothing(*_: Any) -> None:
    pass


async def _no_guard(append: Any, stream: Stream, subject: str, data: bytes, after: Any = 0) -> Any:
    return await append(stream, subject, data)


async def _late_guard(store: Any, log: Log[Any], id: str, commit: Any, after: int) -> Any:
    last = await log.last(id)
    return await store(log, id, commit, last.sequence if last else 0)


async def _timeout_as_success(
    append: Any, stream: Stream, subject: str, data: bytes, after: Any = None
) -> Any:
    with suppress(Unavailable):
        return await append(stream, subject, data, after)
    return (after or 0) + 1


async def _no_catch_up(attempt: Any, runtime: Any, loaded: Any, *rest: Any) -> Any:
    with patch.object(loaded, "catch_up", _nothing):
        return await attempt(runtime, loaded, *rest)


async def _no_empty_receipt(commit: Any, referee: Any, loaded: Any, events: Any, *rest: Any) -> Any:
    if events == [e.NothingChanged()]:
        return type("Unstored", (), {"events": events})
    return await commit(referee, loaded, events, *rest)


async def _trust_any_read(_: Any, loaded: LoadedStream[Any, Any]) -> Any:
    heard = len(loaded.heard)
    last = await loaded._log.last(loaded.id)
    del loaded.heard[:heard]
    return last


def _deal_twice(due: Any, *given: Any) -> Any:
    def doubled(event: e.GameEvent) -> e.GameEvent:
        if isinstance(event, e.CardsDealt) and len(event.cards.get("p1", ())) == 1:
            return replace(event, cards=event.cards | {"p2": event.cards["p1"]})
        return event

    return [doubled(event) for event in due(*given)]


def _leak(public_event: Any, game: Any, event: e.GameEvent, *rest: Any) -> Any:
    public = public_event(game, event, *rest)
    return replace(public, clue=event.card) if isinstance(event, e.ClueGiven) else public


def _show_red_card(own_part: Any, game: Any, seat: Any) -> Any:
    return replace(own_part(game, seat), red_card=game.turn.red_card)


def _show_partners_card(own_part: Any, game: Any, seat: Any) -> Any:
    own, turn = own_part(game, seat), game.turn
    if not (turn.teams and turn.table):
        return own
    return replace(own, played=own.played or turn.played[turn.partner(seat.id)])


PLANTED: dict[str, Plant] = {
    "no guard on appends": _instead(Stream, "append", _no_guard),
    "the guard is read at sending, not at deciding": _instead(Log, "store", _late_guard),
    "a timeout is taken for success": _instead(Stream, "append", _timeout_as_success),
    "no receipts": _instead(commands._WithReceipts, "receipt", lambda *_: None),
    "no receipt when nothing changes": _instead(Referee, "commit", _no_empty_receipt),
    "no catch-up before a refusal": _instead(commands.CommandRuntime, "_attempt", _no_catch_up),
    "a stale read is believed": _instead(LoadedStream, "_read_last", _trust_any_read),
    "awake games are not resumed": _instead(GameRuntime, "resume", _nothing),
    "memory outlives a restore": lambda: patch.object(Log, "connection", 0),
    "a clock set back goes unnoticed": _instead(Alarms, "set_back", lambda *_: None),
    "a gateway's outage goes unnoticed": _instead(Gateways, "back_since", lambda *_, **__: 0.0),
    "one card is dealt to two": _instead(deck_service, "due", _deal_twice),
    "a clue's event shows its card": _instead(record, "public_event", _leak),
    "every seat sees the red card": _instead(views, "own_part", _show_red_card),
    "a voter sees their partner's card": _instead(views, "own_part", _show_partners_card),
}
