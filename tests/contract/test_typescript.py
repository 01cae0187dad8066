"""The TypeScript client, as `npm pack` makes it."""

import asyncio
import json
import subprocess

from dixit_bus.jetstream.server import connected
from dixit_client import Client
from dixit_schemas import commands as c
from tests.client.wire import Wire
from tests.support.going_back import go_back
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually


async def test_it_joins_once_and_follows_with_no_gap_through_cuts_and_a_restore(
    up, packed, example
):
    had = {"updates": [], "feed": []}
    went_back = set()

    async def read(lines):
        async for line in lines:
            page = json.loads(line)
            if page.get("went_back"):
                went_back.add(page["reader"])
                had[page["reader"]].clear()
            had[page["reader"]] += [(e["number"], e.get("name")) for e in page["events"]]

    async def caught_up():
        whole = [(e.number, getattr(e, "name", None)) for e in await client.history(party.game)]
        return len(whole) > 2 and had == {"updates": whole, "feed": whole}

    async with connected(up.server) as nc, Wire("127.0.0.1", up.port) as wire:
        client = Client.on(nc, "tests", patience=PATIENCE)
        party = await Party.seat(client, players=0, start=False)
        present = await nc.subscribe("dixit.api.typescript.present")
        # The answer to its JoinGame is lost, so it must send that again.
        wire.cut_at = b'"Accepted"'
        node = await asyncio.create_subprocess_exec(
            *("node", packed / "dist/following.js", party.game),
            env=example[1] | {"DIXIT_URL": f"http://127.0.0.1:{wire.port}"},
            stdout=subprocess.PIPE,
            limit=2**20,
        )
        try:
            reading = asyncio.create_task(read(node.stdout))
            await eventually(caught_up)
            assert (wire.cut_at, had["feed"][2:]) == (None, [(3, "TypeScript")])
            await present.next_msg(PATIENCE)
            backup = await party.view()

            wire.cut()
            await client.join(party.game, "Lost")
            wire.mend()
            await eventually(caught_up)
            assert not went_back

            wire.cut()
            await go_back(nc, party, backup)
            for name in ("Ruby", "Dan"):
                await client.join(party.game, name)
            wire.mend()
            await eventually(caught_up)
            assert went_back == {"updates", "feed"}

            await party.direct(c.AbandonGame())
            await reading
            assert await node.wait() == 0
        finally:
            if node.returncode is None:
                node.kill()
                await node.wait()


async def test_its_pages_example_plays_a_whole_game_in_a_browser(up, http, browser, packed):
    page = await browser.new_page()
    folder = packed / "node_modules/dixit-client/dist"
    example = (packed / "dist/readme.js").read_text().replace("http://localhost:8000", up.url)
    example = example.replace('"dixit-client"', '"./index.js"') + "export { eva };"

    async def serve(route):
        name = route.request.url.rpartition("/")[2]
        source = example if name == "example.js" else (folder / name).read_text()
        await route.fulfill(body=source, content_type="text/javascript")

    await page.route("**/client/*.js", serve)
    await page.goto(f"{up.url}/readyz")
    view = await page.evaluate("import('/client/example.js').then(({ eva }) => eva.view())")
    assert (view["ending"], view["you"], len(view["players"])) == ("target_score", "p1", 3)
