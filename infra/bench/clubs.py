"""Clubs: python -m infra.bench.clubs [MEMBERS GAMES]

How well ratings recover known strengths, and how a very large club's pages and rebuild fare.
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Coroutine
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp
import psutil

from dixit_bus.connection import Connection
from dixit_bus.jetstream.server import connected
from dixit_bus.projection.rows import discard
from dixit_client import Client, new_token
from dixit_club.calls import Clubs
from dixit_club.files import joined
from dixit_club.ranking.ratings import LUCK as BETA
from dixit_club.ranking.ratings import Rating, rate
from dixit_schemas import club_commands as c
from dixit_schemas import club_views as v
from dixit_schemas import tournament_events as e
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import derived_id, key_of
from dixit_schemas.rules import RuleChoices
from dixit_schemas.subjects import OPERATOR
from dixit_schemas.tournament_commands import CorrectResult
from dixit_schemas.tournament_results import Score
from dixit_schemas.tournament_setup import Setup
from dixit_tournament.store import TournamentLog
from infra.bench.rig import Game, dixit_host

SEATS, ROUNDS, ENTRANTS = 5, 3, 100
# A score is a player's strength plus luck. Luck is the larger, as in Dixit.
STRENGTH, LUCK = 3, 5


class Recovered(NamedTuple):
    """`covered` is the share of true strengths that lie within the uncertainty that is shown."""

    correlation: float
    covered: float


def points(chance: random.Random, strength: float) -> int:
    return max(0, round(chance.gauss(20 + strength, LUCK)))


def tables(chance: random.Random, players: list[Any]) -> list[list[Any]]:
    order = chance.sample(players, len(players))
    return [order[first : first + SEATS] for first in range(0, len(order), SEATS)]


def spearman(one: list[float], other: list[float]) -> float:
    return statistics.correlation(*([sorted(xs).index(x) for x in xs] for xs in (one, other)))


def recovery(members: int, evenings: int, seed: int) -> list[Recovered]:
    """After each evening, on which everyone plays three games."""
    chance, ratings, found = random.Random(seed), dict[str, Rating](), []
    strengths = {str(n): chance.gauss(0, STRENGTH) for n in range(members)}
    for _ in range(evenings):
        seated = [table for _ in range(ROUNDS) for table in tables(chance, list(strengths))]
        games = [{id: points(chance, strengths[id]) for id in table} for table in seated]
        ratings |= {id: path[-1] for id, path in rate(ratings, games).items()}
        true, (mus, sigmas) = (
            list(strengths.values()),
            zip(*map(ratings.get, strengths), strict=True),
        )
        # On the model's scale, luck is its beta, and its logistic curve is 1.7 times as flat.
        scale, mean = 1.7 * BETA / LUCK, statistics.mean(true)
        errors = [abs(25 + scale * (x - mean) - mu) for x, mu in zip(true, mus, strict=True)]
        covered = statistics.mean(x <= 2 * sigma for x, sigma in zip(errors, sigmas, strict=True))
        found.append(Recovered(spearman(true, list(mus)), covered))
    return found


async def store_tournament(nc: Connection, number: int, people: dict[v.MemberName, float]) -> str:
    """The log of one that was played with boxes. Playing so many would take hours."""
    chance, id = random.Random(number), derived_id("evening", str(number))
    entrants = {f"e{n}": who for n, who in enumerate(chance.sample(list(people), ENTRANTS), 1)}
    setup = Setup(rounds=ROUNDS, finish="none", seed="seed", in_person=True)
    deck = DeckInfo("0" * 16, "box", 84, True)
    events: list[e.TournamentEvent] = [
        e.TournamentCreated(f"Evening {number}", setup, deck, id, "", 2)
    ]
    events += (
        e.EntrantAdded(x, who.name, key_of(x), member=who.member) for x, who in entrants.items()
    )
    for round in range(1, ROUNDS + 1):
        seated = tuple(map(tuple, tables(chance, list(entrants))))
        events.append(e.RoundSeated(round, "qualifying", seated, (), {SEATS: RuleChoices()}, None))
        for table, seats in enumerate(seated, 1):
            scores = tuple(Score(x, points(chance, people[entrants[x]])) for x in seats)
            events.append(e.TableFinished(round, table, scores))
    day = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=number)
    commit = Commit(FORMAT, 1, day, "tournament", (*events, e.TournamentEnded()))
    await TournamentLog(nc).append(id, commit, after=0)
    return id


def cpu_seconds(host: psutil.Process) -> float:
    return sum(sum(x.cpu_times()[:4]) for x in (host, *host.children(recursive=True)))


async def milliseconds(http: aiohttp.ClientSession, path: str) -> float:
    began = time.perf_counter()
    async with http.get(path, params={"quick": "true", "limit": 50}) as response:
        await response.read()
        assert response.status == 200, await response.text()
    return 1000 * (time.perf_counter() - began)


def spread(times: list[float]) -> str:
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"


class LargeClub:
    def __init__(self, nc: Connection, http: aiohttp.ClientSession, id: str) -> None:
        self.nc, self.http, self.id, self.api = nc, http, id, f"/api/clubs/{id}"
        self.service, self.client = Clubs(nc, OPERATOR, 600), Client.on(nc, OPERATOR, patience=600)
        self.people: dict[v.MemberName, float] = {}
        self.evenings: list[str] = []

    async def ratings(self) -> tuple[v.RatedMember, ...]:
        return joined("members", await self.service.pages(self.id, "members", c.ClubQuery())).rows

    async def enrol(self, members: int) -> None:
        await self.service.add(self.id, (c.Person(f"Member {n}") for n in range(members)))
        chance, names = (
            random.Random(0),
            (v.MemberName(x.member, x.name) for x in await self.ratings()),
        )
        self.people = {name: chance.gauss(0, STRENGTH) for name in names}

    async def grow(self, games: int) -> int:
        while len(self.evenings) * ROUNDS * ENTRANTS // SEATS < games:
            self.evenings.append(await store_tournament(self.nc, len(self.evenings), self.people))
            await self.service.send(self.id, c.AddEvening(self.evenings[-1]))
        return (await self.service.read(self.id, v.ClubView)).games

    async def while_browsing(self, work: Coroutine[Any, Any, Any]) -> str:
        began, working, times = time.perf_counter(), asyncio.create_task(work), []
        while not working.done():
            times.append(await milliseconds(self.http, f"{self.api}/members"))
            await asyncio.wait([working], timeout=1)
        await working
        return f"{time.perf_counter() - began:.1f} s. Pages meanwhile: {spread(times)}"

    async def rebuild(self) -> None:
        await discard(self.nc)
        await self.service.read(self.id, v.ClubView)

    async def correct(self) -> None:
        """The very first game, so that every later one is rated again. A table plays meanwhile."""
        game = await Game.start(Client.on(self.nc, "bench", patience=600))
        query = c.ClubQuery(tournament=self.evenings[0])
        last = (await self.service.read(self.id, v.ClubGamesPage, query)).rows[-1].seats[-1]
        await self.client.tournaments.send(self.evenings[0], CorrectResult(last.name, 1, 99, "x"))
        await asyncio.gather(self.service.read(self.id, v.ClubView), game.play(until_round=3))


async def measure(club: LargeClub, games: int, host: psutil.Process) -> None:
    for size in (games // 4, games // 2, games):
        played = await club.grow(size)
        if size == games:
            wrong = await club.ratings()
            print(f"A correction of the first game: {await club.while_browsing(club.correct())}")
            assert await club.ratings() != wrong
        before, cpu = await club.ratings(), cpu_seconds(host)
        took = await club.while_browsing(club.rebuild())
        cpu = 1000 * (cpu_seconds(host) - cpu) / played
        print(f"A rebuild of {played:,} games: {cpu:.2f} ms of CPU a game, {took}")
        assert await club.ratings() == before
    one, evening = before[0].member, club.evenings[0]
    pages = "", "/season", "/members", f"/members/{one}", "/evenings", f"/evenings/{evening}"
    for page in (*pages, "/games", f"/games?member={one}"):
        times = [await milliseconds(club.http, club.api + page) for _ in range(20)]
        print(f"{page or '/'}: {spread(times)}")


async def large_club(folder: Path, members: int, games: int) -> None:
    token = new_token()
    browser = partial(aiohttp.ClientSession, headers={"Authorization": f"Bearer {token}"})
    with dixit_host(folder, DIXIT_BOT_MODEL="off") as host:
        async with connected(host.nats) as nc, browser(host.url) as http:
            created = await Clubs(nc, OPERATOR, 600).create(c.CreateClub("Large"), token)
            club = LargeClub(nc, http, created.club)
            await club.enrol(members)
            await measure(club, games, psutil.Process(host.process.pid))
    with dixit_host(folder, DIXIT_BOT_MODEL="off") as host:
        async with browser(host.url) as http:
            print(f"The first page after a restart: {await milliseconds(http, club.api):.0f} ms")


def main(members: int = 5_000, games: int = 50_000) -> None:
    runs = [recovery(30, 24, seed) for seed in range(50)]
    for evenings in (1, 3, 12, 24):
        correlations, covered = zip(*(run[evenings - 1] for run in runs), strict=True)
        print(
            f"30 members, {ROUNDS * evenings} games each: rank correlation "
            f"{statistics.mean(correlations):.2f} (lowest of 50 clubs {min(correlations):.2f}), "
            f"{statistics.mean(covered):.0%} within their uncertainty"
        )
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(large_club(Path(folder), members, games))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
