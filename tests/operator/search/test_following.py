"""Whatever happens to the games, the search says what one that is made afresh says."""

import asyncio
import shutil
import stat
from functools import partial

import pytest

from dixit_bus.clock import now
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_bus.store.game_log import GameLog
from dixit_cli.supervisor.folder import SEARCH, Folder
from dixit_cli.supervisor.search_upkeep import catch_up_if_due
from dixit_operator.maintenance.delete import delete_game
from dixit_operator.search import catching_up, opening, queries
from dixit_operator.search.database import FILE
from dixit_operator.search.queries import Wanted
from dixit_schemas import commands as c
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import derived_id
from dixit_schemas.tournament_events import TournamentCreated
from dixit_schemas.tournament_setup import Setup
from dixit_tournament import store as tournaments
from tests.operator.hosts import Crash, cli, cli_json, empty_store
from tests.operator.search.games import finished, put, table_of
from tests.support.going_back import lose_events


def everything(database):
    return {id: (listing, play) for id, listing, play in queries.whole(database, Wanted())}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "store" / SEARCH


@pytest.fixture
def events(store, folder, tmp_path):
    """Each game's number of events."""

    async def checked():
        kept = await opening.ask(store, folder, everything)
        shutil.rmtree(tmp_path / "afresh", ignore_errors=True)
        assert kept == await opening.ask(store, tmp_path / "afresh", everything)
        return {id: listing.game.events for id, (listing, _) in kept.items()}

    return checked


async def test_a_game_is_followed_move_by_move_into_the_archive(store, events):
    table, stored = table_of(), 0

    async def check():
        nonlocal stored
        id, stored = await put(store, "game", table, skip=stored), len(table.commits)
        assert await events() == {id: len(table.events)}
        return id

    await check()
    table.lay_cards()
    table.wait(5)
    table.vote("p2", "p1")
    await check()
    for voter in "p3", "p4":
        table.vote(voter, "p2")
    await check()
    table.do("p1", c.Explain(1, "why"))
    finished(table)
    id = await put(store, "game", table, skip=stored, archived=True)
    assert await events() == {id: len(table.events)}


async def test_deleted_games_leave_the_search_and_its_file(store, events, folder):
    games = [
        await put(store, name, finished(table_of(f"Quist {name}")), archived=name < "d")
        for name in "abcde"
    ]
    assert list(await events()) != []
    for name in "bdace":
        assert f"quist {name}".encode() in (folder / FILE).read_bytes()
        await delete_game(store, derived_id(name), now())
        games.remove(derived_id(name))
        assert set(await events()) == set(games)
        files = b"".join(file.read_bytes() for file in folder.iterdir())
        assert f"quist {name}".encode() not in files.lower()


async def test_imports_and_forks_appear_and_a_shorter_import_replaces_a_game(
    store, on_store, events
):
    table = table_of()
    id, short = await put(store, "game", table), len(table.events)
    export, stored = (await cli("export", id, *on_store)).stdout, len(table.commits)
    table.play_round()
    await put(store, "game", table, skip=stored)
    assert await events() == {id: len(table.events)}
    await delete_game(store, id, now())
    assert (await cli("import", "-", *on_store, input=export)).exit_code == 0
    fork = (await cli_json("fork", id, *on_store))["game"]
    assert await events() == {id: short, fork: short + 1}


async def test_a_lost_end_and_a_repair_are_followed(store, on_store, events):
    table, log = table_of(), GameLog(store)
    early = len(table.events)
    table.play_round()
    id = await put(store, "game", table)
    await events()
    await lose_events(store, id, early)
    assert await events() == {id: early}

    other = await put(store, "other", table := table_of())
    stored = len(table.commits)
    await log.stream.append(log.subject(other), b"no commit")
    table.play_round()
    await put(store, "other", table, skip=stored)
    assert (await events())[other] == early
    assert (await cli("repair", other, *on_store)).exit_code == 0
    assert (await events())[other] == len(table.events)


async def test_a_restore_takes_the_search_back(store, on_store, tmp_path):
    async def listed(*target):
        return {game["game"] for game in (await cli_json("games", *target))["games"]}

    old = await put(store, "old", finished(table_of()), archived=True)
    await cli_json("backup", tmp_path / "backup.gz", *on_store)
    lost = await put(store, "lost", table_of())
    assert await listed(*on_store) == {old, lost}
    async with empty_store(tmp_path / "second") as (nc, (_, url, *_)):
        same_folder = "--nats", url, *on_store[2:]
        await cli_json("restore", tmp_path / "backup.gz", *same_folder)
        new = await put(nc, "new", finished(table_of()))
        assert await listed(*same_folder) == {old, new}


async def test_a_tournament_is_found_by_name_until_it_is_deleted(store, on_store):
    id, deck = derived_id("event"), DeckInfo("0" * 16, "test", 84, True)
    created = TournamentCreated("Coupe d'Été", Setup(), deck, "secret", "key")
    commit = Commit(FORMAT, 1, now(), "tournament", (created,))
    await tournaments.TournamentLog(store).append(id, commit, 0)
    game = await put(store, "table", table_of(), tournament=id)
    await put(store, "other", table_of())
    [found] = (await cli_json("games", "--event", "ete", *on_store))["games"]
    assert (found["game"], found["tournament_name"]) == (game, "Coupe d'Été")
    await tournaments.delete(store, id)
    assert (await cli_json("games", "--event", "ete", *on_store))["games"] == []


async def test_a_search_that_is_cut_short_goes_on_and_two_may_ask_at_once(
    store, events, folder, monkeypatch
):
    monkeypatch.setattr(catching_up, "_COMMITS_A_BATCH", 20)
    monkeypatch.setattr(catching_up, "_ARCHIVED_A_BATCH", 1)
    table = finished(table_of())
    games = {await put(store, str(n), table, archived=n < 2): len(table.events) for n in range(4)}
    shares = []

    def crash_after_a_batch(share):
        shares.append(share)
        if len(shares) % 2 == 0:
            raise Crash

    for _ in range(2):
        with pytest.raises(Crash):
            await opening.ask(store, folder, everything, crash_after_a_batch)
    assert shares[0] < shares[1] == shares[2] < shares[3]
    one, other = await asyncio.gather(*(opening.ask(store, folder, everything) for _ in range(2)))
    assert one == other
    assert await events() == games


async def test_the_file_is_private_and_is_made_again_when_spoiled_or_discarded(
    store, on_store, events, folder, monkeypatch
):
    id = await put(store, "game", table_of())
    await cli_json("games", *on_store)
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700

    async def spoil(start):
        whole = (folder / FILE).read_bytes()
        (folder / FILE).write_bytes(whole[:start].ljust(len(whole), b"\xff"))

    async def next_version():
        monkeypatch.setattr(opening, "VERSION", "next")

    rebuild = partial(cli_json, "rebuild", *on_store)
    for event in partial(spoil, 0), partial(spoil, 2**15), rebuild, next_version:
        await opening.ask(store, folder, lambda d: d.sql.executescript("DELETE FROM games"))
        assert await opening.ask(store, folder, everything) == {}
        await event()
        assert list(await events()) == [id]


async def test_the_host_catches_up_in_a_process_only_when_enough_has_happened(nats, tmp_path):
    server, folder = Server(nats.url), Folder(tmp_path / "data")
    async with connected(server) as nc:
        await layout.prepare(nc)
        await put(nc, "small", table_of())
        assert await catch_up_if_due(nc, server, folder, None) is None
        assert not folder.path.exists()
        await put(nc, "old", finished(table_of("Quist")), archived=True)
        done = await catch_up_if_due(nc, server, folder, None)
        assert b"quist" in (folder.path / SEARCH / FILE).read_bytes()
        await put(nc, "another", table_of())
        assert await catch_up_if_due(nc, server, folder, done) == done
        await delete_game(nc, derived_id("old"), now())
        await catch_up_if_due(nc, server, folder, done)
        assert b"quist" not in (folder.path / SEARCH / FILE).read_bytes()
