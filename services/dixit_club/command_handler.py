"""Answering commands."""

import asyncio
from datetime import datetime

from msgspec.structs import replace

from dixit_bus.chance import new_token, random_hex
from dixit_bus.connection import Connection
from dixit_bus.runtime.commands import cause_of
from dixit_bus.store.policy import Gate
from dixit_club.rules import decide
from dixit_club.rules.privacy import is_organiser
from dixit_club.rules.refusals import NOT_ORGANISER
from dixit_club.rules.state import Decision
from dixit_club.runtime import ClubRuntime, Held
from dixit_schemas import club_commands as c
from dixit_schemas.club_views import NO_SUCH_CLUB, ClubAccepted
from dixit_schemas.ids import GAME_ID, derived_id, read_game_id
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.subjects import WEB
from dixit_tournament import store as tournaments
from dixit_tournament.command_handler import identify

Reply = ClubAccepted | Refused


class CommandHandler:
    def __init__(self, nc: Connection, clubs: ClubRuntime) -> None:
        self._nc = nc
        self._clubs = clubs
        self._gate = Gate(nc)

    async def create(self, adapter: str, _: str, request: c.CreateClubRequest) -> Reply:
        command, made = request.command, new_token() if request.token is None else None
        if isinstance(caller := identify(adapter, made or request.token), Refused):
            return caller
        key = caller.key
        assert key is not None

        async def create(held: Held, time: datetime) -> Decision:
            if held.state is not None:
                return Refused(Reason.ID_CLASH, "That id leads to another club.")
            if refused := await self._gate.check(adapter == WEB, command.create_key):
                return refused
            host_secret = await tournaments.links_secret(self._nc)
            return decide.create(command, key, random_hex(32), host_secret, time)

        id = derived_id("club", key, command.id or random_hex(32))
        reply = await self._clubs.carry_out(id, cause_of(command, adapter, key), create)
        return replace(reply, token=made) if isinstance(reply, ClubAccepted) else reply

    async def command(self, adapter: str, id: str, request: c.ClubCommandRequest) -> Reply:
        command = request.command
        if isinstance(caller := identify(adapter, request.token), Refused):
            return caller
        if not GAME_ID.fullmatch(id):
            return NO_SUCH_CLUB

        async def decide_now(held: Held, time: datetime) -> Decision:
            if (club := held.state) is None:
                return NO_SUCH_CLUB
            if not is_organiser(club, caller):
                return NOT_ORGANISER
            t = None
            if isinstance(command, c.AddEvening):
                t = await tournaments.load(self._nc, read_game_id(command.tournament) or "")
            host_secret = await tournaments.links_secret(self._nc)
            return await asyncio.to_thread(decide.decide, club, caller, command, host_secret, t)

        return await self._clubs.carry_out(id, cause_of(command, adapter, caller.key), decide_now)
