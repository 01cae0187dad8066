import asyncio
import gzip
import io
from contextlib import aclosing, closing, suppress
from itertools import count
from types import SimpleNamespace

import pytest

from dixit_adapters import token_files
from dixit_adapters.chat_secret import ChatSecret
from dixit_adapters.forum.state import State
from dixit_adapters.terminal.saved_seats import SavedSeat
from dixit_bus.clock import now
from dixit_bus.jetstream.server import connected
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.objects import Objects
from dixit_bus.store.policy import read_policy, write_policy
from dixit_bus.store.settings import Settings
from dixit_client import Client
from dixit_operator.backup.create import back_up, records
from dixit_operator.backup.file import Record, Writer
from dixit_operator.backup.locations import places
from dixit_operator.backup.restore import begin, check_file, fill, finish
from dixit_operator.maintenance.delete import delete_game
from dixit_operator.maintenance.janitor import sweep
from dixit_operator.maintenance.rebuild import rebuild
from dixit_operator.monitoring.instances import ask_instances, is_alive
from dixit_operator.whole_file import whole_file
from dixit_schemas.policy import Policy
from tests.operator.hosts import (
    DAY,
    Crash,
    cli,
    cli_json,
    crashing,
    empty_store,
    indexed_games,
    marks,
    put_game,
    put_games,
    stored_games,
)
from tests.support.hosts import Stack, Up, dixit_host
from tests.support.party import Party
from tests.support.table import NOON
from tests.support.waiting import PATIENCE, eventually


def file_of(found):
    file = io.BytesIO()
    writer = Writer(file, "a-test", NOON)
    for record in found:
        writer.add(record)
    writer.finish()
    return file


async def restore(nc, file):
    checked = check_file(file)
    await begin(nc, checked)
    rebuilt = await fill(nc, file, checked)
    await finish(nc, checked)
    return rebuilt


async def test_a_backup_under_load_restores_to_an_empty_folder_and_every_game_plays_on(
    kept_nc, kept_client, on_kept, tmp_path
):
    parties, file, backed_up = [], tmp_path / "backup.gz", asyncio.Event()

    async def play():
        while not backed_up.is_set():
            parties.append(party := await Party.seat(kept_client, target_score=4))
            await party.finish()

    async def archive():
        while not backed_up.is_set():
            await sweep(kept_nc, now() + DAY)

    waiting = await Party.seat(kept_client, target_score=4)
    await waiting.play_until("vote")
    await kept_client.say(waiting.game, "back soon", waiting.tokens["p1"])
    await write_policy(kept_nc, Policy(max_live_games=500))
    load = asyncio.gather(play(), play(), play(), archive())
    await eventually(lambda: len(parties) > 3)
    known = [waiting, *parties]
    accepted = {party.game: (await party.view()).number for party in known}
    summary = await cli_json("backup", file, *on_kept)
    backed_up.set()
    await load

    assert file.stat().st_mode & 0o777 == 0o600
    restored = await cli_json("restore", file, "--data", tmp_path / "new")
    assert restored["games"] == summary["games"] >= len(known)
    with Up(tmp_path / "new") as host:
        async with connected(host.server) as nc:
            client = Client.on(nc, "tests", patience=PATIENCE)
            assert await read_policy(nc) == Policy(max_live_games=500)
            assert [said.text for said in await client.chat(waiting.game)] == ["back soon"]
            assert (await client.games_page()).restored
            for party in known:
                events = accepted[party.game]
                before = await kept_client.history(party.game)
                assert (await client.history(party.game))[:events] == before[:events]
                stamps = [(await x.page(party.game, events)).follows for x in (client, kept_client)]
                assert stamps[0] == stamps[1] is not None
                party.client = client
            assert all(view.winners for view in await asyncio.gather(*map(Party.finish, known)))

            again = await cli("restore", file, "--data", host.folder)
            assert again.exit_code == 1 and "is running on this folder" in again.stderr


@pytest.mark.parametrize("moment", ["log begins", "log is half read", "log is read", "archive"])
async def test_games_that_move_or_go_during_a_backup_are_restored_whole_or_not_at_all(
    store, tmp_path, moment
):
    log = GameLog(store)
    early, *games, doomed = await put_games(store, 20)
    await log.move_to_archive(early)
    whole = await stored_games(store)
    commits = sum(map(len, whole.values())) - len(whole[early])
    when = {"log begins": 1, "log is half read": 100, "log is read": commits}
    found = []
    async with aclosing(records(store)) as copying:
        async for record in copying:
            found.append(record)
            if len(found) == when.get(moment, commits + 1):
                for game in games[::2]:
                    await log.move_to_archive(game)
                await delete_game(store, doomed, NOON)

    async with empty_store(tmp_path / "new") as (nc, _):
        assert (await restore(nc, file_of(found))).unreadable == {}
        restored = await stored_games(nc)
        assert set(await indexed_games(nc)) == set(restored)
    assert {doomed: whole[doomed]} | restored == whole
    assert check_file(file_of(found)).census.contents.games == len(restored)


async def test_a_backup_holds_more_pictures_than_a_server_allows_consumers(store):
    objects = Objects(store)
    pictures = {f"picture/{n}": b"%d" % n for n in range(1_010)} | {"picture/big": bytes(300_000)}
    for name, picture in pictures.items():
        await objects.put(name, picture)
    assert {r.name: r.data async for r in records(store) if r.kind == "deck"} == pictures
    assert (await store.jetstream().stream_info(objects.stream.name)).state.consumer_count == 0


async def test_a_tournament_in_a_backup_never_names_a_table_that_the_backup_lacks(store):
    tournaments, names = places(store)["tournament"], count()

    async def seat_a_table():
        game = await put_game(store, f"table {next(names)}", "playing")
        await tournaments.stream.append(tournaments.subject("CUP"), game.encode())

    await write_policy(store, Policy())
    await seat_a_table()
    found = []
    async for record in records(store):
        if not found or record.kind != found[-1].kind:
            await seat_a_table()
        found.append(record)
    named = {record.data.decode() for record in found if record.kind == "tournament"}
    assert len(named) == 2
    assert named <= {record.name for record in found if record.kind == "commit"}


def rewritten(whole, old, new):
    inside = gzip.decompress(whole)
    assert old in inside
    return gzip.compress(inside.replace(old, new, 1))


GOOD = file_of([Record("commit", "K7M2QX9D4TRW", b"%d" % n) for n in range(500)]).getvalue()
END = b'{"kind":"end","name":"","bytes":0}\n\n'
BAD_FILES = {
    "empty": (b"", "no dixit-host backup"),
    "text": (b"name,score\nDan,3\n", "no dixit-host backup"),
    "another gzip": (gzip.compress(b'{"some":"json"}\n'), "no dixit-host backup"),
    "half": (GOOD[: len(GOOD) // 2], "cut off"),
    "one byte short": (GOOD[:-1], "cut off"),
    "no end": (rewritten(GOOD, END, b""), "cut off"),
    "wrong checksum": (GOOD[:-8] + bytes(4) + GOOD[-4:], "damaged"),
    "two in one": (GOOD + GOOD, "damaged"),
    "a wildcard for a name": (rewritten(GOOD, b"K7M2QX9D4TRW", b">"), "damaged"),
    "a file outside the folder": (
        rewritten(GOOD, b'"commit","name":"K7M2QX9D4TRW"', b'"file","name":"../forum.json"'),
        "damaged",
    ),
    "a huge record": (rewritten(GOOD, b'"bytes":1}', b'"bytes":99999999999}'), "damaged"),
    "newer": (rewritten(GOOD, b'"version":2', b'"version":99'), "later release"),
    "newer games": (rewritten(GOOD, b'"log_format":1', b'"log_format":99'), "later release"),
}


@pytest.mark.parametrize("case", BAD_FILES)
async def test_a_bad_file_gets_a_clear_error_and_changes_nothing(tmp_path, case):
    content, said = BAD_FILES[case]
    (file := tmp_path / "backup.gz").write_bytes(content)
    result = await cli("restore", file, "--data", tmp_path / "new")
    assert result.exit_code == 1 and said in result.stderr
    assert not (tmp_path / "new").exists()


async def test_checking_a_file_needs_no_host_and_makes_none(tmp_path):
    (file := tmp_path / "backup.gz").write_bytes(GOOD)
    found = await cli_json("restore", file, "--check", "--data", tmp_path / "new")
    assert (found["games"], found["restored"]) == (1, False)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("archived", [False, True])
async def test_a_host_that_has_a_game_is_never_restored_over(store, on_store, tmp_path, archived):
    [game] = await put_games(store, 1)
    if archived:
        await GameLog(store).move_to_archive(game)
    (file := tmp_path / "backup.gz").write_bytes(GOOD)
    before = await marks(store)
    result = await cli("restore", file, *on_store)
    assert result.exit_code == 1 and "already has games" in result.stderr
    assert await marks(store) == before


async def test_an_empty_host_is_not_restored_under_a_running_service(store, on_store, tmp_path):
    async def scoring_is_up():
        return is_alive(await ask_instances(store, ["scoring"]), "scoring")

    (file := tmp_path / "backup.gz").write_bytes(GOOD)
    with closing(Stack(SimpleNamespace(url=on_store[1]), tmp_path, ["scoring"])):
        await eventually(scoring_is_up)
        result = await cli("restore", file, *on_store)
    assert result.exit_code == 1 and "scoring service is running" in result.stderr
    assert await stored_games(store) == {}


async def test_a_restore_that_crashed_keeps_services_away_until_it_is_repeated(store, tmp_path):
    first, _ = await put_games(store, 2)
    await put_games(store, 1, "playing")
    await GameLog(store).move_to_archive(first)
    await back_up(store, file := tmp_path / "backup.gz")
    (other := tmp_path / "other.gz").write_bytes(GOOD)

    async with empty_store(tmp_path / "new") as (nc, on_new):
        with file.open("rb") as opened:
            with crashing(nc, after=30), pytest.raises(Crash):
                await restore(nc, opened)
            served = dixit_host("serve", "scoring", *on_new)
            assert served.returncode == 1 and "Run `dixit-host restore` again" in served.stderr
            assert "Traceback" not in served.stderr
            others = "rebuild", "games", "status", "token", "policy", "deck list", "adapter list"
            for command in (
                ("restore", other),
                ("backup", tmp_path / "half.gz"),
                *map(str.split, others),
            ):
                assert "has not finished" in (await cli(*command, *on_new)).stderr
            for writes in count(1, 4):
                with crashing(nc, writes), suppress(Crash):
                    await restore(nc, opened)
                    break
                await nc.flush()
        assert await stored_games(nc) == await stored_games(store)
        assert (await cli_json("rebuild", *on_new))["written"] == 0


async def test_a_restore_that_is_taken_for_unfinished_loses_nothing_played_since(store, on_store):
    [game], log = await put_games(store, 1, "playing"), GameLog(store)
    await log.stream.delete((last := await log.last(game)).sequence)
    await rebuild(store)
    file = file_of([record async for record in records(store)])
    await log.stream.append(last.subject, last.data)
    archived, _ = await put_games(store, 2)
    await log.move_to_archive(archived)
    before = await stored_games(store)

    # As release 0.1.0 left it, if it was killed just as it began.
    await Settings(store).put("local.restoring", check_file(file).header)
    await restore(store, file)
    assert await stored_games(store) == before
    assert len((await cli_json("games", *on_store))["games"]) == 3


async def test_a_finished_restores_mark_that_came_back_stops_nothing_and_revives_no_game(
    store, on_store, tmp_path
):
    kept, deleted = await put_games(store, 2)
    await back_up(store, file := tmp_path / "backup.gz")
    # As release 0.1.0 left it, when NATS forgot that the mark had been purged.
    with file.open("rb") as opened:
        await Settings(store).put("local.restoring", check_file(opened).header)
    assert "has not finished" in (await cli("games", *on_store)).stderr
    await rebuild(store)
    await delete_game(store, deleted, NOON)

    assert "already has games" in (await cli("restore", file, *on_store)).stderr
    assert [found["game"] for found in (await cli_json("games", *on_store))["games"]] == [kept]


async def test_a_restore_brings_back_the_folders_seats_and_adapters_but_not_its_token(tmp_path):
    old, new, file = tmp_path / "old", tmp_path / "new", tmp_path / "backup.gz"
    for name in "discord", "gone":
        nats = (await cli_json("adapter", "add", name, "--data", old))["nats"]
    await cli("adapter", "revoke", "gone", "--data", old)
    token = (await cli_json("token", "--data", old))["token"]
    files = {
        "forum.json": State("K7M2QX9D4TRW", "a token", "markdown"),
        "league/week 2": State("CNNBF9EAX6JM", "another", "bbcode"),
        "seats/K7M2QX9D4TRW-1.json": SavedSeat("K7M2QX9D4TRW", "Dan", "a third", None),
        "discord-secret.json": ChatSecret("a fourth"),
    }
    for name, content in files.items():
        token_files.save(old / name, content)
    await cli_json("backup", file, "--data", old)

    said = (await cli("restore", file, "--data", new)).stdout
    assert "work again: discord." in said
    for name, content in files.items():
        assert token_files.load(new / name, type(content)) == content
        assert (new / name).stat().st_mode & 0o777 == 0o600
    assert (await cli_json("token", "--data", new))["token"] != token
    assert (await cli_json("adapter", "add", "more", "--data", new))["nats"] == nats


async def test_commands_that_need_a_running_host_name_an_unfinished_restore(tmp_path):
    (file := tmp_path / "backup.gz").write_bytes(GOOD)
    # The token cannot be written, which stops the restore just before its end.
    (tmp_path / "new" / "operator-token").mkdir(parents=True)
    assert (await cli("restore", file, "--data", tmp_path / "new")).exit_code == 1
    result = await cli("direct", "K7M2QX9D4TRW", "pause", "--data", tmp_path / "new")
    assert "Run `dixit-host restore` again" in result.stderr


async def test_a_backup_clears_what_a_killed_one_left_but_not_what_one_is_writing(store, tmp_path):
    folder = tmp_path / "backups"
    (abandoned := folder / ".monday.gz.k3j_9x1a.part").mkdir(parents=True)
    (abandoned / "monday.gz").write_bytes(GOOD[:100])
    with whole_file(folder / "tuesday.gz"):
        await back_up(store, folder / "wednesday.gz")
    assert sorted(path.name for path in folder.iterdir()) == ["tuesday.gz", "wednesday.gz"]


async def test_an_unreadable_game_is_kept_byte_for_byte_and_named(store, tmp_path):
    [game], log = await put_games(store, 1, "playing"), GameLog(store)
    await log.stream.append(log.subject(game), b"\xff\n\x00")
    await back_up(store, file := tmp_path / "backup.gz")
    async with empty_store(tmp_path / "new") as (nc, on_new):
        assert f"{game} is unreadable" in (await cli("restore", file, *on_new)).stdout
        assert await stored_games(nc) == await stored_games(store)


async def test_a_backup_that_fails_leaves_the_last_one_alone(store, on_store, tmp_path):
    await put_games(store, 1)
    (file := tmp_path / "backups" / "backup.gz").parent.mkdir()
    file.write_bytes(GOOD)
    assert "add --force" in (await cli("backup", file, *on_store)).stderr
    with crashing(store, after=1, at="ARCHIVE"), pytest.raises(Crash):
        await back_up(store, file)
    assert list(file.parent.iterdir()) == [file] and file.read_bytes() == GOOD


async def test_a_mistyped_folder_is_an_error_and_not_an_empty_backup(tmp_path):
    result = await cli("backup", tmp_path / "backup.gz", "--data", tmp_path / "typo")
    assert result.exit_code == 1 and "No host has kept games" in result.stderr
    assert list(tmp_path.iterdir()) == []
