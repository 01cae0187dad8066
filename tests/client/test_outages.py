"""What tests/sim/test_adapter_outages.py shows in detail holds over each real way to the host."""

import asyncio
from datetime import UTC, datetime, timedelta

import aiohttp

from dixit_cli.supervisor.adapter_register import Register
from dixit_client import Client
from dixit_schemas import public as p
from dixit_schemas.commands import StartGame
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually


async def test_a_deadline_waits_for_an_adapter_over_nats_http_or_a_bare_socket(host, nc, client):
    stale = []

    async def follow(adapter):
        async for _ in adapter.feed():
            pass

    async def over_nats(name, _):
        async with Client.nats(host.nats.url, name) as adapter:
            await follow(adapter)

    async def over_http(_, credentials):
        # This socket outlives the program, as one does when the line is cut.
        stale.append(asyncio.create_task(bare_socket(_, credentials)))
        async with Client.http(host.url, credentials) as adapter:
            await follow(adapter)

    async def bare_socket(_, credentials):
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{host.url}/api/feed") as ws:
            await ws.send_json({"type": "Follow", "credentials": credentials})
            async for _ in ws:
                pass

    async def outage(way):
        name = way.__name__.replace("_", "-")
        login = name, f"{name}:{(await Register(nc).add(name, all_games=False))[1]}"
        said = await nc.subscribe(f"dixit.api.{name}.present")
        party = await Party.seat(Client.on(nc, name), start=False, clue_seconds=1)
        running = asyncio.create_task(way(*login))
        for _ in range(2):
            await said.next_msg(PATIENCE)
        running.cancel()
        await asyncio.wait([running])
        await party.direct(StartGame())

        async def events(kind):
            history = await client.history(party.game)
            return [event for event in history if isinstance(event, kind) and event.phase == "clue"]

        [due] = await eventually(lambda: events(p.DeadlineSet))
        await eventually(lambda: datetime.now(UTC) > due.at + timedelta(seconds=2.5))
        assert not await events(p.DeadlinePassed)
        running = asyncio.create_task(way(*login))
        passed, *_ = await eventually(lambda: events(p.DeadlinePassed))
        running.cancel()
        await asyncio.wait([running])
        assert any(e.grace and e.number < passed.number for e in await events(p.DeadlineSet))

    await asyncio.gather(*map(outage, (over_nats, over_http, bare_socket)))
    for socket in stale:
        socket.cancel()
    await asyncio.wait(stale)
