"""Answering commands."""

import asyncio
import hashlib
from datetime import datetime
from functools import partial

from msgspec import json
from msgspec.structs import replace

from dixit_bus.chance import new_token, random_hex
from dixit_bus.connection import Connection, ask
from dixit_bus.errors import Conflict
from dixit_bus.runtime.commands import Decide, cause_of
from dixit_bus.store.policy import Gate
from dixit_client import Client, RefusedError
from dixit_schemas import tournament_commands as c
from dixit_schemas.commands import Command
from dixit_schemas.decks import Choice, Deck
from dixit_schemas.ids import GAME_ID, derived_id
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.subjects import BOTS, WEB, ask_library
from dixit_schemas.tournament_events import TournamentEvent
from dixit_schemas.tournament_views import NO_SUCH_TOURNAMENT, TournamentAccepted
from dixit_tournament.director import Director, Held
from dixit_tournament.passing_on import direct, tell_finished_tables
from dixit_tournament.rules import decide
from dixit_tournament.rules.links import read_token
from dixit_tournament.rules.state import Caller, Decision, Tournament
from dixit_tournament.store import links_secret

Reply = TournamentAccepted | Refused

_NEED_SECRET = c.AddEntrants | c.ReissueLink | c.ReportResult


def identify(adapter: str, token: str | None) -> Caller | Refused:
    if adapter == BOTS:
        return Refused(Reason.FORBIDDEN, "Bots only make moves.")
    key = None if token is None else read_token(token)
    return key if isinstance(key, Refused) else Caller(adapter, key)


class CommandHandler:
    def __init__(self, nc: Connection, director: Director, games: Client) -> None:
        self._nc = nc
        self._director = director
        self._games = games
        self._gate = Gate(nc)

    async def create(self, adapter: str, _: str, request: c.CreateTournamentRequest) -> Reply:
        command, made = request.command, new_token() if request.token is None else None
        caller = identify(adapter, made or request.token)
        if isinstance(caller, Refused):
            return caller
        key = caller.key
        assert key is not None

        async def create(held: Held, time: datetime) -> Decision:
            if held.state is not None:
                return Refused(Reason.ID_CLASH, "That id leads to another tournament.")
            if refused := await self._gate.check(adapter == WEB, command.create_key):
                return refused
            deck = (await self._games.deck(command.deck)).info
            if deck.private or deck.taken_down:
                choice = json.encode(Choice((deck.id,), (key,)))
                reply = await ask(self._nc, ask_library("choose"), choice)
                if isinstance(chosen := json.decode(reply, type=Deck | Refused), Refused):
                    return chosen
            return decide.create(command, key, deck, random_hex(32), random_hex(16), time, adapter)

        id = derived_id("tournament", key, command.id or random_hex(32))
        return _with_token(await self._carry_out(id, caller, command, create), made)

    async def command(self, adapter: str, id: str, request: c.TournamentCommandRequest) -> Reply:
        command = request.command
        made = new_token() if request.token is None and isinstance(command, c.SignUp) else None
        caller = identify(adapter, made or request.token)
        if isinstance(caller, Refused):
            return caller
        if not GAME_ID.fullmatch(id):
            return NO_SUCH_TOURNAMENT
        order_id = hashlib.sha256(command.id.encode()).hexdigest() if command.id else random_hex(16)
        caller = replace(caller, origin=request.origin) if adapter == WEB else caller
        needs_secret = caller.origin or isinstance(command, _NEED_SECRET)
        host_secret = await links_secret(self._nc) if needs_secret else ""

        async def decide_now(held: Held, time: datetime) -> Decision:
            # No guard covers what is passed on to a table, so that must begin at the log's end.
            if isinstance(command, c.DirectTable) and await held.catch_up():
                raise Conflict(id)
            if (t := held.state) is None:
                return NO_SUCH_TOURNAMENT
            decision = partial(decide.decide, t, caller, command, time, host_secret)
            if isinstance(command, c.StartRound | c.DrawRound):
                return await asyncio.to_thread(decision)
            events = decision()
            if events == [] and isinstance(command, c.DirectTable):
                await direct(self._games, t, command, order_id)
            return events

        reply = await self._carry_out(id, caller, command, decide_now)
        # A retry gets this far too, so the caller's patience sees it through.
        held = self._director.in_memory.get(id)
        if isinstance(reply, TournamentAccepted) and held and held.state:
            reply = await tell_finished_tables(self._games, held.state, caller, command) or reply
        return _with_token(reply, made)

    async def _carry_out(
        self, id: str, caller: Caller, command: Command, decide: Decide[Tournament, TournamentEvent]
    ) -> Reply:
        cause = cause_of(command, caller.adapter, caller.key)
        try:
            return await self._director.carry_out(id, cause, decide)
        except RefusedError as error:
            return error.refused


def _with_token(reply: Reply, token: str | None) -> Reply:
    return replace(reply, token=token) if isinstance(reply, TournamentAccepted) else reply
