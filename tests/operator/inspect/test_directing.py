"""`direct`, `tail` and `token`, and what the gateway shows to whom."""

import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp
import pytest

from dixit_client import RefusedError
from dixit_schemas import commands as c
from infra.bench.rig import DIXIT_HOST
from tests.support.command import Command
from tests.support.hosts import environment
from tests.support.party import Party


async def get(host, path, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with aiohttp.request("GET", host.url + path, headers=headers) as response:
        await response.read()
        return response


@asynccontextmanager
async def tail(host, *arguments):
    process = await asyncio.create_subprocess_exec(
        *[*DIXIT_HOST, "tail", "--json", *arguments],
        env=environment(**host.variables),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        assert b"Following" in await process.stderr.readline()
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()
    assert process.returncode == 0


async def test_abandoning_a_game_at_a_terminal_asks_first(client, operator, at_a_terminal):
    party = await Party.seat(client)
    asked = await operator.error("direct", party.game, "abandon", input="n\n")
    assert "Dan, Ruby" in asked and (await party.view()).ending is None
    await operator("direct", party.game, "abandon", input="y\n")
    assert (await party.view()).ending == "abandoned"


async def test_the_operator_directs_any_table(client, operator):
    party = await Party.seat(client)
    await party.reach("clue")
    await operator("direct", party.game, "pause")
    assert (await party.view()).paused == "owner"
    assert "paused already" in await operator.error("direct", party.game, "pause")
    await operator("direct", party.game, "resume")
    await operator("direct", party.game, "end-wait")
    assert (await party.view()).storyteller == "p2"
    assert "Kevin is removed" in (await operator("direct", party.game, "remove", "kevin")).stdout
    assert (await party.view()).players[3].away == "removed"
    await operator("direct", party.game, "remove", code=2)
    await operator("direct", party.game, "abandon")
    assert (await party.view()).ending == "abandoned"
    told = (await operator.json("replay", party.game))["events"]
    assert (told[-1]["command"], told[-1]["adapter"]) == ("AbandonGame", "operator")
    await operator("verify", party.game)


async def test_reseating_gives_a_new_link_and_ends_the_old_token(client, operator):
    party = await Party.seat(client)
    await party.reach("clue")
    hand = (await party.view("p1")).hand
    link = (await operator("direct", party.game, "reseat", "Dan")).stdout.split()[-1]
    path, _, token = link.partition("#token=")
    assert path == f"/g/{party.game}"
    with pytest.raises(RefusedError, match="no seat"):
        await party.send("p1", c.GiveClue(1, hand[0], "too late"))
    await client.send(party.game, c.GiveClue(1, hand[0], "back again"), token)
    await operator("verify", party.game)


async def test_tail_follows_one_game_to_its_end_or_all_with_secrets_on_request(host, client):
    party = await Party.seat(client)
    before = (await party.reach("clue")).number
    async with tail(host, party.game, "-n", "2") as one, tail(host, "--secrets") as every:
        card = (await party.view("p1")).hand[0]
        await party.move("p1")
        last = (await party.direct(c.AbandonGame())).number
        told = await one.stdout.read()
        await one.wait()
        while (heard := json.loads(await every.stdout.readline()))["game"] != party.game:
            pass
    assert [json.loads(x)["number"] for x in told.splitlines()] == [*range(before - 1, last + 1)]
    assert card.encode() not in told
    assert (heard["number"], heard["secrets"][0]["cards"]) == (before + 1, [card])


async def test_the_token_opens_the_list_of_games_until_it_is_rotated(host, nc, operator, tmp_path):
    old = (await operator("token", "--rotate")).stdout.strip()
    assert (await operator.json("token"))["token"] == old
    assert (tmp_path / "data/operator-token").stat().st_mode & 0o077 == 0
    stored = await nc.jetstream().get_last_msg("DIXIT_SETTINGS", "dixit.settings.operator-token")
    assert old.encode() not in stored.data
    assert (await get(host, "/inspect/data/games", old)).status == 200
    assert (await get(host, "/inspect/data/stats")).status == 401
    for path in "games?day=soon", "stats?days=0", "stats?offset=9999":
        assert (await get(host, f"/inspect/data/{path}", old)).status == 400

    elsewhere = Command(DIXIT_NATS=host.nats.url, DIXIT_DATA=tmp_path / "elsewhere")
    assert "--rotate" in await elsewhere.error("token")
    new = (await elsewhere("token", "--rotate")).stdout.strip()
    statuses = [(await get(host, "/inspect/data/games", x)).status for x in (None, old, new)]
    assert statuses == [401, 401, 200]
    assert "--rotate" in await operator.error("token")


async def test_only_the_operator_sees_a_running_games_secrets(host, client, operator):
    token = (await operator("token", "--rotate")).stdout.strip()
    party = await Party.seat(client)
    await party.reach("clue")
    hand = (await party.view("p1")).hand
    await party.send("p1", c.GiveClue(1, hand[0], "a clue", "a reason", id="an-id"))
    secrets = [*hand, "a reason", "an-id"]
    path = f"/inspect/data/games/{party.game}"
    for caller in (None, party.owner, party.tokens["p2"]):
        shown = await (await get(host, path, caller)).text()
        assert "a clue" in shown
        assert not [secret for secret in secrets if secret in shown]
    shown = await (await get(host, path, token)).text()
    assert all(secret in shown for secret in secrets)

    await party.direct(c.AbandonGame())
    shown = await (await get(host, path)).text()
    assert [secret for secret in secrets if secret in shown] == [*hand]


async def test_a_finished_games_record_is_a_download_that_verifies(host, client, operator, offline):
    party = await Party.seat(client, turns_each=1)
    shown = (await party.view()).seed_hash
    path = f"/api/games/{party.game}/record"
    assert (await get(host, path)).status == 409
    await party.finish()
    response = await get(host, path)
    assert response.content_disposition.filename == f"dixit-{party.game}.jsonl"
    record = (await response.text()).encode()
    verdict = await offline.json("verify", "-", "--seed-hash", shown, input=record)
    assert (verdict["verified"], verdict["deck_checked"]) == (True, True)
    assert (await operator("export", party.game, "--public")).stdout_bytes == record
    for nothing in ("000000000000", "*"):
        assert (await get(host, f"/api/games/{nothing}/record")).status == 404
