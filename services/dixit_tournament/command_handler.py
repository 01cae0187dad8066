"""Answering commands."""

import asyncio
import hashlib
import secrets
from collections.abc import Awaitable, Callable
from functools import partial

import structlog
from msgspec import json
from msgspec.structs import replace
from nats.aio.client import Client as Nats

from dixit_bus.errors import Conflict
from dixit_bus.store.policy import Gate
from dixit_client import Client, RefusedError, new_token
from dixit_schemas import tournament_commands as c
from dixit_schemas.commands import Command
from dixit_schemas.commit import Cause
from dixit_schemas.ids import GAME_ID, derived_id
from dixit_schemas.replies import Reason, Refused, try_again
from dixit_schemas.subjects import BOTS, WEB
from dixit_schemas.tournament_views import NO_SUCH_TOURNAMENT, TournamentAccepted
from dixit_tournament.director import Director
from dixit_tournament.rules import decide, entry
from dixit_tournament.rules.fold import answer, earlier_answer
from dixit_tournament.rules.state import Caller, Decision, Tournament
from dixit_tournament.store import links_secret

Reply = TournamentAccepted | Refused

_ATTEMPTS = 20
_log = structlog.get_logger()


def identify(adapter: str, token: str | None) -> Caller | Refused:
    if adapter == BOTS:
        return Refused(Reason.FORBIDDEN, "Bots only make moves.")
    key = None if token is None else entry.read_token(token)
    return key if isinstance(key, Refused) else Caller(adapter, key)


class CommandHandler:
    def __init__(self, nc: Nats, director: Director, games: Client) -> None:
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

        async def create(t: Tournament | None) -> Decision:
            if t is not None:
                return Refused(Reason.ID_CLASH, "That id leads to another tournament.")
            if refused := await self._gate.check(adapter == WEB, command.create_key):
                return refused
            deck = (await self._games.deck(command.deck)).info
            return decide.create(command, key, deck, secrets.token_hex(32), secrets.token_hex(4))

        id = derived_id("tournament", key, command.id or secrets.token_hex())
        return _with_token(await self._write(id, caller, command, create), made)

    async def command(self, adapter: str, id: str, request: c.TournamentCommandRequest) -> Reply:
        command = request.command
        made = new_token() if request.token is None and isinstance(command, c.SignUp) else None
        caller = identify(adapter, made or request.token)
        if isinstance(caller, Refused):
            return caller
        if not GAME_ID.fullmatch(id):
            return NO_SUCH_TOURNAMENT
        makes_links = isinstance(command, c.AddEntrants | c.ReissueLink)
        host_secret = await links_secret(self._nc) if makes_links else ""

        async def carry_out(t: Tournament | None) -> Decision:
            if t is None:
                return NO_SUCH_TOURNAMENT
            decision = partial(decide.decide, t, caller, command, host_secret)
            if isinstance(command, c.StartRound):
                return await asyncio.to_thread(decision)
            events = decision()
            if events == [] and isinstance(command, c.DirectTable):
                await self._pass_on(t, command)
            return events

        return _with_token(await self._write(id, caller, command, carry_out), made)

    async def _pass_on(self, t: Tournament, command: c.DirectTable) -> None:
        if game := t.rounds[command.round - 1].tables[command.table - 1].game:
            id = command.id and hashlib.sha256(command.id.encode()).hexdigest()
            await self._games.send(game, replace(command.command, id=id), None)

    async def _write(
        self,
        id: str,
        caller: Caller,
        command: Command,
        decide: Callable[[Tournament | None], Awaitable[Decision]],
    ) -> Reply:
        digest = hashlib.sha256(json.encode(command)).hexdigest()[:16] if command.id else None
        cause = Cause(type(command).__name__, caller.adapter, command.id, digest, caller.key)
        async with self._director.open(id) as held:
            for _ in range(_ATTEMPTS):
                # Commands are few, so each can afford to begin at the log's end.
                await held.catch_up()
                if held.state and (earlier := earlier_answer(held.state, cause)):
                    return earlier
                try:
                    events = await decide(held.state)
                    if isinstance(events, Refused):
                        return events
                    if not events:
                        return TournamentAccepted(id, held.number)
                    commit = await self._director.commit(held, events, cause)
                except RefusedError as error:
                    return error.refused
                except Conflict:
                    continue
                _log.info(cause.command, tournament=id, command_id=cause.id)
                return answer(id, commit)
        return try_again("This tournament is very busy.")


def _with_token(reply: Reply, token: str | None) -> Reply:
    return replace(reply, token=token) if isinstance(reply, TournamentAccepted) else reply
