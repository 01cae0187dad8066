"""People at one table of a real host."""

import asyncio

from dixit_client import moves_for, new_token
from dixit_schemas import commands as c
from dixit_schemas.rules import RuleChoices
from tests.support.waiting import eventually

NAMES = ("Dan", "Ruby", "Chris", "Kevin", "Eva", "Fay", "Gus", "Hal", "Ida", "Jo", "Kit", "Lev")


class Party:
    """`tokens` maps each player's id to their token, in seat order."""

    def __init__(self, client, game, owner):
        self.client, self.game, self.owner = client, game, owner
        self.tokens = {}

    @classmethod
    async def seat(cls, client, players=4, start=True, deck=None, **rules):
        owner = new_token()
        created = await client.create(c.CreateGame(RuleChoices(**rules), deck), owner)
        party = cls(client, created.game, owner)
        for name in NAMES[:players]:
            token = new_token()
            party.tokens[(await client.send(party.game, c.JoinGame(name), token)).player] = token
        if start:
            await party.direct(c.StartGame())
        return party

    async def direct(self, command):
        return await self.client.send(self.game, command, self.owner)

    async def send(self, player, command):
        return await self.client.send(self.game, command, self.tokens[player])

    async def view(self, player=None):
        return await self.client.view(self.game, self.tokens.get(player))

    async def reach(self, *phases):
        async def there():
            view = await self.view()
            return view if view.phase in phases else None

        return await eventually(there, f"phase {phases}")

    async def move(self, player):
        """One legal move for an awaited player."""
        view = await self.view(player)
        move, *_ = moves_for(view, view.choices[: view.task.cards], f"clue {view.round}")
        return await self.send(player, move)

    async def play_until(self, phase, round=None):
        """Returns the first view in that phase (and round), or the last one of the game."""
        while True:
            view = await self.reach("clue", "submit", "vote", "ended")
            if view.ending or (view.phase == phase and round in (None, view.round)):
                return view
            # Of two partners who could play, the later one does.
            movers = {p.team or p.id: p.id for p in view.players if p.id in view.awaited}
            await asyncio.gather(*map(self.move, movers.values()))

    async def finish(self):
        return await self.play_until("ended")
