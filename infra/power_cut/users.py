"""People who use a host, and remember all that it has promised them."""

import asyncio
import itertools
import json
import random
import secrets
from collections import Counter
from pathlib import Path

from nats.aio.client import Client as Nats
from PIL import Image

from dixit_bus.store.game_log import GameLog
from dixit_bus.store.log import Log
from dixit_client import Client, RefusedError, new_token
from dixit_deck.library.packing import built_ins
from dixit_deck.library.store import Library
from dixit_schemas import commands
from dixit_schemas import tournament_commands as t
from dixit_schemas.replies import Accepted
from dixit_schemas.tournament_setup import Setup
from dixit_tournament.store import TournamentLog
from infra.bench.rig import DIXIT_HOST
from infra.chaos.players import Table

_PICTURES = 30


class Users:
    def __init__(self, scratch: Path, folder: Path) -> None:
        self._scratch, self._folder = scratch, folder
        self._seeds = itertools.count()
        self._tables: list[Table] = []
        self._organised: list[tuple[str, str]] = []
        self._decks: list[str] = []
        self._credentials: list[str] = []
        self._deleted: list[str] = []

    @property
    def moves(self) -> list[tuple[str, str]]:
        return [
            (str(table.game), id)
            for table in self._tables
            for id, answers in table.told.items()
            if any(isinstance(answer, Accepted) for answer in answers)
        ]

    async def play(self, client: Client) -> None:
        while True:
            self._tables.append(table := Table([client, client], next(self._seeds), pace=0.2))
            await table.play()

    async def organise(self, client: Client) -> None:
        """A tournament of bots, with announcements until the power goes."""
        token, id = new_token(), secrets.token_hex(8)
        setup = Setup(table_size=4, turns_each=1, rounds=1, finish="none")
        created = await client.tournaments.create(t.CreateTournament("Open", setup, id=id), token)
        self._organised.append((created.tournament, id))

        async def send(kind: type, *fields: object) -> None:
            id = secrets.token_hex(8)
            await client.tournaments.send(created.tournament, kind(*fields, id=id), token)
            self._organised.append((created.tournament, id))

        await send(t.AddEntrants, tuple(t.NewEntrant(f"Bot {n}", bot=True) for n in range(8)))
        await send(t.StartRound)
        for number in itertools.count():
            await send(t.Announce, f"News {number}")
            await asyncio.sleep(0.1)

    async def operate(self, client: Client) -> None:
        """Add a deck and an adapter, and delete a game: any may be the last before a cut."""
        name = f"n{secrets.token_hex(4)}"
        (pictures := self._scratch / name).mkdir()
        for number in range(_PICTURES):
            colour = tuple(secrets.token_bytes(3))
            Image.new("RGB", (20, 30), colour).save(pictures / f"{number}.png")
        game = (await client.create(commands.CreateGame(), new_token())).game
        work = [
            ("deck", "add", pictures),
            ("delete", game, "--yes"),
            adding := ("adapter", "add", name, "--json"),
        ]
        said = {command: await self._command(*command) for command in random.sample(work, 3)}
        self._decks.append(name)
        self._credentials.append(json.loads(said[adding])["credentials"])
        self._deleted.append(game)

    async def check(self, nc: Nats, address: str) -> tuple[Counter[str], Counter[str]]:
        """How many promises of each kind were made, and how many the host has not kept."""
        library, games = Library(nc, built_ins()), GameLog(nc)
        kept = {
            "game_commands": await _are_stored(games, self.moves),
            "tournament_commands": await _are_stored(TournamentLog(nc), self._organised),
            "decks": [await _is_whole(library, name) for name in self._decks],
            "credentials": [await _lets_in(f"nats://{c}@{address}") for c in self._credentials],
            "deletions": [await games.last(game) is None for game in self._deleted],
        }
        made = Counter({kind: len(each) for kind, each in kept.items()})
        return made, Counter({kind: each.count(False) for kind, each in kept.items()})

    async def _command(self, *arguments: str | Path) -> bytes:
        command = [*DIXIT_HOST, *arguments, "--data", self._folder]
        process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        said, _ = await process.communicate()
        assert process.returncode == 0, f"{arguments} failed"
        return said


async def _are_stored(log: Log, accepted: list[tuple[str, str]]) -> list[bool]:
    stored = set()
    for id in {id for id, _ in accepted}:
        commits = map(log.decode, await log.read(id))
        stored |= {(id, commit.cause.id) for commit in commits if commit.cause}
    return [command in stored for command in accepted]


async def _is_whole(library: Library, name: str) -> bool:
    deck = await library.find(name)
    return deck is not None and all([await library.picture(deck, card.id) for card in deck.cards])


async def _lets_in(url: str) -> bool:
    try:
        async with Client.nats(url):
            return True
    except RefusedError:
        return False
