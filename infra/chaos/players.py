"""Players who keep a record of everything that they were told."""

import asyncio
import random
import secrets
import time
from collections.abc import Sequence
from contextlib import aclosing

from msgspec.structs import replace

from dixit_client import Client, RefusedError, apply, new_token
from dixit_schemas import commands as c
from dixit_schemas.replies import Accepted
from dixit_schemas.rules import RuleChoices
from dixit_schemas.views import View


class Table:
    """`told` holds every answer to each command id: an `Accepted`, or a refusal's code.

    `waits` holds when each command was first sent and when it was answered, and `heard` when each
    event came on the feed, by `time.time`.
    """

    def __init__(self, clients: Sequence[Client], seed: int, pace: float) -> None:
        self.game: str | None = None
        self.told: dict[str, list[Accepted | str]] = {}
        self.waits: list[tuple[float, float]] = []
        self.heard: dict[int, float] = {}
        self.seen: View | None = None
        self._clients = clients
        self._chance = random.Random(seed)
        self._pace = pace
        self._tokens: dict[str | None, str] = {}

    async def play(self) -> None:
        owner, pick = new_token(), self._chance.choice
        preset, seats = pick([("classic", 4), ("classic", 5), ("modern", 3), ("odyssey", 7)])
        seconds = pick([None, None, 4])
        rules = RuleChoices(preset, target_score=12, submit_seconds=seconds, vote_seconds=seconds)
        self.game = (await self._must(c.CreateGame(rules), owner)).game
        for seat in range(seats):
            token = new_token()
            self._tokens[(await self._must(c.JoinGame(f"P{seat}"), token)).player] = token
        await self._must(c.StartGame(), owner)

        async with (
            asyncio.TaskGroup() as moves,
            aclosing(pick(self._clients).events(self.game)) as feed,
        ):
            step = None
            async for event in feed:
                self.heard[event.number] = time.time()
                view = self.seen = apply(self.seen, event)
                if view.awaited and step != (step := (view.round, view.phase)):
                    for player in view.awaited:
                        moves.create_task(self._act(player, view))

    async def _act(self, player: str, public: View) -> None:
        await asyncio.sleep(self._chance.uniform(0, self._pace))
        token, pick = self._tokens[player], self._chance.choice
        view = await pick(self._clients).view(public.game, token)
        assert view.number >= public.number, "a view is older than the feed"
        if (view.round, view.phase) != (public.round, public.phase):
            return
        moves: list[c.Move]
        if view.phase == "clue":
            moves = [c.GiveClue(view.round, pick(view.hand), "a clue")]
        elif view.phase == "submit":
            moves = [c.SubmitCard(view.round, card) for card in view.hand]
        else:
            moves = [c.CastVote(view.round, card) for card in view.table if card not in view.played]
        # Sometimes one more than the rules allow, all at once: exactly one must be refused.
        allowed = view.rules.decoys_for(len(view.players)) if view.phase == "submit" else 1
        self._chance.shuffle(moves)
        await asyncio.gather(*(self._send(m, token) for m in moves[: allowed + pick([0, 0, 0, 1])]))

    async def _must(self, command: c.CreateGame | c.GameCommand, token: str) -> Accepted:
        answer = await self._send(command, token)
        assert isinstance(answer, Accepted), f"{command} was refused: {answer}"
        return answer

    async def _send(self, command: c.CreateGame | c.GameCommand, token: str) -> Accepted | str:
        """Now and then a command goes twice at once, by two ways, as from a second device."""
        id = secrets.token_hex(8)
        command = replace(command, id=id)

        async def through(client: Client) -> Accepted | str:
            try:
                if isinstance(command, c.CreateGame):
                    return await client.create(command, token)
                return await client.send(str(self.game), command, token)
            except RefusedError as error:
                if error.retryable:
                    raise
                return error.code

        ways = self._chance.sample(self._clients, self._chance.choice([1, 1, 1, 1, 2]))
        sent = time.time()
        self.told[id] = await asyncio.gather(*map(through, ways))
        self.waits.append((sent, time.time()))
        return self.told[id][0]
