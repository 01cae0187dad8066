import asyncio
import secrets
from itertools import count

import pytest

from dixit_bus.errors import SetupError, Unavailable
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.index import Index
from dixit_client import RefusedError
from dixit_operator.inspect import game_file
from dixit_operator.maintenance import copy
from dixit_schemas import commands as c
from dixit_schemas.ids import derived_id
from tests.operator.tables import Logged, eventful, exported, history_of, voting
from tests.support.command import Command
from tests.support.party import Party
from tests.support.table import GAME


def new_id():
    return derived_id(secrets.token_hex())


def renamed(file, old, new):
    return file.replace(old.encode(), new.encode(), 1)


async def test_an_export_is_the_log_byte_for_byte_and_survives_an_import(
    client, nc, operator, bare
):
    party = await Party.seat(client)
    await party.play_until("vote", 2)
    file = (await operator("export", party.game)).stdout_bytes
    assert file.split(b"\n")[1:-1] == [stored.data for stored in await GameLog(nc).read(party.game)]

    done = await bare.json("import", "-", input=file)
    assert done == {
        "game": party.game,
        "events": (await party.view()).number,
        "state": "playing",
        "missing_deck": None,
    }
    assert (await bare("export", party.game)).stdout_bytes == file
    assert [game["game"] for game in (await bare.json("games"))["games"]] == [party.game]
    assert (await bare.json("verify", party.game))["deck_checked"]


async def test_an_imported_game_plays_on_under_its_old_tokens(client, operator):
    party = await Party.seat(client, turns_each=1)
    await party.play_until("vote")
    for player in (await party.view()).awaited:
        await party.move(player)
    await party.reach("clue")
    # As it stood when scoring was due, so that the import has to wake a service.
    lines = (await operator("export", party.game)).stdout_bytes.split(b"\n")
    due = next(place for place, line in enumerate(lines) if b"RoundScored" in line)
    before = game_file.read(b"\n".join(lines[:due]))
    party.game = new_id()
    await operator("import", "-", input=renamed(game_file.export(before), before.game, party.game))
    assert (await party.finish()).ending == "last_turn"
    await operator("verify", party.game)


async def test_an_import_never_goes_over_a_stored_or_archived_game(nats, bare):
    file = exported(eventful())
    await bare("import", "-", input=file)
    assert "already" in await bare.error("import", "-", input=exported(voting()))
    async with connected(Server(nats.url)) as nc:
        log = GameLog(nc)
        assert await log.move_to_archive(GAME)
        assert "already" in await bare.error("import", "-", input=file)
        assert await log.stream.last(log.subject(GAME)) is None
    assert (await bare("export", GAME)).stdout_bytes == file


async def test_a_bad_file_changes_nothing(nc, operator):
    id = new_id()
    file = exported(voting(), id)
    doctored = file.replace(b'"totals":{"p1":0', b'"totals":{"p1":9')
    bad = {
        "cut off": file[: file.rindex(b"\n", 0, -1) + 1],
        "not a game's export": b"name,score\n",
        "public record": game_file.record(history_of(eventful(), id)),
        "RoundScored": doctored,
    }
    for cause, content in bad.items():
        assert cause in await operator.error("import", "-", input=content)
    assert await GameLog(nc).last(id) is None
    assert await Index(nc).get(id) is None
    await operator("import", "-", "--unverified", input=doctored)
    await operator("verify", id, code=1)


async def test_an_import_says_when_the_deck_is_missing(operator):
    id = new_id()
    result = await operator("import", "-", input=exported(Logged(4), id))
    assert "lacks its deck, “test” (0000000000000000)" in result.stderr
    assert "lacks the game's deck" in (await operator("explain", id, code=1)).stdout


async def test_an_import_that_crashes_at_any_append_shows_nothing_and_can_be_repeated(
    nc, client, monkeypatch
):
    table = Logged(4)

    def crashing(write, writes, crash_at):
        async def instead(*arguments):
            if next(writes) == crash_at:
                raise Unavailable("crashed")
            return await write(*arguments)

        return instead

    for crash_at in range(len(table.commits) + 1):
        history, writes = history_of(table, new_id()), count()
        with monkeypatch.context() as patch, pytest.raises(Unavailable):
            for name in ("append", "put"):
                patch.setattr(Stream, name, crashing(getattr(Stream, name), writes, crash_at))
            await copy.store(nc, history)
        with pytest.raises(RefusedError):
            await type(client).on(nc, "tests", patience=0).view(history.game)
        await copy.store(nc, history)
        assert (await client.view(history.game)).number == len(table.events)


async def test_half_a_copy_is_explained_and_is_not_completed_from_another_file(nc, operator):
    id, log = new_id(), GameLog(nc)
    first = game_file.marked(history_of(Logged(4, seed=7)).messages[0])
    await log.stream.append(log.subject(id), first, 0)
    assert (await operator.json("explain", id, code=1))["state"] == "copying"
    assert "not finished" in await operator.error("export", id)
    assert "another file" in await operator.error("import", "-", input=exported(Logged(4), id))


async def test_of_two_racing_imports_one_wins_whole(nc):
    id = new_id()
    copies = [history_of(Logged(4, seed=seed), id) for seed in (1, 2)]
    results = await asyncio.gather(*(copy.store(nc, x) for x in copies), return_exceptions=True)
    assert {type(result) for result in results} == {type(None), SetupError}
    stored = [game_file.unmarked(message.data) for message in await GameLog(nc).read(id)]
    assert stored == copies[results.index(None)].messages


async def test_a_fork_plays_on_with_new_tokens_and_leaves_the_original_alone(client, operator):
    party = await Party.seat(client, turns_each=1)
    at = (await party.play_until("submit", 2)).number
    hand = (await party.view("p1")).hand
    original = await party.play_until("vote", 2)

    made = await operator.json("fork", party.game, "--at", at, "--url", "https://dixit.example/")
    fork = Party(client, made["game"], made["owner"]["token"])
    fork.tokens = {seat["player"]: seat["token"] for seat in made["seats"]}
    assert (
        made["seats"][0]["link"] == f"https://dixit.example/g/{fork.game}#token={fork.tokens['p1']}"
    )
    assert (await fork.view("p1")).hand == hand
    assert (await client.view(fork.game, party.tokens["p1"])).you is None
    await fork.direct(c.CallLastRound())
    end = await fork.finish()
    assert (end.ending, end.seed) == ("called", None)
    assert await party.view() == original
    await operator("verify", fork.game)
    assert "fork has no public record" in await operator.error("export", fork.game, "--public")
    assert (await operator.json("replay", fork.game))["table"]["seats"] == {}


async def test_a_fork_keeps_commits_whole_and_cannot_begin_after_the_end(bare):
    table = eventful()
    await bare("import", "-", input=exported(table))
    deal = next(commit for commit in table.commits if commit.service == "deck")
    assert (await bare.json("fork", GAME, "--at", deal.number))["at"] == deal.number + 1
    assert "a bot plays this seat" in (await bare("fork", GAME, "--at", deal.number)).stdout
    assert "is over" in await bare.error("fork", GAME)
    assert "events 1 to" in await bare.error("fork", GAME, "--at", 9999)


async def test_a_stopped_host_can_be_read(tmp_path):
    stopped = Command(DIXIT_NATS=None, DIXIT_DATA=tmp_path / "data")
    file = exported(voting())
    await stopped("import", "-", input=file)
    assert (await stopped("export", GAME)).stdout_bytes == file
    assert GAME in (await stopped("games")).stdout
    assert "Dan votes" in (await stopped("replay", GAME.lower())).stdout
    assert "true so far" in (await stopped("verify", GAME)).stdout
    assert "host is stopped" in (await stopped("explain", GAME, code=1)).stdout
    assert "host is stopped" in (await stopped("status", code=1)).stdout
    assert "No host is running" in await stopped.error("direct", GAME, "pause")
