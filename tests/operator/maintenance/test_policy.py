import asyncio
from datetime import timedelta

import pytest
from msgspec import json
from msgspec.structs import replace

from dixit_bus.clock import now
from dixit_bus.store.policy import (
    DESERTED_AFTER,
    Gate,
    count_deserted,
    read_policy,
    read_usage,
    write_policy,
)
from dixit_client import Client, RefusedError, new_token
from dixit_operator.inspect.history import from_messages
from dixit_operator.maintenance import copy
from dixit_schemas import commands as c
from dixit_schemas.policy import Policy
from tests.operator.hosts import cli, cli_json, commits_of, crashing, put_games
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually


async def outcome(client, key=None):
    try:
        await client.create(c.CreateGame(create_key=key), new_token())
    except RefusedError as error:
        return error.code
    return "accepted"


async def comes_to(expected, client, key=None):
    async def is_so():
        return await outcome(client, key) == expected

    await eventually(is_so, expected)


async def test_a_key_is_asked_of_browsers_but_not_of_adapters_or_for_a_rematch(
    kept_nc, kept_client, on_kept
):
    web = Client.on(kept_nc, "web", patience=PATIENCE)
    party = await Party.seat(web, target_score=1)
    await party.finish()
    key = (await cli_json("policy", "--new-key", *on_kept))["create_key"]
    await comes_to("key_needed", web)
    assert await outcome(web, "a guess") == "key_needed"
    assert await outcome(web, key) == await outcome(kept_client) == "accepted"
    assert (await party.send("p2", c.Rematch())).rematch
    assert key not in repr(await read_policy(kept_nc)) + (await cli("policy", *on_kept)).output

    await cli_json("policy", "--new-key", *on_kept)
    await comes_to("key_needed", web, key)
    await cli_json("policy", "--no-key", *on_kept)
    await comes_to("accepted", web)


@pytest.mark.parametrize("cap", [("--max-games", "1"), ("--max-storage", "1kB")])
async def test_at_a_cap_new_games_are_refused_while_running_ones_finish(
    kept_nc, kept_client, on_kept, cap
):
    party = await Party.seat(kept_client, target_score=1)
    await Party.seat(kept_client, start=False)
    assert "a cap is reached" in (await cli("policy", *cap, *on_kept)).stdout
    await comes_to("host_full", kept_client)
    assert (await party.finish()).winners
    with pytest.raises(RefusedError) as refusal:
        await party.send("p1", c.Rematch())
    assert refusal.value.code == "host_full"
    await cli_json("policy", cap[0], "off", *on_kept)
    await comes_to("accepted", kept_client)


async def test_a_rush_of_new_games_stops_at_the_cap_and_costs_one_look(store):
    await put_games(store, 2, "playing", at=now())
    await put_games(store, 3, "ended")
    await write_policy(store, Policy(max_live_games=5))
    with crashing(store, after=1) as for_one:
        await Gate(store).check(anonymous=True)
    gate = Gate(store)
    with crashing(store, after=1) as for_many:
        answers = await asyncio.gather(*(gate.check(anonymous=True) for _ in range(100)))
    assert answers.count(None) == 3
    assert len(for_many) == len(for_one)


async def test_games_that_people_walked_away_from_leave_their_tables_to_others(store, on_store):
    long_ago = now() - DESERTED_AFTER
    for state in "lobby", "playing", "paused":
        await put_games(store, 1, state, at=long_ago)
    await put_games(store, 1, "deserted", at=now())
    await put_games(store, 1, "playing", at=long_ago + timedelta(hours=1))
    await put_games(store, 1, "playing", at=long_ago, tournament="CNNBF9EAX6JM")
    await put_games(store, 1, "timed", at=long_ago)
    assert (await cli_json("policy", "--max-games", "4", *on_store))["deserted_games"] == 4
    gate = Gate(store)
    assert await gate.check(anonymous=True) is None
    assert (await gate.check(anonymous=True)).code == "host_full"


async def test_whoever_comes_back_to_a_deserted_game_goes_on_and_it_counts_again(
    kept_nc, kept_client
):
    game, long_ago = "K7M2QX9D4TRW", now() - 2 * DESERTED_AFTER
    commits = (json.encode(replace(commit, time=long_ago)) for commit in commits_of("paused"))
    await copy.store(kept_nc, from_messages(game, (("", commit) for commit in commits)))
    assert await count_deserted(kept_nc) == 1
    await Client.on(kept_nc, "operator", patience=PATIENCE).send(game, c.ResumeGame(), None)
    assert (await kept_client.view(game)).phase == "clue"

    async def none_is_deserted():
        return await count_deserted(kept_nc) == 0

    await eventually(none_is_deserted)


async def test_six_m_is_no_time_to_keep_games_for(tmp_path):
    result = await cli("policy", "--keep-finished", "6m", "--data", tmp_path / "data")
    assert result.exit_code == 2 and "minutes or months" in result.stderr


async def test_keeping_games_for_less_time_is_asked_about_at_a_terminal(
    store, on_store, at_a_terminal
):
    await put_games(store, 2)
    refused = await cli("policy", "--keep-finished", "6d", *on_store, input="n\n")
    assert "Of 2 finished games" in refused.stderr
    assert (await read_policy(store)).keep_finished_seconds is None
    await cli("policy", "--keep-finished", "6d", *on_store, input="y\n")
    await cli("policy", "--keep-finished", "7d", *on_store)
    assert (await read_policy(store)).keep_finished_seconds == 7 * 86_400


async def test_a_tenth_of_the_storage_cap_is_left_for_running_games(store):
    await put_games(store, 1)
    stored = (await read_usage(store)).stored_bytes
    await write_policy(store, Policy(max_bytes=int(stored / 0.89)))
    assert await Gate(store).check(anonymous=True) is None
    await write_policy(store, Policy(max_bytes=int(stored / 0.91)))
    assert (await Gate(store).check(anonymous=True)).code == "host_full"


async def test_each_option_changes_only_its_own_part_of_the_policy(store, on_store):
    await cli_json("policy", "--max-storage", "1.5 gb", "--keep-finished", "30D", *on_store)
    await cli_json("policy", "--keep-deserted", "90min", "--max-games", "0", *on_store)
    assert await read_policy(store) == Policy(None, 0, 1_500_000_000, 30 * 86_400, 5_400)
    assert "deleted after 30d" in (await cli("policy", *on_store)).stdout
    await cli_json("policy", "--reset", "--max-games", "7", *on_store)
    assert await read_policy(store) == Policy(max_live_games=7)


@pytest.mark.parametrize(
    "option",
    ["--keep-finished=30", "--keep-finished=0d", "--keep-deserted=-1d", "--max-storage=20"],
)
async def test_an_amount_that_could_be_misread_is_refused(tmp_path, option):
    result = await cli("policy", option, "--data", tmp_path / "data")
    assert result.exit_code == 2 and "off" in result.stderr
    assert not (tmp_path / "data").exists()


async def test_a_policy_can_be_set_before_a_host_has_ever_run(tmp_path):
    await cli_json("policy", "--max-games", "3", "--data", tmp_path / "data")
    assert (await cli_json("policy", "--data", tmp_path / "data"))["max_live_games"] == 3
