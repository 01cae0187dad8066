"""What is left is judged by the data folder's own bytes."""

import asyncio
import re
import zlib
from contextlib import suppress
from datetime import timedelta

import pytest
from msgspec import json

from dixit_adapters.terminal.saved_seats import SavedSeat
from dixit_bus.clock import now
from dixit_bus.jetstream.server import connected
from dixit_bus.store import layout
from dixit_bus.store.game_log import GameLog
from dixit_cli.supervisor import erasing, upgrade
from dixit_cli.supervisor.erasures import Erasures, wipe_if_due
from dixit_cli.supervisor.folder import Folder
from dixit_client import Client, new_token
from dixit_club.calls import Clubs
from dixit_operator.maintenance.delete import delete_game
from dixit_operator.search import opening
from dixit_schemas import club_commands as cc
from dixit_schemas import club_views as cv
from dixit_schemas import commands as c
from dixit_schemas import tournament_commands as tc
from dixit_schemas import tournament_views as tv
from tests.operator.hosts import Crash, indexed_games, put_games, stored_games
from tests.support.command import Command
from tests.support.folders import opened, unpack
from tests.support.hosts import Up
from tests.support.party import Party
from tests.support.tournaments import Event
from tests.support.waiting import PATIENCE, eventually

NAME = "Zéphyrine Quist"


def left_in(folder, *words):
    """Those of the words that are in any file, or in anything gzipped within one."""
    texts = []
    for file in filter(lambda path: path.is_file(), folder.rglob("*")):
        with suppress(FileNotFoundError):
            texts.append(raw := file.read_bytes())
            for start in re.finditer(b"\x1f\x8b\x08", raw):
                with suppress(zlib.error):
                    texts.append(zlib.decompressobj(31).decompress(raw[start.start() :]))
    return [word for word in words if any(word.encode() in text for text in texts)]


async def table_with(client, name, ref=None):
    party, token = await Party.seat(client, 0, start=False, target_score=5), new_token()
    party.joined = await client.send(party.game, c.JoinGame(name, ref, id="join"), token)
    party.tokens["p1"] = token
    for other in "Ruby", "Chris", "Kevin":
        token = new_token()
        party.tokens[(await client.send(party.game, c.JoinGame(other), token)).player] = token
    await party.direct(c.StartGame())
    return party


async def tell(party, player, clue, explanation):
    while (view := await party.play_until("clue")).storyteller != player:
        await party.play_until("vote")
    hand = (await party.view(player)).hand
    await party.send(player, c.GiveClue(view.round, hand[0], clue, explanation))


async def test_a_running_host_forgets_a_person_everywhere_and_plays_on(tmp_path):
    command = Command(DIXIT_DATA=tmp_path, DIXIT_NATS=None)
    with Up(tmp_path, "--no-fsync") as up:
        async with connected(up.server) as nc:
            client, clubs = Client.on(nc, "tests", patience=PATIENCE), Clubs(nc, "tests", PATIENCE)
            old, live = await table_with(client, NAME), await table_with(client, NAME, "user-4711")
            await tell(old, "p1", "an archived clue", None)
            ended = await old.finish()
            assert await GameLog(nc).move_to_archive(old.game)
            await tell(live, "p1", "a private clue", "a private reason")
            await client.say(live.game, "a private remark", live.tokens["p1"])
            await client.say(live.game, f"hello {NAME.lower()}!", live.tokens["p2"])
            assert (await command("fork", live.game)).stdout
            seat = SavedSeat(live.game, NAME, live.tokens["p1"], None)
            Folder(tmp_path).write("seats/saved.json", json.encode(seat))
            Folder(tmp_path).write("damaged/DIXIT_GAMES-0-1.blk", NAME.encode())

            event, owner = await Event(client.tournaments).create(people=3), new_token()
            entrant = tc.NewEntrant("Zef Q", {"Email": "zq@example.org"})
            await client.tournaments.enter(event.id, [entrant], event.token)
            club = (await clubs.create(cc.CreateClub("Tuesdays"), owner)).club
            await clubs.send(club, cc.AddEvening(event.id, event.token), owner)
            await event.send(tc.StartRound())
            table = await event.party(client, *await event.tables())
            await event.send(tc.EditEntrant("Zef Q", NAME))
            await event.send(tc.Penalise(NAME, 1, "a private offence"))
            await event.send(tc.Announce(f"Would {NAME} come to the desk"))

            async def members():
                return (await clubs.read(club, cv.MembersPage, cc.ClubQuery(owner))).rows

            async def all_are_members():
                return len(await members()) == 4

            await eventually(all_are_members)
            words = NAME, NAME.lower(), "Zef Q", "zq@example", "user-4711", "an archived clue"
            words += "private clue", "private reason", "private remark", "private offence"
            assert len((await command.json("games", "--player", NAME))["games"]) == 3
            assert left_in(tmp_path / "search", "zephyrine", "private clue") != []
            words += ("zephyrine",)
            assert left_in(tmp_path, *words) == list(words)
            stamp = (await client.page(live.game)).stamp

            await command("erase", "--name", NAME, input="n\n", code=1)
            bystander = await Party.seat(client, target_score=30)
            said = []

            async def talk():
                while True:
                    text = f"line {len(said)}"
                    await client.say(bystander.game, text, bystander.tokens["p1"])
                    said.append(text)
                    await asyncio.sleep(0.2)

            talking = asyncio.create_task(talk())
            done = await command.json("erase", "--name", NAME.upper(), "--yes")
            before = len(said)
            await eventually(lambda: talking.done() or len(said) > before)
            assert talking.cancel()
            assert [x.text for x in await client.chat(bystander.game)][: len(said)] == said
            assert (len(done["people"]), done["still_named_in"]) == (3, [])
            assert left_in(tmp_path, *words) == []
            assert (await command.json("games", "--player", NAME))["games"] == []
            assert len((await command.json("games", "--player", "erased"))["games"]) == 4

            assert (await client.page(live.game)).stamp != stamp
            listed = {x.game: x async for x in client.games(now() - timedelta(hours=1))}
            assert listed[old.game].stamp == (await client.page(old.game)).stamp
            again = c.JoinGame(NAME, "user-4711", id="join")
            assert await live.send("p1", again) == live.joined
            assert [x.text for x in await client.chat(live.game)] == ["hello …!"]
            after = await old.view()
            assert [x.score for x in after.players] == [x.score for x in ended.players]
            assert after.players[0].name.startswith("Erased ")
            await asyncio.gather(live.finish(), table.finish())
            assert len(await event.ended()) == len(await event.rows(tv.LinksPage)) == 4
            assert [x.name.startswith("Erased ") for x in await members()].count(True) == 1
            for party in old, live, table:
                await command("verify", party.game)
            assert left_in(tmp_path, *words) == []


async def test_one_namesake_leaves_a_folder_of_the_first_release_through_any_crash(
    tmp_path, monkeypatch
):
    games = {name: x["game"] for name, x in unpack("crashed", tmp_path)["games"].items()}
    command = Command(DIXIT_DATA=tmp_path, DIXIT_NATS=None)
    async with opened(tmp_path) as nc:
        before, order = await stored_games(nc), list(await indexed_games(nc))
        name = (await GameLog(nc).index.get(games["live"])).players[0]

    def crash(*_):
        raise Crash

    chosen = games["live"], games["archived"]
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(erasing, "_rename_saved_seats", crash)
        await command("erase", "--name", name, "--yes", *(f"--in={game}" for game in chosen))
    finish = upgrade.finish_switch
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(upgrade, "finish_switch", lambda x: finish(x) if x.path.exists() else crash())
        await command("games")
    assert not (tmp_path / "jetstream" / "HOST").exists()

    async with opened(tmp_path) as nc:
        after = await stored_games(nc)
        assert sorted(await indexed_games(nc)) == sorted(order)
    assert {game for game in before if before[game] != after[game]} == set(chosen)
    assert not any(json.encode(name) in data for game in chosen for data in after[game])
    assert left_in(tmp_path / "erasures", name) == []
    assert list(tmp_path.glob("jetstream.*")) == []

    assert left_in(tmp_path, f'"{name}"')
    await command("erase", "--name", name, "--yes")
    assert left_in(tmp_path, f'"{name}"') == []


async def test_what_is_deleted_is_wiped_at_a_quiet_moment_after_a_day(tmp_path):
    erasures = Erasures(Folder(tmp_path))
    async with opened(tmp_path) as nc:
        await layout.prepare(nc)
        kept, gone = await put_games(nc, 2)
        (awake,) = await put_games(nc, 1, "voted")
        await opening.ask(nc, tmp_path / "search", lambda _: None)
        await delete_game(nc, gone, now())
        await wipe_if_due(nc, erasures, now() + timedelta(days=27))
        await delete_game(nc, awake, now())
        await wipe_if_due(nc, erasures, now() + timedelta(hours=23))
        assert not erasures.are_waiting()
        await wipe_if_due(nc, erasures, now() + timedelta(hours=25))
    assert left_in(tmp_path, kept, gone) == [kept, gone]
    async with opened(tmp_path) as nc:
        await wipe_if_due(nc, erasures, now() + timedelta(days=99))
        assert not erasures.are_waiting()
    assert left_in(tmp_path, kept, gone, awake) == [kept]


async def test_it_refuses_a_server_whose_files_it_cannot_reach(bare):
    assert "nothing was erased" in await bare.error("erase", "--name", NAME, "--yes")
