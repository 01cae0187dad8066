"""A store that is damaged while the host is down."""

import json
from base64 import b64decode

import pytest

from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_bus.store.index import Index
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.store import Store
from tests.operator.hosts import put_games
from tests.support.command import Command
from tests.support.folders import messages_in, newest_block, opened, overwrite
from tests.support.waiting import eventually

# A record is its length, sequence, time and subject's length, the subject, the data, a checksum.
BEFORE_SUBJECT, AFTER_DATA = 22, 8


async def filled(folder, crash):
    """Eight games. Returns their ids, and each commit with the bytes that it takes in the block."""
    async with opened(folder, crash) as nc:
        await layout.prepare(nc)
        games = await put_games(nc, 8, "paused")
        messages, last = await messages_in(nc, layout.GAMES)
        store = Store(Folder(folder))
        await eventually(lambda: store.record.last_sequences.get(layout.GAMES) == last)
    commits, start = [], 0
    for message in messages:
        size = BEFORE_SUBJECT + len(message["subject"]) + len(b64decode(message["data"]))
        commits.append((message, range(start, start := start + size + AFTER_DATA)))
    assert start == newest_block(folder).stat().st_size
    return games, commits


@pytest.mark.parametrize(
    ("crash", "from_end", "damage"),
    [
        pytest.param(True, 4096, bytes(4096), id="a torn tail"),
        pytest.param(False, 12_000, bytes(4096), id="a hole after a clean stop"),
        pytest.param(True, 12_000, b"\xff", id="one wrong byte after a crash"),
    ],
)
async def test_every_whole_commit_is_kept_the_loss_is_told_and_new_ones_can_be_read(
    tmp_path, capsys, crash, from_end, damage
):
    _, commits = await filled(tmp_path, crash)
    overwrite(newest_block(tmp_path), -from_end, damage)
    start = commits[-1][1].stop - from_end
    whole = [m for m, place in commits if place.stop <= start or place.start >= start + len(damage)]
    lost = sum(len(place) for message, place in commits if message not in whole)

    async with opened(tmp_path, crash=True) as nc:
        assert (await messages_in(nc, layout.GAMES))[0] == whole
        added = await Stream(nc, layout.GAMES).append("dixit.log.game.0.NEW", b"new")
        assert (await Stream(nc, layout.GAMES).at(added)).data == b"new"
    told = f"{lost:,} damaged bytes in DIXIT_GAMES"
    assert told in capsys.readouterr().err

    async with opened(tmp_path) as nc:
        assert (await messages_in(nc, layout.GAMES))[0][:-1] == whole
    assert not capsys.readouterr().err
    status = await Command(DIXIT_DATA=tmp_path, COLUMNS=200)("status", code=1)
    assert status.stdout.count(told) == 1


async def test_commits_that_vanish_whole_are_counted_and_their_games_named(tmp_path):
    games, commits = await filled(tmp_path, crash=True)
    theirs = [place for message, place in commits if message["subject"].endswith(games[-1])]
    with newest_block(tmp_path).open("r+b") as block:
        block.truncate(theirs[0].start)
    status = await Command(DIXIT_DATA=tmp_path)("status", "--json", code=1)
    (loss,) = json.loads(status.stdout)["losses"]
    assert loss["missing_messages"] == {layout.GAMES: len(theirs)}
    assert loss["games"] == games[-1:]
    async with opened(tmp_path) as nc:
        assert await Index(nc).get(games[-1]) is None


async def test_one_wrong_byte_after_a_clean_stop_takes_no_move_back(tmp_path, capsys):
    _, commits = await filled(tmp_path, crash=False)
    overwrite(newest_block(tmp_path), commits[-1][1].stop - 30, b"\xff")
    before = newest_block(tmp_path).read_bytes()
    async with opened(tmp_path) as nc:
        added = await Stream(nc, layout.GAMES).append("dixit.log.game.0.NEW", b"new")
        assert (await Stream(nc, layout.GAMES).at(added)).data == b"new"
    assert newest_block(tmp_path).read_bytes().startswith(before)
    assert "is damaged" in capsys.readouterr().err
    status = await Command(DIXIT_DATA=tmp_path)("status", "--json", code=1)
    (loss,) = json.loads(status.stdout)["losses"]
    assert loss["damaged_bytes"] == {layout.GAMES: len(commits[-1][1])}


@pytest.mark.parametrize("name", ["embedded.json", "nats-server.conf", "jetstream/HOST/*.json"])
async def test_an_emptied_file_of_the_hosts_is_made_again(tmp_path, name):
    async with opened(tmp_path) as nc:
        await layout.prepare(nc)
        games = await put_games(nc, 1)
    (file,) = tmp_path.glob(name)
    file.write_bytes(b"")
    assert games[0] in (await Command(DIXIT_DATA=tmp_path)("games", "--all")).stdout
    assert json.loads(file.read_bytes())
