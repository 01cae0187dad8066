"""Answering commands."""

import secrets
from collections.abc import Awaitable, Callable
from datetime import datetime

import nats.errors
import structlog
from msgspec import json
from msgspec.structs import replace

from dixit_bus.errors import Conflict, Unavailable
from dixit_bus.jetstream import requests
from dixit_bus.jetstream.pull import TIMEOUT
from dixit_bus.runtime.runtime import now
from dixit_game.admission import Admission
from dixit_game.callers import cause_of, identify
from dixit_game.referee import Held, Referee
from dixit_game.rules import lobby
from dixit_game.rules.decide import decide
from dixit_game.rules.moves import Decision
from dixit_game.rules.record import answer
from dixit_game.rules.state import Caller, Game
from dixit_schemas import commands as c
from dixit_schemas import limits, subjects
from dixit_schemas.commit import Cause
from dixit_schemas.decks import Deck, DeckInfo
from dixit_schemas.events import RematchCreated
from dixit_schemas.ids import GAME_ID, GameId, derived_id
from dixit_schemas.replies import NO_SUCH_GAME, Accepted, Reason, Refused, try_again
from dixit_schemas.requests import CommandRequest, CreateRequest, DeckRequest

Reply = Accepted | Refused
Decide = Callable[[Game | None, datetime], Awaitable[Decision]]

_log = structlog.get_logger()
_ATTEMPTS = 20
_CLASH = Refused(Reason.ID_CLASH, "That command id leads to another game. Use a new one.")
_TOO_LONG = Refused(
    Reason.GAME_TOO_LONG,
    f"This game has passed {limits.EVENTS_PER_GAME:,} events, and can only be played to its end.",
)
_ENDS_GAMES = (
    c.Move
    | c.StartGame
    | c.ResumeGame
    | c.EndWait
    | c.MarkAway
    | c.RemovePlayer
    | c.CallLastRound
    | c.AbandonGame
)


class CommandHandler:
    def __init__(self, host: Referee) -> None:
        self._host = host
        self._admission = Admission(host.nc)

    async def create(self, adapter: str, _: str, request: CreateRequest) -> Reply:
        command = request.command
        is_table = isinstance(command, c.CreateTable)
        if adapter == subjects.BOTS or is_table != (adapter == subjects.TOURNAMENT):
            return Refused(Reason.FORBIDDEN, "These credentials cannot create that kind of game.")
        made = None if is_table or request.token is not None else secrets.token_urlsafe(24)
        caller = identify(adapter, made or request.token)
        if isinstance(caller, Refused):
            return caller
        id = derived_id("game", caller.key or adapter, command.id or secrets.token_hex())

        async def create(game: Game | None, time: datetime) -> Decision:
            if game is not None:
                return _CLASH
            key = command.create_key if isinstance(command, c.CreateGame) else None
            if refused := await self._admission.check(caller, key, rematch=False):
                return refused
            deck = await self._deck(command.deck)
            if isinstance(deck, Refused):
                return deck
            if isinstance(command, c.CreateTable):
                return lobby.create_table(id, command, deck, _new_seed(), time)
            return lobby.create(caller, command, deck, _new_seed())

        return _with_token(await self._write(id, caller, cause_of(caller, command), create), made)

    async def command(self, adapter: str, id: GameId, request: CommandRequest) -> Reply:
        command = request.command
        needs_token = request.token is None and isinstance(command, c.JoinGame | c.TakeSeat)
        made = secrets.token_urlsafe(24) if needs_token else None
        caller = identify(adapter, made or request.token, request.seat)
        if isinstance(caller, Refused):
            return caller
        if not GAME_ID.fullmatch(id):
            return NO_SUCH_GAME
        deck = None
        if isinstance(command, c.ChangeRules) and command.deck is not None:
            deck = await self._deck(command.deck)
        if isinstance(deck, Refused):
            return deck

        async def carry_out(game: Game | None, time: datetime) -> Decision:
            if game is None:
                return NO_SUCH_GAME
            too_long = self._host.in_memory[id].number >= limits.EVENTS_PER_GAME
            if too_long and not isinstance(command, _ENDS_GAMES):
                return _TOO_LONG
            events = decide(game, caller, command, time, deck)
            if isinstance(events, list) and events and isinstance(events[0], RematchCreated):
                if refused := await self._admission.check(caller, None, rematch=True):
                    return refused
                await self._open_rematch(events[0].game, game, caller)
            return events

        return _with_token(
            await self._write(id, caller, cause_of(caller, command), carry_out), made
        )

    async def _write(self, id: GameId, caller: Caller, cause: Cause, decide: Decide) -> Reply:
        async with self._host.open(id) as held:
            for _ in range(_ATTEMPTS):
                try:
                    if reply := await self._attempt(held, caller, cause, decide):
                        outcome = reply.code if isinstance(reply, Refused) else "accepted"
                        _log.info(cause.command, game=id, command_id=cause.id, outcome=str(outcome))
                        return reply
                except Conflict:
                    await held.catch_up()
        return try_again("This table is very busy.")

    async def _attempt(
        self, held: Held, caller: Caller, cause: Cause, decide: Decide
    ) -> Reply | None:
        """None means that memory was behind the log, so the answer may be different now."""
        table = held.state
        if held.incomplete:
            return None if await held.catch_up() else try_again("This game is being copied.")
        if table and (earlier := table.earlier_answer(cause)):
            return earlier
        time = now()
        events = await decide(table.game if table else None, time)
        if events and not isinstance(events, Refused):
            return answer(held.id, await self._host.commit(held, events, time, cause))
        if await held.catch_up():
            return None
        if isinstance(events, Refused):
            return events
        assert table is not None
        if cause.command == c.Rematch.__name__:
            return Accepted(held.id, held.number, rematch=table.game.rematch)
        seat = table.game.seat_of(caller)
        return Accepted(held.id, held.number, seat.id if seat else None)

    async def _open_rematch(self, id: GameId, old: Game, caller: Caller) -> None:
        """The new lobby comes first, so that the old game never points to nothing."""

        async def create(game: Game | None, time: datetime) -> Decision:
            return [] if game else lobby.create_rematch(old, caller, _new_seed())

        cause = Cause(c.Rematch.__name__, caller.adapter, key=caller.key)
        if isinstance(await self._write(id, caller, cause, create), Refused):
            raise Unavailable("the rematch could not be opened")

    async def _deck(self, name: str | None) -> DeckInfo | Refused:
        asked = json.encode(DeckRequest(name, brief=True))
        subject = subjects.ask_host(subjects.OPERATOR, "deck")
        try:
            reply = await requests.request(self._host.nc, subject, asked, TIMEOUT)
        except nats.errors.Error:
            return try_again("The deck service is not answering.")
        found: Deck | Refused = json.decode(reply, type=Deck | Refused)
        return found if isinstance(found, Refused) else found.info


def _new_seed() -> str:
    return secrets.token_hex(32)


def _with_token(reply: Reply, token: str | None) -> Reply:
    return replace(reply, token=token) if token and isinstance(reply, Accepted) else reply
