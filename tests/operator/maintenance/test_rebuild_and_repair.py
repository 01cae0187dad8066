import asyncio
from pathlib import Path

import pytest
from msgspec import json
from msgspec.structs import replace

from dixit_bus.clock import now
from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import Server
from dixit_bus.runtime.broker_service import BrokerService
from dixit_bus.store import layout
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.index import Index
from dixit_client import RefusedError
from dixit_operator.maintenance.janitor import Swept, sweep
from dixit_operator.maintenance.rebuild import rebuild
from dixit_operator.maintenance.repair import examine, remove_foreign
from dixit_operator.service import setup
from dixit_schemas.commit import FORMAT
from dixit_scoring.service import Scorer
from tests.operator.hosts import (
    DAY,
    Crash,
    cli,
    cli_json,
    commits_of,
    crashing,
    indexed_games,
    marks,
    put_game,
    put_games,
    stored_games,
)
from tests.support.party import Party
from tests.support.table import NOON
from tests.support.waiting import eventually


async def lose_the_index(nc):
    for stream in Index(nc).streams.values():
        await stream.purge(">")


async def put_in(nc, game, data):
    log = GameLog(nc)
    return await log.stream.append(log.subject(game), data)


async def test_rebuild_mends_lost_wrong_and_stray_entries_and_leaves_right_ones(store, on_store):
    archived, lost, wrong, _ = await put_games(store, 4)
    [playing] = await put_games(store, 1, "playing")
    await GameLog(store).move_to_archive(archived)
    before, index = await indexed_games(store), Index(store)
    await index.remove(archived, "over")
    await index.remove(lost, "over")
    await index.put(replace(before[wrong], players=("Nobody",)))
    await index.put(replace(before[playing], first_sequence=10**6))
    await index.put(replace(before[lost], game="K7M2QX9D4TRW"))

    report = await cli_json("rebuild", *on_store)
    assert (report["games"], report["written"], report["removed"]) == (5, 4, 1)
    assert report["lost"] == ["K7M2QX9D4TRW"]
    assert await indexed_games(store) == before


async def test_rebuild_names_an_unreadable_game_and_still_indexes_the_rest(store, on_store):
    damaged, archived, sound = await put_games(store, 3)
    await GameLog(store).move_to_archive(archived)
    await put_in(store, damaged, b"junk")
    await put_in(store, archived, b"junk")
    await lose_the_index(store)
    result = await cli("rebuild", *on_store)
    assert result.exit_code == 1
    assert all(f"{game} is unreadable" in result.stdout for game in (damaged, archived))
    assert set(await indexed_games(store)) == {sound}


async def test_rebuilding_again_and_again_under_load_ends_in_a_true_index(kept_nc, kept_client):
    parties = [await Party.seat(kept_client, target_score=4) for _ in range(4)]
    await lose_the_index(kept_nc)
    playing = asyncio.gather(*map(Party.finish, parties))
    await rebuild(kept_nc)
    while not playing.done():
        await rebuild(kept_nc)
    await playing

    async def all_are_over():
        entries = [await Index(kept_nc).get(party.game) for party in parties]
        return all(entry and entry.state == "ended" and not entry.awake for entry in entries)

    await eventually(all_are_over)


async def test_a_game_that_a_service_had_lost_with_the_index_goes_on_after_a_rebuild(store):
    game, scorer, log = await put_game(store, "lost", "voted"), Scorer(store), GameLog(store)

    async def last_writer():
        return log.decode(await log.last(game)).service

    async def is_scored():
        return await last_writer() == "scoring"

    async with scorer.running():
        await eventually(lambda: scorer.following)
        await scorer.resume()
        assert await last_writer() == "game"
        await rebuild(store)
        await eventually(is_scored)


async def test_a_foreign_message_stops_only_its_game_which_plays_on_after_repair(
    kept, kept_nc, kept_client, on_kept
):
    party, other = [await Party.seat(kept_client, target_score=4) for _ in range(2)]
    view = await party.play_until("vote")
    # With a score due, the game can only go on if repair also wakes the scoring service.
    kept.kill("scoring")
    await asyncio.gather(*map(party.move, view.awaited))
    await put_in(kept_nc, party.game, b"\xffhello")
    kept.start("scoring")
    await eventually(lambda: party.game in (kept.folder / "scoring.log").read_text())

    with pytest.raises(RefusedError) as refusal:
        await party.view()
    assert refusal.value.code == "unreadable"
    assert (await other.finish()).winners
    assert "Would remove 1" in (await cli("repair", party.game, "--dry-run", *on_kept)).stdout

    [removed] = (await cli_json("repair", party.game, *on_kept))["foreign"]
    assert Path(removed["saved"]).read_bytes() == b"\xffhello"
    assert (await party.finish()).winners


@pytest.mark.parametrize("archived", [False, True])
async def test_repair_leaves_exactly_the_game_which_is_then_archived(store, on_store, archived):
    [game] = await put_games(store, 1)
    before = await stored_games(store)
    if archived:
        await GameLog(store).move_to_archive(game)
    repeated = [] if archived else [before[game][3]]
    for foreign in b"", b'{"type":"Accepted"}', *repeated:
        await put_in(store, game, foreign)
    if not archived:
        assert await sweep(store, NOON + DAY) == Swept()
    assert len((await cli_json("repair", game, *on_store))["foreign"]) == 2 + len(repeated)
    assert await stored_games(store) == before
    await sweep(store, NOON + DAY)
    assert await GameLog(store).stream.subjects(">") == []


async def test_a_repair_that_crashes_at_any_step_can_be_repeated(store):
    for writes in range(1, 5):
        game = await put_game(store, f"crash {writes}", "playing")
        before = await stored_games(store)
        rival = replace(commits_of("playing")[-1], service="a rival")
        await put_in(store, game, json.encode(rival))
        await put_in(store, game, b"junk")
        with crashing(store, writes), pytest.raises(Crash):
            await remove_foreign(store, game, await examine(store, game))
        await remove_foreign(store, game, await examine(store, game))
        assert await stored_games(store) == before


@pytest.mark.parametrize("case", ["a later release's", "an unknown event", "in place of a move"])
async def test_repair_never_removes_what_may_be_a_move(store, on_store, case):
    *commits, next_to_last, last = map(json.encode, commits_of("playing"))
    number = json.decode(next_to_last)["number"]
    commits += {
        "a later release's": [json.encode({"format": FORMAT + 1})],
        "an unknown event": [json.encode({"format": 1, "number": number, "events": [{}]})],
        "in place of a move": [b"junk", last],
    }[case]
    for data in commits:
        await put_in(store, "K7M2QX9D4TRW", data)
    before = await marks(store)
    result = await cli("repair", "K7M2QX9D4TRW", *on_store)
    assert result.exit_code == 1 and "could lose moves" in result.stderr
    assert await marks(store) == before


@pytest.mark.parametrize("newer", [layout.GAMES, layout.CHAT])
async def test_data_of_a_later_release_is_refused_and_left_untouched(store, on_store, newer):
    [game], js = await put_games(store, 1, at=now() - DAY), store.jetstream()
    config = (await js.stream_info(newer)).config
    await js.update_stream(config, description=f"dixit-host format {FORMAT + 1}")
    # A later release may have done away with a stream, and this one must not bring it back.
    await js.delete_stream(layout.ARCHIVE)
    before = await marks(store)
    for command in ("rebuild",), ("delete", game, "--yes"), ("policy", "--max-games", "1"):
        result = await cli(*command, *on_store)
        assert result.exit_code == 1 and "later release" in result.stderr
    with pytest.raises(SetupError, match="later release"):
        await BrokerService("operator", Server(on_store[1])).serving(setup).__aenter__()
    assert await marks(store) == before
