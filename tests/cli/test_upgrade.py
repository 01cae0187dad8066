import signal
import subprocess
import sys
from base64 import b64decode
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from dixit_bus.jetstream.server import connected
from dixit_cli.supervisor import stream_copy, upgrade
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.nats_process import Launcher
from dixit_cli.supervisor.nats_program import find_program
from dixit_cli.supervisor.store import Store
from dixit_client import Client, RefusedError
from tests.support.command import Command
from tests.support.folders import messages_in, newest_block, opened, overwrite, streams_in, unpack
from tests.support.hosts import Up
from tests.support.party import Party
from tests.support.waiting import PATIENCE


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize("name", ["stopped", "crashed"])
async def test_a_folder_of_the_first_release_opens_whole_and_stays_so_through_a_crash(
    tmp_path, name
):
    streams = unpack(name, tmp_path)["streams"]
    before = files_in(tmp_path / "jetstream")
    for _ in range(2):
        async with opened(tmp_path, crash=True) as nc:
            assert await streams_in(nc, streams) == streams
    (kept,) = tmp_path.glob("jetstream.*")
    assert files_in(kept) == before
    assert Store(Folder(tmp_path)).record.losses == ()


async def test_the_old_store_with_its_deleted_games_goes_after_a_week_unless_renamed(tmp_path):
    streams = unpack("stopped", tmp_path)["streams"]
    async with opened(tmp_path):
        pass
    (kept,) = tmp_path.glob("jetstream.*")
    until = datetime.strptime(f"{kept.name}Z", "jetstream.until-%Y%m%d-%H%M%S%z")
    assert timedelta(days=6) < until - datetime.now(UTC) <= timedelta(days=7)

    due = kept.rename(tmp_path / f"jetstream.until-{until - timedelta(days=7):%Y%m%d-%H%M%S}")
    (renamed := due.with_name(f"{due.name}.mine")).mkdir()
    async with opened(tmp_path) as nc:
        assert await streams_in(nc, streams) == streams
    assert list(tmp_path.glob("jetstream.*")) == [renamed]


async def test_up_plays_on_in_such_a_folder_and_deleted_games_stay_deleted(tmp_path):
    held = unpack("crashed", tmp_path)
    with Up(tmp_path) as up:
        async with aiohttp.ClientSession(up.url) as http:
            assert (await http.get("/api/tournaments/K7M2QX9D4TRW")).status == 404
        name, secret = held["adapter"].split(":")
        async with Client.nats(f"nats://{name}:{secret}@{up.server.shown}") as adapter:
            assert await adapter.ready()
        async with connected(up.server) as nc:
            client = Client.on(nc, "tests", patience=PATIENCE)
            for game in held["games"].values():
                assert (await client.view(game["game"])).number >= game["number"]
            for game in held["deleted"]:
                with pytest.raises(RefusedError, match="no game"):
                    await client.view(game)
            party = await Party.seat(client, deck="plain", target_score=4)
            assert (await party.finish()).ending == "target_score"


KILLED_AFTER = """
import os, sys
from dixit_cli.main import main
from dixit_cli.supervisor import stream_copy, upgrade

module, step = globals()[sys.argv[1]], sys.argv[2]
real = getattr(module, step)

def then_die(*arguments):
    async def later(work):
        await work
        os.kill(os.getpid(), 9)

    if work := real(*arguments):
        return later(work)
    os.kill(os.getpid(), 9)

setattr(module, step, then_die)
main(["games", "--data", sys.argv[3]])
"""


@pytest.mark.parametrize(
    "step",
    ["stream_copy.copy", "stream_copy.are_alike", "upgrade._seal", "upgrade._set_aside"],
)
async def test_a_kill_after_any_step_of_the_upgrade_loses_nothing(tmp_path, step):
    streams = unpack("crashed", tmp_path)["streams"]
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER, *step.split("."), tmp_path])
    assert killed.returncode == -signal.SIGKILL
    async with opened(tmp_path) as nc:
        assert await streams_in(nc, streams) == streams
    assert len(list(tmp_path.glob("jetstream.*"))) == 1


async def test_a_copy_that_differs_is_not_switched_to(tmp_path, monkeypatch):
    unpack("stopped", tmp_path)
    before, copy = files_in(tmp_path / "jetstream"), stream_copy.copy

    async def drop_a_commit(source, target, name):
        await copy(source, target, name)
        if name == "DIXIT_GAMES":
            first = (await messages_in(target, name))[0][0]
            await stream_copy.ask(target, f"STREAM.MSG.DELETE.{name}", {"seq": first["seq"]})

    monkeypatch.setattr(stream_copy, "copy", drop_a_commit)
    error = await Command(DIXIT_DATA=tmp_path)("games", code=1)
    assert "DIXIT_GAMES differs. Nothing was changed." in error.stderr
    assert files_in(tmp_path / "jetstream") == before
    assert not list(tmp_path.glob("jetstream.*"))


async def test_too_little_space_for_the_copy_is_said_before_anything_is_done(tmp_path, monkeypatch):
    unpack("stopped", tmp_path)
    monkeypatch.setattr(upgrade, "LEAST_FREE_BYTES", 2**60)
    assert "of free space, and there is" in await Command(DIXIT_DATA=tmp_path).error("games")
    assert not list(tmp_path.glob("jetstream.*"))


async def test_a_torn_folder_keeps_its_whole_commits_and_its_deletions(tmp_path):
    unpack("crashed", tmp_path / "whole")
    async with opened(tmp_path / "whole") as nc:
        whole, _ = await messages_in(nc, "DIXIT_GAMES")
    unpack("crashed", tmp_path / "torn")
    block = newest_block(tmp_path / "torn")
    overwrite(block, -1000, bytes(1000))
    overwrite(block, -8000, bytes(1000))
    left = block.read_bytes()
    intact = [message for message in whole if b64decode(message["data"]) in left]
    async with opened(tmp_path / "torn") as nc:
        kept, _ = await messages_in(nc, "DIXIT_GAMES")
    # A commit may be whole while its record's header or checksum is not.
    assert all(message in intact for message in kept)
    assert len(intact) - 3 <= len(kept) < len(whole)
    (loss,) = Store(Folder(tmp_path / "torn")).record.losses
    assert loss.damaged_bytes["DIXIT_GAMES"] >= 2000


async def test_a_folder_that_the_first_release_wrote_on_this_server_opens_too(tmp_path):
    streams = unpack("stopped", tmp_path)["streams"]
    # That release simply started the newer server on the files, whichever had written them.
    async with Launcher(find_program(), Folder(tmp_path), 2).server(Folder(tmp_path)):
        pass
    for _ in range(2):
        async with opened(tmp_path, crash=True) as nc:
            assert await streams_in(nc, streams) == streams


async def test_no_command_opens_a_folder_with_an_older_server_than_wrote_it(tmp_path):
    async with opened(tmp_path):
        pass
    program, store = find_program(), Store(Folder(tmp_path))
    assert store.record.server == program.version
    store.update(server=(2, 99, 0))
    command = Command(DIXIT_DATA=tmp_path, DIXIT_NATS_SERVER=program.path)
    for arguments in ["games"], ["backup", tmp_path / "copy.gz"], ["adapter", "list"], ["up"]:
        assert "name 2.99.0 or later" in await command.error(*arguments)
