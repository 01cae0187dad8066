"""A tournament on a real host, and its organiser."""

from dixit_client import new_token
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_views as v
from dixit_schemas.tournament_setup import Setup
from tests.support.party import NAMES, Party
from tests.support.waiting import eventually

UNTIMED = dict.fromkeys(("clue_seconds", "submit_seconds", "vote_seconds"))


class Event:
    def __init__(self, service):
        self.service, self.token = service, new_token()

    async def create(self, people=4, bots=0, **setup):
        setup = {"table_size": 4, "turns_each": 1, "rounds": 1, "finish": "none"} | UNTIMED | setup
        created = await self.service.create(c.CreateTournament("Open", Setup(**setup)), self.token)
        self.id = created.tournament
        entrants = [*map(c.NewEntrant, NAMES[:people])]
        entrants += [c.NewEntrant(f"Bot {n}", bot=True) for n in range(bots)]
        await self.service.enter(self.id, entrants, self.token)
        return self

    async def send(self, command):
        return await self.service.send(self.id, command, self.token)

    async def rows(self, kind):
        return (await self.service.read_all(self.id, kind, c.TournamentQuery(self.token))).rows

    async def tokens(self):
        return {link.name: link.token for link in await self.rows(v.LinksPage)}

    async def tables(self, ready=lambda table: table.game and table.phase == "clue"):
        async def all_ready():
            tables = await self.rows(v.TablesPage)
            return all(map(ready, tables)) and tables

        return await eventually(all_ready, "the tables")

    async def party(self, client, table):
        party, tokens = Party(client, table.game, None), await self.tokens()
        party.tokens = {seat.player: tokens[seat.name] for seat in table.seats}
        return party

    async def ended(self):
        async def over():
            return (await self.service.read(self.id, v.TournamentView)).phase == "ended"

        await eventually(over, "the end")
        return {row.name: row for row in await self.rows(v.StandingsPage)}
