import asyncio
import gzip
from contextlib import aclosing, closing, suppress
from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import aiohttp
import pytest
from msgspec import json
from msgspec.structs import replace

from dixit_bus.clock import now
from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store.game_log import GameLog, archive_subject
from dixit_bus.store.index import Index
from dixit_bus.store.policy import write_policy
from dixit_client import Bookmark, RefusedError, new_token
from dixit_operator.backup.locations import places
from dixit_operator.maintenance.delete import delete_game
from dixit_operator.maintenance.janitor import ARCHIVE_AFTER, KEEP_QUIET_GAMES, MARGIN, Swept, sweep
from dixit_schemas import commands as c
from dixit_schemas import subjects
from dixit_schemas.adapters import CaughtUp
from dixit_schemas.listing import GameDeleted
from dixit_schemas.policy import Policy
from tests.operator.hosts import (
    DAY,
    Crash,
    cli,
    cli_json,
    crashing,
    indexed_games,
    marks,
    put_game,
    put_games,
    stored_games,
)
from tests.support.hosts import Stack
from tests.support.party import Party
from tests.support.table import NOON
from tests.support.waiting import PATIENCE, eventually

SECOND = timedelta(seconds=1)
WEEK = 7 * 24 * 3600


async def in_the_log(nc):
    return {subject.rpartition(".")[2] for subject in await GameLog(nc).stream.subjects(">")}


async def archive(nc, game):
    async def is_done():
        await sweep(nc, now() + DAY)
        return game not in await in_the_log(nc)

    await eventually(is_done)


async def test_a_game_is_archived_once_it_can_take_no_afterword_and_nothing_is_dropped(store):
    await put_games(store, 1)
    unfinished = await put_games(store, 1, "playing") + await put_games(store, 1, "deserted")
    before = await stored_games(store)
    assert await sweep(store, NOON + ARCHIVE_AFTER - SECOND) == Swept()
    assert await sweep(store, NOON + ARCHIVE_AFTER) == Swept(archived=1)
    assert await sweep(store, NOON + 10_000 * DAY) == Swept()
    assert await in_the_log(store) == set(unfinished)
    assert await stored_games(store) == before


async def test_an_archived_game_reads_as_before_through_every_route(
    kept, kept_nc, kept_client, on_kept
):
    party = await Party.seat(kept_client, target_score=4)
    await kept_client.say(party.game, "well played", party.tokens["p2"])
    await party.finish()
    url, seat = f"{kept.url}/api/games/{party.game}", party.tokens["p1"]

    async def everything():
        async with aiohttp.ClientSession(raise_for_status=True) as http:
            seen = [
                await (await http.get(url + path, headers=headers)).read()
                for path in ("", "/events", "/events?after=9", "/chat")
                for headers in ({}, {"Authorization": f"Bearer {seat}"})
            ]
            async with http.ws_connect(f"{url}/socket") as socket:
                await socket.send_json({"type": "Hello", "token": seat})
                seen.append(await socket.receive_json())
        for command in "export", "replay", "verify":
            result = await cli(command, party.game, *on_kept)
            assert result.exit_code == 0
            seen.append(result.stdout)
        listed = [game async for game in kept_client.games(now() - DAY) if game.game == party.game]
        return [*seen, listed, await party.view("p3"), await kept_client.history(party.game)]

    async def is_listed_as_over():
        return not (await Index(kept_nc).get(party.game)).awake

    await eventually(is_listed_as_over)
    before = await everything()
    await archive(kept_nc, party.game)
    assert await everything() == before
    kept.kill("game")
    kept.start("game")
    kept.wait_until_ready()
    assert await everything() == before


async def test_the_id_of_an_archived_game_cannot_be_created_again(kept_nc, kept_client):
    owner, create = new_token(), c.CreateGame(id="again")
    first = await kept_client.create(create, owner)
    await kept_client.send(first.game, c.AbandonGame(), owner)
    await archive(kept_nc, first.game)

    assert await kept_client.create(create, owner) == first
    with pytest.raises(RefusedError) as refusal:
        await kept_client.create(replace(create, ref="another table"), owner)
    assert refusal.value.code == "id_reused"
    with pytest.raises(RefusedError) as refusal:
        await kept_client.send(first.game, c.JoinGame("Late"), new_token())
    assert refusal.value.code == "game_over"
    assert first.game not in await in_the_log(kept_nc)


async def test_a_crash_at_any_step_of_archiving_loses_nothing(store):
    for writes in count(1):
        [game] = await put_games(store, 1, at=NOON + writes * SECOND)
        before, crashed = await stored_games(store), True
        # The rebuild that indexed the game also sent the janitor back to the shelf's start.
        with crashing(store, writes + len(before) - 1), suppress(Crash):
            await sweep(store, NOON + DAY)
            crashed = False
        assert await stored_games(store) == before
        await sweep(store, NOON + DAY)
        assert await stored_games(store) == before
        assert game not in await in_the_log(store)
        if not crashed:
            break
    assert writes > 3
    assert (await marks(store))["DIXIT_ARCHIVE"][1] == writes


@pytest.mark.parametrize("state", ["ended", "archived", "deserted"])
async def test_a_crash_at_any_step_of_dropping_leaves_nothing_behind_in_the_end(store, state):
    await write_policy(store, Policy(keep_finished_seconds=WEEK, keep_deserted_seconds=WEEK))
    chat = places(store)["chat"]
    for writes in count(1):
        [game] = await put_games(store, 1, "deserted" if state == "deserted" else "ended")
        await chat.stream.append(chat.subject(game), b"{}")
        if state == "archived":
            await GameLog(store).move_to_archive(game)
        crashed = True
        with crashing(store, writes), suppress(Crash):
            await sweep(store, NOON + 8 * DAY)
            crashed = False
        await sweep(store, NOON + 8 * DAY)
        assert await stored_games(store) == await indexed_games(store) == {}
        assert await chat.stream.subjects(">") == []
        if not crashed:
            break
    assert writes > 3


async def test_janitors_that_race_archive_each_game_once(store):
    await put_games(store, 8)
    before = await stored_games(store)

    async def janitor():
        # One whose game is taken from under it waits for its next pass.
        with suppress(Unavailable):
            await sweep(store, NOON + DAY)

    await asyncio.gather(janitor(), janitor(), janitor())
    assert await in_the_log(store) == set()
    assert await stored_games(store) == before
    assert (await marks(store))["DIXIT_ARCHIVE"] == (8, 8)


async def test_an_idle_pass_asks_no_more_however_many_games_were_played(store):
    await write_policy(store, Policy(keep_finished_seconds=WEEK))

    async def requests_of_an_idle_pass():
        await sweep(store, NOON + DAY)
        with crashing(store, after=1) as sent:
            await sweep(store, NOON + DAY)
        return sent

    await put_games(store, 1)
    few = await requests_of_an_idle_pass()
    await put_games(store, 12)
    await put_games(store, 3, "deserted")
    assert await requests_of_an_idle_pass() == few


async def test_retention_takes_only_finished_and_deserted_games_past_their_age(store):
    old, deserted = await put_games(store, 1), await put_games(store, 1, "deserted")
    await put_games(store, 1, at=NOON + 2 * DAY)
    await put_games(store, 1, "deserted", at=NOON + 2 * DAY)
    await put_games(store, 1, "playing")
    await put_games(store, 1, "paused")
    everything = set(await stored_games(store))

    await write_policy(store, Policy(keep_finished_seconds=WEEK))
    assert (await sweep(store, NOON + 7 * DAY - SECOND)).deleted == 0
    assert (await sweep(store, NOON + 7 * DAY)).deleted == 1
    assert set(await stored_games(store)) == everything - {*old}
    await write_policy(store, Policy(keep_deserted_seconds=WEEK))
    await sweep(store, NOON + 8 * DAY)
    assert set(await stored_games(store)) == everything - {*old, *deserted}
    assert set(await indexed_games(store)) == everything - {*old, *deserted}


async def test_retention_takes_a_game_that_went_quiet_only_after_the_longest_deadline(store):
    for state in "lobby", "playing", "paused":
        await put_games(store, 1, state)
    [timed] = await put_games(store, 1, "timed")
    await write_policy(store, Policy(keep_deserted_seconds=WEEK))
    assert (await sweep(store, NOON + KEEP_QUIET_GAMES - SECOND)).deleted == 0
    assert (await sweep(store, NOON + KEEP_QUIET_GAMES)).deleted == 3
    assert set(await stored_games(store)) == {timed}


async def test_a_delete_at_any_step_of_archiving_and_the_reverse_leave_no_orphan(store, on_store):
    async def interrupted(first, second, step):
        """Whether `first` made that many requests. Before the next one, all of `second` ran."""
        sent, publish = count(1), store.publish

        async def publish_late(*arguments, **options):
            if next(sent) == step:
                await second(other)
            await publish(*arguments, **options)

        store.publish = publish_late
        # Whoever has a game taken from under them tries again later.
        with suppress(Unavailable):
            await first(store)
        del store.publish
        return next(sent) > step

    def archiving(nc):
        return GameLog(nc).move_to_archive(game)

    def deleting(nc):
        return delete_game(nc, game, NOON)

    async with connected(Server(on_store[1])) as other:
        for first, second in (archiving, deleting), (deleting, archiving):
            for step in count(1):
                [game] = await put_games(store, 1)
                if not await interrupted(first, second, step):
                    break
                assert await stored_games(store) == await indexed_games(store) == {}
            assert step > 5
            await deleting(store)


async def test_a_game_leaves_the_log_only_if_its_copy_reads_back(store):
    [game], log = await put_games(store, 1), GameLog(store)
    await log.archive.append(archive_subject(game), gzip.compress(b"something else"))
    assert not await log.move_to_archive(game)
    assert game in await in_the_log(store)


async def test_an_entry_written_just_as_its_game_was_deleted_is_no_loss_and_is_cleared(store):
    [game], log = await put_games(store, 1), GameLog(store)
    entry = await log.index.get(game)
    await delete_game(store, game, NOON)
    await log.index.put(entry)
    assert not await log.events_lost(game)
    await sweep(store, NOON + MARGIN)
    assert await indexed_games(store) == {} and not await log.deletions.has(game)


async def test_the_index_alone_is_never_reason_enough_to_drop_or_archive_a_game(store):
    await write_policy(store, Policy(keep_finished_seconds=1, keep_deserted_seconds=1))
    first, second = await put_games(store, 2, "playing")
    entries, index = await indexed_games(store), Index(store)
    await index.put(replace(entries[first], state="ended", ending="called", awake=False))
    await index.put(replace(entries[second], state="paused", paused="deserted"))
    assert await sweep(store, NOON + DAY) == Swept()
    assert await in_the_log(store) == {first, second}


async def test_an_archived_game_is_its_commits_gzipped_and_a_damaged_one_stops_alone(store):
    sound, damaged = await put_games(store, 2)
    log = GameLog(store)
    commits = [stored.data for stored in await log.read(sound)]
    await log.move_to_archive(sound)
    whole = (await log.archive.last(archive_subject(sound))).data
    assert gzip.decompress(whole).split(b"\n") == commits

    await log.stream.purge(log.subject(damaged))
    await log.archive.append(archive_subject(damaged), whole[:-20])
    with pytest.raises(Unreadable):
        log.decode(await log.last(damaged))
    await write_policy(store, Policy(keep_finished_seconds=1))
    assert await sweep(store, NOON + DAY) == Swept(deleted=1)


async def test_an_unreadable_or_future_game_holds_up_no_other_and_is_left_alone(store):
    future = await put_game(store, "future", at=NOON + 999 * DAY)
    damaged, _ = await put_games(store, 2)
    log = GameLog(store)
    await log.stream.append(log.subject(damaged), b"junk")
    assert await sweep(store, NOON + DAY) == Swept(archived=1)
    await write_policy(store, Policy(keep_finished_seconds=1))
    assert await sweep(store, NOON + DAY) == Swept(deleted=1)
    assert await in_the_log(store) == {future, damaged}


async def test_an_entry_whose_game_was_never_written_is_cleared(store):
    [game] = await put_games(store, 1, "playing")
    await Index(store).put(
        replace((await indexed_games(store))[game], game="K7M2QX9D4TRW", published=0)
    )
    assert await sweep(store, NOON + MARGIN - SECOND) == Swept()
    assert await sweep(store, NOON + MARGIN) == Swept(strays=1)
    assert set(await indexed_games(store)) == {game}


async def test_the_operator_service_is_the_janitor(store, on_store, tmp_path):
    [game] = await put_games(store, 1, at=now() - DAY)
    with closing(Stack(SimpleNamespace(url=on_store[1]), tmp_path, ["operator"])):
        await eventually(lambda: GameLog(store).is_archived(game))


async def test_delete_asks_first_and_then_removes_a_running_game_and_no_other(
    kept_nc, kept_client, on_kept
):
    party, other = await Party.seat(kept_client), await Party.seat(kept_client)
    await kept_client.say(party.game, "forget this", party.tokens["p1"])
    await party.reach("clue")

    declined = await cli("delete", party.game.lower(), *on_kept, input="n\n")
    assert declined.exit_code == 1 and "playing: Dan, Ruby" in declined.stderr
    assert (await party.view()).phase == "clue"
    assert await cli_json("delete", party.game, "--yes", *on_kept) == {"deleted": party.game}

    with pytest.raises(RefusedError) as refusal:
        await party.direct(c.PauseGame())
    assert refusal.value.code == "no_such_game"
    assert await kept_client.chat(party.game) == []
    assert (await cli("delete", party.game, "--yes", *on_kept)).exit_code == 1
    assert (await other.play_until("vote")).phase == "vote"


async def test_whoever_follows_a_game_is_told_when_it_is_deleted(
    kept, kept_nc, kept_client, monkeypatch
):
    # Readers also ask by themselves after a silence, which must not be what ends them here.
    for module in "_feed", "_following":
        monkeypatch.setattr(f"dixit_client.{module}.silence", lambda: 100 * PATIENCE)
    game = (await Party.seat(kept_client, start=False)).game
    raw = await kept_nc.subscribe(subjects.deletion_feed("tests"))
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{kept.url}/api/games/{game}/socket") as socket,
        aclosing(kept_client.views(game)) as views,
        aclosing(kept_client.marked_feed(Bookmark())) as feed,
        asyncio.timeout(PATIENCE),
    ):
        await socket.send_json({"type": "Hello"})
        await socket.receive_json(), await anext(views)
        while not isinstance(await anext(feed), CaughtUp):
            pass
        await delete_game(kept_nc, game, now())

        assert json.decode((await raw.next_msg(PATIENCE)).data, type=GameDeleted).game == game
        assert [message.json()["code"] async for message in socket] == ["no_such_game"]
        with pytest.raises(RefusedError, match="no game"):
            await anext(views)
        while game not in getattr(await anext(feed), "gone", ()):
            pass


async def test_delete_takes_a_game_that_cannot_be_read(store, on_store):
    log = GameLog(store)
    await log.stream.append(log.subject("K7M2QX9D4TRW"), b"junk")
    assert "unreadable" in (await cli("delete", "k7m2-qx9d-4trw", "--yes", *on_store)).stdout
    assert await stored_games(store) == {}
