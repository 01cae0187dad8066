"""One bit flips in NATS's own files while it is stopped."""

import asyncio
from contextlib import closing
from types import SimpleNamespace

import pytest
from msgspec import json

from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_bus.store.game_log import GameLog, archive_subject
from dixit_bus.store.objects import Objects
from dixit_bus.store.policy import read_policy, write_policy
from dixit_client import Client, RefusedError
from dixit_operator.backup.locations import places
from dixit_schemas.policy import Policy
from dixit_tournament import store as tournaments
from tests.operator.hosts import cli, cli_json, commits_of, put_games, stored_games
from tests.support.hosts import Stack
from tests.support.nats import LocalNats
from tests.support.waiting import PATIENCE

CUP = "CNNBF9EAX6JM"


async def fill(nc):
    """The games by what will befall them, and the messages to damage, each with its stream."""
    await layout.prepare(nc)
    log, place = GameLog(nc), places(nc)
    names = ["end", "middle", "lost", "cut", "entry", "sound"]
    games = dict(zip(names, await put_games(nc, len(names), "playing"), strict=True))
    [games["archived"]] = await put_games(nc, 1)
    await log.move_to_archive(games["archived"])
    await write_policy(nc, Policy(max_live_games=9))
    await place["tournament"].stream.append(place["tournament"].subject(CUP), b'{"a":"commit"}')
    await place["chat"].stream.append(place["chat"].subject(games["sound"]), b'{"a":"message"}')
    await Objects(nc).put("picture/abc", b"a picture")
    # This is what NATS does with damage that it finds after a crash.
    await log.stream.purge(log.subject(games["lost"]))
    await log.stream.delete((await log.last(games["cut"])).sequence)
    return SimpleNamespace(**games), [
        (layout.GAMES, await log.last(games["end"])),
        (layout.GAMES, (await log.read(games["middle"]))[3]),
        (layout.ARCHIVE, await log.archive.last(archive_subject(games["archived"]))),
        (layout.SETTINGS, await place["setting"].stream.last("dixit.settings.policy")),
        (layout.TOURNAMENTS, await place["tournament"].stream.next(">", 1)),
        (layout.CHAT, await place["chat"].stream.next(">", 1)),
        (layout.DECKS, await Objects(nc).stream.at(1)),
        (layout.LIVE, await log.index.streams["live"].last(f"*.*.*.*.{games['entry']}")),
    ]


@pytest.fixture
async def damaged(tmp_path):
    with closing(LocalNats(tmp_path / "nats")) as nats:
        async with connected(Server(nats.url)) as nc:
            games, doomed = await fill(nc)
        nats.process.terminate()
        nats.process.wait()
        for stream, message in doomed:
            [block] = tmp_path.glob(f"nats/jetstream/*/streams/{stream}/msgs/*.blk")
            content = bytearray(block.read_bytes())
            start = content.index(message.data, content.index(message.subject.encode()))
            content[start + 3] ^= 1
            block.write_bytes(content)
        nats.start()
        async with connected(Server(nats.url)) as nc:
            on_it = "--nats", nats.url, "--data", tmp_path
            yield SimpleNamespace(nats=nats, nc=nc, games=games, on_it=on_it)


async def test_what_is_damaged_is_unreadable_and_never_missing(damaged, tmp_path):
    games, client = damaged.games, Client.on(damaged.nc, "tests", patience=PATIENCE)

    async def outcome(game):
        try:
            return (await client.view(game)).game
        except RefusedError as error:
            return error.code

    with pytest.raises(Unreadable):
        await read_policy(damaged.nc)
    with pytest.raises(Unreadable):
        await tournaments.load(damaged.nc, CUP)
    assert "is damaged" in (await cli("policy", "--reset", *damaged.on_it)).stderr
    with closing(Stack(damaged.nats, tmp_path, ["game"])):
        hurt = games.end, games.middle, games.archived, games.lost, games.entry
        assert await asyncio.gather(*map(outcome, hurt)) == ["unreadable"] * 5
        assert await outcome(games.sound) == games.sound
        assert await outcome("K7M2QX9D4TRW") == "no_such_game"
        said = await client.say(games.sound, "still here", name="Fay")
        assert await client.chat(games.sound) == [said]
    for game in games.end, games.lost:
        assert "no game" not in (await cli("export", game, *damaged.on_it)).stderr
    assert "could lose moves" in (await cli("repair", games.middle, *damaged.on_it)).stderr


async def test_a_backup_names_what_it_lacks_and_fails_and_keeps_the_rest(
    damaged, store, on_store, tmp_path
):
    games, file = damaged.games, tmp_path / "backup.gz"
    file.write_bytes(b"last night's")
    result = await cli("backup", file, "--force", *damaged.on_it)
    first_lost = commits_of("playing")[-1].number
    lacks = {
        "the setting policy",
        f"part of tournament {CUP}",
        f"part of game {games.end}",
        f"part of game {games.middle}",
        f"game {games.archived}",
        f"game {games.lost} from event 1 on",
        f"game {games.cut} from event {first_lost} on",
        f"part of the chat of game {games.sound}",
        "picture abc",
    }
    assert result.exit_code == 1 and file.read_bytes() == b"last night's"
    assert {line.strip() for line in result.stderr.splitlines()[1:-1]} == lacks

    rest = tmp_path / "backup.gz.incomplete"
    assert (await cli("restore", rest, "--check")).exit_code == 1
    assert set((await cli_json("restore", rest, *on_store))["lacks"]) == lacks
    assert set(await stored_games(store)) == {
        games.end,
        games.middle,
        games.cut,
        games.entry,
        games.sound,
    }


async def test_rebuild_mends_the_index_and_delete_says_what_it_cannot_remove(damaged):
    games, log = damaged.games, GameLog(damaged.nc)
    with pytest.raises(Unavailable, match="corrupt"):
        await log.archive.delete(1)
    report = json.decode((await cli("rebuild", "--json", *damaged.on_it)).stdout)
    assert set(report["unreadable"]) == {games.end, games.middle, games.archived}
    assert await log.index.get(games.entry)
    deleted = await cli("delete", games.end, "--yes", *damaged.on_it)
    assert deleted.exit_code == 1 and "NATS cannot remove" in deleted.stderr
