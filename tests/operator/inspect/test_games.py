import random
from datetime import timedelta

from dixit_bus.clock import now
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_bus.store.index import Index
from dixit_operator.inspect.search import Wanted, find
from dixit_schemas.ids import derived_id
from dixit_schemas.listing import IndexEntry

TOURNAMENT = derived_id("a tournament")


def entry(number, hours_ago, state="ended", players=("Dan",), tournament=None):
    time = now() - timedelta(hours=hours_ago)
    id = derived_id(str(number))
    return IndexEntry(id, state, time, time, 1, 0, False, players=players, tournament=tournament)


async def fill(nc, entries):
    await layout.prepare(nc)
    for one in entries:
        await Index(nc).put(one)


async def test_games_are_filtered_by_state_player_tournament_and_age(nats, bare):
    entries = [
        entry(0, 0.5, "playing", ("Dan", "Élodie \x1b[2J")),
        entry(1, 3, "paused", tournament=TOURNAMENT),
        entry(2, 30, players=("Ruby", "ÉLODIE")),
        entry(3, 80, "lobby"),
    ]
    async with connected(Server(nats.url)) as nc:
        await fill(nc, entries)

    async def listed(*options):
        games = [game["game"] for game in (await bare.json("games", *options))["games"]]
        return [[one.game for one in entries].index(game) for game in games]

    assert await listed() == [0, 1, 2, 3]
    assert await listed("--state", "ended", "--state", "lobby") == [2, 3]
    assert await listed("--player", "élo") == [0, 2]
    assert await listed("--player", "elodie") == [0, 2]
    assert await listed("--tournament", TOURNAMENT.lower()) == [1]
    assert await listed("--newer-than", "2d", "--older-than", "1h") == [1, 2]
    assert await listed("--player", "nobody") == []
    shown = await bare("games", "--limit", 1)
    assert "playing  30 min ago" in shown.stdout
    assert "\x1b" not in shown.stdout
    assert "There are more" in shown.stderr
    assert "such as 30d" in (await bare("games", "--newer-than", "soon", code=2)).stderr


async def test_the_latest_games_are_found_in_whatever_order_they_were_indexed(nats):
    entries = [entry(n, n, players=("Rare" if n % 97 == 0 else "Dan",)) for n in range(700)]
    async with connected(Server(nats.url)) as nc:
        await fill(nc, random.Random(1).sample(entries, len(entries)))
        for wanted in (Wanted(), Wanted(player="rare"), Wanted(before=entries[400].updated)):
            matching = [one.game for one in entries if wanted.matches(one)]
            for limit in (1, 8, 300, None):
                found = await find(Index(nc), wanted, limit)
                assert [one.game for one in found.games] == matching[:limit]
                assert found.more == (len(matching) > len(found.games))
